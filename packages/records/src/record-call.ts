import type { Project } from '@repohub/core';
import { Checkout, type GitRelay } from '@repohub/core/git';
import type { AnchorFreshness } from './anchors/anchor.ts';
import { AnchorJudge, type AnchorMemory } from './anchors/judge.ts';
import { EvidenceJudge } from './evidence/evidence-judge.ts';
import type { FileWork } from './evidence/file-work.ts';
import type { StoredRecord } from './record.ts';
import type { RecordStore } from './store/record-store.ts';

/** What the record thread keeps between calls. */
export interface RecordResources {
  store: RecordStore;
  anchorMemory: AnchorMemory;
  fileWork: FileWork;
  git: GitRelay;
}

/** One call's view of one worktree. Whatever it learns from Git or the disk ends with it. */
export class RecordCall {
  readonly store: RecordStore;
  readonly checkout: Checkout;
  readonly anchors: AnchorJudge;
  readonly evidence: EvidenceJudge;

  constructor(
    readonly resources: RecordResources,
    readonly project: Project,
    readonly deadline: number,
    missingHoldsMs = 0,
  ) {
    const { store, anchorMemory: memory, fileWork, git } = resources;
    const checkout = new Checkout(project.root, deadline, git.execute);
    const texts = store.citedTexts;
    this.store = store;
    this.checkout = checkout;
    this.anchors = new AnchorJudge({ project, checkout, deadline, memory, texts, missingHoldsMs });
    this.evidence = new EvidenceJudge(checkout, deadline, fileWork, store.imports);
  }

  /** The freshness of each anchor. */
  async judgeAnchors(record: StoredRecord): Promise<AnchorFreshness[]> {
    const judged: AnchorFreshness[] = [];
    for (const anchor of record.anchors) {
      const freshness = await this.anchors.judge(anchor);
      if (freshness.file && freshness.file !== anchor.path)
        this.noteNewName(record, freshness.file);
      judged.push(freshness);
    }
    return judged;
  }

  /** From now on a search that hits the renamed file names the memo. */
  private noteNewName(record: StoredRecord, path: string): void {
    const { citations } = this.store;
    if (record.validity === 'superseded' || citations.has(record, path)) return;
    try {
      citations.add(record, path);
    } catch {
      // A read must work on a full disk, and the next one tries again.
    }
  }
}
