/** Takes the stamps of many files into shared memory. Several threads may work on one job. */
import { linkStatIfPresent } from '../files/if-present.ts';
import { putStamp } from './snapshot.ts';

export const PATHS_PER_BATCH = 256;

export interface StampJob {
  root: string;
  /** Each batch's paths as UTF-8, joined by NUL. */
  text: Uint8Array;
  /** Where each batch starts in `text`, and where the last one ends. */
  offsets: number[];
  /** A path that cannot be reached keeps NaN, which equals no stamp. */
  stamps: Float64Array;
  /** How many batches have been claimed, and how many are done. */
  progress: Int32Array;
}

export function isDone({ offsets, progress }: StampJob): boolean {
  return Atomics.load(progress, 1) === offsets.length - 1;
}

/** Does one batch that no thread has claimed. False if none is left. */
export function stampNextBatch({ root, text, offsets, stamps, progress }: StampJob): boolean {
  const batch = Atomics.add(progress, 0, 1);
  const [start = 0, end] = offsets.slice(batch, batch + 2);
  if (end === undefined) return false;
  const paths = Buffer.from(text.buffer, start, end - start).toString();
  paths.split('\0').forEach((path, at) => {
    // The caller looks again at what cannot be reached, and learns why.
    const stats = linkStatIfPresent(`${root}/${path}`);
    if (stats) putStamp(stamps, batch * PATHS_PER_BATCH + at, stats);
  });
  Atomics.add(progress, 1, 1);
  return true;
}
