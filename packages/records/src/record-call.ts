import type { Project } from '@repohub/core';
import type { Writer } from '@repohub/core/database';
import { type FileHasher, FileView } from '@repohub/core/file-sets';
import { Checkout, type ExecuteGit } from '@repohub/core/git';
import type { ThreadPool } from '@repohub/core/threads';
import type { AnchorFreshness } from './anchors/anchor.ts';
import { AnchorJudge, type AnchorMemory } from './anchors/judge.ts';
import { ReportJudge } from './imported-reports/report-judge.ts';
import type { ReportJobs } from './imported-reports/report-thread.ts';
import type { StoredRecord } from './record.ts';
import type { RecordStore } from './store/record-store.ts';

/** What records keep between calls. */
export interface RecordResources {
  store: RecordStore;
  writer: Writer;
  hasher: FileHasher;
  anchorMemory: AnchorMemory;
  reportThread: ThreadPool<ReportJobs>;
  executeGit: ExecuteGit;
}

/** One call's view of one worktree. Whatever it learns from Git or the disk ends with it. */
export class RecordCall {
  readonly store: RecordStore;
  readonly checkout: Checkout;
  readonly anchors: AnchorJudge;
  readonly files: FileView;
  readonly reports: ReportJudge;

  constructor(
    readonly resources: RecordResources,
    readonly project: Project,
    readonly deadline: number,
    { isPassing = false }: { isPassing?: boolean } = {},
  ) {
    const { store, anchorMemory: memory, hasher, executeGit } = resources;
    const checkout = new Checkout(project.root, deadline, executeGit);
    const texts = store.citedTexts;
    this.store = store;
    this.checkout = checkout;
    this.anchors = new AnchorJudge({ project, checkout, deadline, memory, texts, isPassing });
    this.files = new FileView(hasher, deadline);
    this.reports = new ReportJudge(checkout, this.files, store.imports);
  }

  transaction<Result>(change: () => Result): Promise<Result> {
    return this.resources.writer.transaction(change, { deadline: this.deadline });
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
    // A read must work on a full disk or during a restore, and the next one tries again.
    this.transaction(() => citations.add(record, path)).catch(() => undefined);
  }
}
