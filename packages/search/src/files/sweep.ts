/** Finds what has changed without events: each stamp is checked, and only what differs is looked at. */
import { basename } from 'node:path';
import { type StampChecker, type StampList, stampListOf } from '@repohub/core/file-sets';
import type { FileStamp } from '@repohub/core/files';
import type { FolderEntry, TreeEntry } from './entries.ts';
import type { TreeWalker } from './tree-walker.ts';

/** The part of a tree that an answer depends on. */
export interface Scope {
  /** Those of a folder's entries that lie in it. */
  entriesIn(folder: FolderEntry): readonly TreeEntry[];
}

export const WHOLE_TREE: Scope = { entriesIn: (folder) => folder.children ?? [] };
const OWN_FILES: Scope = {
  entriesIn: (folder) => (folder.children ?? []).filter(({ kind }) => kind === 'file'),
};

/** What one sweep checks. Outer folders come first. */
interface Checklist {
  folders: FolderEntry[];
  /** Where each folder stands in `paths`. Its files follow it. */
  places: number[];
  paths: string[];
  stamps: StampList;
}

export class Sweeper {
  /** Making a checklist takes one thread a seventh of a sweep's time, so the last large one is kept. */
  private kept: { scope: Scope; mark: string; checklist: Checklist } | undefined;

  constructor(
    private readonly walker: TreeWalker,
    private readonly checker: StampChecker,
  ) {}

  /** Brings all of the scope in line with the disk. */
  sweep(top: FolderEntry, scope: Scope): Promise<void> {
    const { mark } = this.walker;
    const kept = this.kept?.mark === mark ? this.kept : undefined;
    const checklist = kept?.scope === scope ? kept.checklist : this.checklistOf([top], scope);
    if (2 * checklist.paths.length > (kept?.checklist.paths.length ?? 0))
      this.kept = { scope, mark, checklist };
    return this.check(checklist);
  }

  /** Frees what was kept for the next sweep. */
  rest(): void {
    this.kept = undefined;
  }

  /** Sweeps some folders and the files in them, but not their subfolders. */
  sweepFolders(folders: Iterable<FolderEntry>): Promise<void> {
    const outerFirst = [...folders].sort((left, right) => left.path.length - right.path.length);
    return this.check(this.checklistOf(outerFirst, OWN_FILES));
  }

  private checklistOf(folders: FolderEntry[], scope: Scope): Checklist {
    const places: number[] = [];
    const paths: string[] = [];
    const stamps: (FileStamp | undefined)[] = [];
    for (const folder of folders) {
      places.push(paths.length);
      paths.push(folder.path);
      stamps.push(this.walker.listedStampOf(folder));
      for (const entry of scope.entriesIn(folder)) {
        if (entry.kind === 'folder' && entry.children) folders.push(entry);
        if (entry.kind !== 'file' || !entry.stamp) continue;
        paths.push(entry.path);
        stamps.push(entry.stamp);
      }
    }
    return { folders, places, paths, stamps: stampListOf(this.walker.root, paths, stamps) };
  }

  private async check({ folders, places, paths, stamps }: Checklist): Promise<void> {
    const { walker } = this;
    const changed = await this.checker.findChanged(stamps);
    let next = 0;
    for (const [at, folder] of folders.entries()) {
      const first = next;
      while ((changed[next] ?? Infinity) < (places[at + 1] ?? Infinity)) next++;
      if (changed[first] === places[at] || walker.hasStaleRules(folder)) {
        await walker.refresh(folder, false);
      } else if (next > first) {
        const names = changed.slice(first, next).map((place) => basename(paths[place] as string));
        await walker.reconcile(folder, names, false, undefined);
      }
    }
  }
}
