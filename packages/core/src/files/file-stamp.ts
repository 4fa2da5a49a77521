import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../ids.ts';
import { linkStatIfPresent } from './if-present.ts';

/** What the file system says about a file's version. A write changes `ctimeMs`, which no one can set. */
export interface FileStamp {
  readonly size: number;
  readonly mtimeMs: number;
  readonly ctimeMs: number;
  readonly ino: number;
}

const FINE_CLOCK_TICK_MS = 25;
const COARSE_CLOCK_TICK_MS = 2100;

export function stampOf({ size, mtimeMs, ctimeMs, ino }: FileStamp): FileStamp {
  return { size, mtimeMs, ctimeMs, ino };
}

export function sameStamp(left: FileStamp, right: FileStamp): boolean {
  return (
    left.ctimeMs === right.ctimeMs &&
    left.mtimeMs === right.mtimeMs &&
    left.size === right.size &&
    left.ino === right.ino
  );
}

/**
 * Whether any write after `now` must change the stamp. Two writes in one tick of the file
 * system's clock get the same times, so what was read during that tick cannot be cached.
 */
export function isSettled(stamp: FileStamp, now: number): boolean {
  const tick = stamp.ctimeMs % 1000 === 0 ? COARSE_CLOCK_TICK_MS : FINE_CLOCK_TICK_MS;
  return Math.abs(now - stamp.ctimeMs) > tick;
}

/** It stays the same while the files do. One that was written just now makes it match nothing. */
export function keyOfStamps(files: string[]): string {
  const now = Date.now();
  return digestOf(
    files
      .map(linkStatIfPresent)
      .map((stats) => stats && (isSettled(stats, now) ? stampOf(stats) : randomUUID())),
  );
}

/** Remembers what was worked out from each file, for as long as the file keeps its stamp. */
export class StampCache<Value> {
  private readonly known: LRUCache<string, { stamp: FileStamp; value: Value }>;

  constructor(maxSize: number, sizeOf: (value: Value) => number = () => 1) {
    this.known = new LRUCache({ maxSize, sizeCalculation: ({ value }) => sizeOf(value) });
  }

  get(file: string, now: FileStamp): Value | undefined {
    const known = this.known.get(file);
    return known && sameStamp(known.stamp, now) ? known.value : undefined;
  }

  /** `readAt` is from before the stamp was taken. A file that had only just been written is not kept. */
  set(file: string, stamp: FileStamp, readAt: number, value: Value): void {
    if (isSettled(stamp, readAt)) this.known.set(file, { stamp: stampOf(stamp), value });
  }
}
