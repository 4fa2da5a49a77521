import { cutIntoRuns } from '../files/cut-runs.ts';
import type { FileEntry } from '../files/entries.ts';
import { type LiveSegment, weightOf } from './code-index.ts';

const RUN_WEIGHT = { least: 96 * 1024, most: 2 * 1024 * 1024 };
const RUNS_FOR_EACH_THREAD = 2;
const MIN_LIVE_SHARE = 0.6;
const MAX_SMALL_SEGMENTS = 8;

/** Those that are largely dead, that lack vectors, or that are among too many small ones. */
export function segmentsToRebuild(segments: Set<LiveSegment>, hasModel: boolean): LiveSegment[] {
  const small = [...segments].filter((live) => weightOf(live.liveFiles()) < RUN_WEIGHT.least / 2);
  const merged = new Set(small.length > MAX_SMALL_SEGMENTS ? small : []);
  return [...segments].filter(
    (live) =>
      merged.has(live) || live.liveShare() < MIN_LIVE_SHARE || (hasModel && !live.segment.vectors),
  );
}

/** Cuts files into runs, one for each new segment, small enough for the threads to end together. */
export function intoRuns(files: FileEntry[], threads: number): FileEntry[][] {
  const share = weightOf(files) / (threads * RUNS_FOR_EACH_THREAD);
  const runWeight = Math.min(Math.max(share, RUN_WEIGHT.least), RUN_WEIGHT.most);
  return cutIntoRuns(files, runWeight, (file) => weightOf([file]));
}
