import { isSettled } from '@repohub/core/files';
import type { FileEntry } from '../../files/entries.ts';

const BYTES_PER_RESTING_MS = 50_000;
/** Indexing takes about half a rest, so at this distance a file costs a hundredth of a core. */
const RESTS_BETWEEN_INDEXINGS = 60;
/** Even the longest wait of a smaller file is over before the next pass. */
const MIN_BYTES = 100_000;

/**
 * Says when a changed file is worth indexing. It waits in proportion to its size: briefly after its
 * last change, and long after its last indexing, or a growing log would be read without end.
 */
export class BackOff {
  private readonly indexedAt = new WeakMap<FileEntry, number>();

  isDue(file: FileEntry, now: number): boolean {
    const { stamp } = file;
    if (!stamp || !isSettled(stamp, now)) return false;
    const rest = stamp.size / BYTES_PER_RESTING_MS;
    const sinceIndexing = Math.abs(now - (this.indexedAt.get(file) ?? Infinity));
    return Math.abs(now - stamp.ctimeMs) > rest && sinceIndexing > rest * RESTS_BETWEEN_INDEXINGS;
  }

  noteIndexing(file: FileEntry, now: number): void {
    if ((file.stamp?.size ?? 0) >= MIN_BYTES) this.indexedAt.set(file, now);
  }
}
