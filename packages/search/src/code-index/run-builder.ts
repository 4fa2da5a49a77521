import { isSettled, sameStamp } from '@repohub/core/files';
import type { ThreadPool } from '@repohub/core/threads';
import type { EmbeddingModel } from '../embeddings/embedding-model.ts';
import type { FileEntry } from '../files/entries.ts';
import type { FileTree } from '../files/file-tree.ts';
import { RankedSegment } from '../ranking/segment.ts';
import type { CodeJobs } from '../threads/code-thread.ts';
import { type CodeIndex, LiveSegment } from './code-index.ts';
import type { CodeSite } from './code-site.ts';

/** Has a thread digest a run of files, and gives a place to each that has not changed meanwhile. */
export class RunBuilder {
  saveProblem: string | undefined;

  constructor(
    private readonly index: CodeIndex,
    private readonly tree: FileTree,
    private readonly site: CodeSite,
    private readonly model: EmbeddingModel,
  ) {}

  async build(given: FileEntry[], pool: ThreadPool<CodeJobs>): Promise<void> {
    const { index, site } = this;
    const files = given.filter((file) => index.pending.has(file) || index.hasPlace(file));
    if (files.length === 0) return;
    // Words never wait for a service: its vectors come when the segment is built again.
    const isSlow =
      this.model.ready?.kind === 'remote' && files.some((file) => index.pending.has(file));
    const model = isSlow ? undefined : this.model.ready;
    const paths = files.map((file) => file.path);
    const stampsBefore = files.map((file) => file.stamp);
    const startedAt = Date.now();
    const run = await pool.run('digest', { site, paths, model });

    this.saveProblem = run.saveProblem;
    if (run.vectors) this.model.noteSuccess();
    else if (run.vectorProblem && this.model.ready) this.model.fail(run.vectorProblem, run.retryAt);
    const live = new LiveSegment(new RankedSegment(paths, run.data, run.vectors));
    files.forEach((file, slot) => {
      const { stamp } = file;
      const stampAsRead = run.stamps[slot];
      if (!stamp || stamp !== stampsBefore[slot]) return;
      if (stampAsRead && sameStamp(stamp, stampAsRead)) {
        index.place(file, live, slot);
        if (isSettled(stamp, startedAt)) index.pending.delete(file);
        return;
      }
      index.forget(file);
      // What makes a file readable again also changes its stamp.
      if (!stampAsRead) index.unranked.add(file);
      else {
        index.pending.add(file);
        this.tree.distrust(file);
      }
    });
  }
}
