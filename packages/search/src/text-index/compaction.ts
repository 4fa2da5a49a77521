import { cutIntoRuns } from '../files/cut-runs.ts';
import type { FileEntry } from '../files/entries.ts';
import { type Segment, weightOf } from './segment.ts';

const SEGMENT_WEIGHT = 64 * 1024 * 1024;
const MIN_LIVE_SHARE = 0.7;
const ALWAYS_MERGED_WEIGHT = 256 * 1024;

/**
 * The segments whose files should be indexed again along with `incomingWeight` of new ones: those
 * that are largely dead, and those small beside what is being built. Merging only near-equal sizes
 * keeps the number of segments, and the times a file is read again, logarithmic.
 */
export function segmentsToRebuild(segments: Iterable<Segment>, incomingWeight: number): Segment[] {
  const smallestFirst = [...segments].sort((left, right) => left.liveWeight - right.liveWeight);
  const chosen: Segment[] = [];
  let weight = incomingWeight;
  for (const segment of smallestFirst) {
    const isSparse = segment.liveWeight < segment.totalWeight * MIN_LIVE_SHARE;
    const isSmall =
      weight > 0 &&
      segment.liveWeight <= weight * 2 + ALWAYS_MERGED_WEIGHT &&
      segment.liveWeight + weight <= SEGMENT_WEIGHT / 4;
    if (!isSparse && !isSmall) continue;
    chosen.push(segment);
    weight += segment.liveWeight;
  }
  return chosen;
}

/** Cuts files into runs of even weight, one for each new segment, so that threads end together. */
export function intoRuns(files: FileEntry[], threads: number): FileEntry[][] {
  const total = files.reduce((sum, file) => sum + weightOf(file.stamp), 0);
  const rounds = Math.ceil(total / (SEGMENT_WEIGHT * threads));
  const runWeight = Math.max(total / (rounds * threads), SEGMENT_WEIGHT / 4);
  return cutIntoRuns(files, runWeight, (file) => weightOf(file.stamp));
}
