import { type Owners, ownerOf } from '../record.ts';
import type { RecordStore } from '../store/record-store.ts';
import { keysOf } from '../store/selections.ts';

export interface AdoptJob {
  from: Owners;
  to: Owners;
}

export interface Adopted {
  moved: number;
  /** Records whose id the new project already has, as after a restore. They stay where they were. */
  left: number;
}

export function adoptRecords(store: RecordStore, { from, to }: AdoptJob): Adopted {
  return store.transaction(() => {
    const adopted = { moved: 0, left: 0 };
    for (const key of keysOf(store, from)) {
      const record = store.read(key);
      // Worktrees of one repository share their memos already.
      if (ownerOf(record.kind, from) === ownerOf(record.kind, to)) continue;
      if (store.find(to, record.id)) {
        adopted.left++;
      } else {
        store.move(record, to);
        adopted.moved++;
      }
    }
    return adopted;
  });
}
