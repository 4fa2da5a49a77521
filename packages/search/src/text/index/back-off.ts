import { isSettled } from '@repohub/core/files';
import type { FileEntry } from '../../files/entries.ts';

const BYTES_PER_RESTING_MS = 50_000;
const FACTOR_STEP = 4;
/** Indexing takes about half a plain rest, so at this factor a file costs a hundredth of a core. */
const MAX_FACTOR = 64;
/** Even the longest rest of a smaller file is over before the next pass. */
const MIN_BYTES = 100_000;

/**
 * Says when a changed file is worth indexing. It must first rest for a time in proportion to its
 * size, and for longer each time that it changed again soon after, as a growing log does.
 */
export class BackOff {
  private readonly lastIndexed = new WeakMap<FileEntry, { at: number; factor: number }>();

  hasRested(file: FileEntry, now: number): boolean {
    const { stamp } = file;
    if (!stamp || !isSettled(stamp, now)) return false;
    return Math.abs(now - stamp.ctimeMs) > plainRestOf(file) * this.factorOf(file);
  }

  noteIndexing(file: FileEntry, now: number): void {
    if ((file.stamp?.size ?? 0) < MIN_BYTES) return;
    const factor = Math.min(this.factorOf(file) * FACTOR_STEP, MAX_FACTOR);
    this.lastIndexed.set(file, { at: now, factor });
  }

  /** A file whose last indexing served for long starts afresh. */
  private factorOf(file: FileEntry): number {
    const last = this.lastIndexed.get(file);
    if (!last || !file.stamp) return 1;
    return file.stamp.ctimeMs - last.at > plainRestOf(file) * MAX_FACTOR ? 1 : last.factor;
  }
}

function plainRestOf({ stamp }: FileEntry): number {
  return (stamp?.size ?? 0) / BYTES_PER_RESTING_MS;
}
