import type { Project } from '@repohub/core';
import { isSettled, sameStamp } from '@repohub/core/files';
import type { ThreadPool } from '@repohub/core/threads';
import { cutIntoBatches } from '../../files/batches.ts';
import type { FileEntry } from '../../files/entries.ts';
import type { FileTree } from '../../files/file-tree.ts';
import type { EmbeddingModel } from '../embeddings/embedding-model.ts';
import { RankedSegment } from '../ranking/segment.ts';
import { type CodeIndex, LiveSegment, weightOf } from './code-index.ts';
import type { segmentJobs } from './segment-jobs.ts';

const BATCH_WEIGHT = { least: 96 * 1024, most: 2 * 1024 * 1024 };
const BATCHES_FOR_EACH_THREAD = 2;
const MIN_LIVE_SHARE = 0.6;
const MAX_SMALL_SEGMENTS = 8;

/** Chooses the segments that are largely dead, lack vectors, or are among too many small ones. */
export function segmentsToRebuild(segments: Set<LiveSegment>, hasModel: boolean): LiveSegment[] {
  const small = [...segments].filter((live) => weightOf(live.liveFiles()) < BATCH_WEIGHT.least / 2);
  const merged = new Set(small.length > MAX_SMALL_SEGMENTS ? small : []);
  return [...segments].filter(
    (live) =>
      merged.has(live) || live.liveShare() < MIN_LIVE_SHARE || (hasModel && !live.segment.vectors),
  );
}

/** Cuts files into batches, one for each new segment, small enough for the threads to end together. */
export function intoBatches(files: FileEntry[], threads: number): FileEntry[][] {
  const share = weightOf(files) / (threads * BATCHES_FOR_EACH_THREAD);
  const batchWeight = Math.min(Math.max(share, BATCH_WEIGHT.least), BATCH_WEIGHT.most);
  return cutIntoBatches(files, batchWeight, (file) => weightOf([file]));
}

export type SegmentPool = Pick<ThreadPool<typeof segmentJobs>, 'run'>;

/** Has a thread index a batch of files, and slots each one that has not changed meanwhile. */
export class SegmentBuilder {
  saveProblem: string | undefined;

  constructor(
    private readonly index: CodeIndex,
    private readonly tree: FileTree,
    private readonly project: Project,
    private readonly model: EmbeddingModel,
  ) {}

  async build(given: FileEntry[], pool: SegmentPool): Promise<void> {
    const { index, project } = this;
    const files = given.filter((file) => index.pending.has(file) || index.isIndexed(file));
    if (files.length === 0) return;
    // New files are not held up by an embeddings service. They get their vectors when the segment
    // is rebuilt.
    const isSlow =
      this.model.ready?.kind === 'remote' && files.some((file) => index.pending.has(file));
    const model = isSlow ? undefined : this.model.ready;
    const paths = files.map((file) => file.path);
    const stampsBefore = files.map((file) => file.stamp);
    const startedAt = Date.now();
    const built = await pool.run('buildSegment', { project, paths, model });

    this.saveProblem = built.saveProblem;
    if (built.vectors) this.model.noteSuccess();
    else if (built.vectorProblem && this.model.ready)
      this.model.fail(built.vectorProblem, built.retryAt);
    const live = new LiveSegment(new RankedSegment(paths, built.data, built.vectors));
    files.forEach((file, slot) => {
      const { stamp } = file;
      const stampAsRead = built.stamps[slot];
      if (!stamp || stamp !== stampsBefore[slot]) return;
      if (stampAsRead && sameStamp(stamp, stampAsRead)) {
        index.place(file, live, slot);
        if (isSettled(stamp, startedAt)) index.pending.delete(file);
        return;
      }
      index.forget(file);
      // An unreadable file need not be retried: whatever makes it readable also changes its stamp.
      if (!stampAsRead) index.unranked.add(file);
      else {
        index.pending.add(file);
        this.tree.distrust(file);
      }
    });
  }
}
