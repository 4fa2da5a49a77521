import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { FileStamp } from '../files/file-stamp.ts';
import { Pacer } from '../files/pacer.ts';
import { ThreadPool } from '../threads/index.ts';
import { STAMP_FIELDS } from './snapshot.ts';
import { isDone, PATHS_PER_BATCH, type StampJob, stampNextBatch } from './stamp-batches.ts';
import type { StampJobs } from './stamp-thread.ts';

const MAX_THREADS = 6;
/** A shorter list is not worth a thread's memory. */
const PATHS_PER_THREAD = 2000;
const HELPER_IDLE_MS = 120_000;

/** Holds many stamps against the disk. The calling thread works too, so it never waits for one to start. */
export class StampChecker {
  private readonly helperCount: number;
  private helpers: ThreadPool<StampJobs> | undefined;
  // Shared memory does not prompt the garbage collector, so all checks take turns with the same.
  private readonly inTurn = pLimit(1);
  private text = Buffer.from(new SharedArrayBuffer(0));
  private stamps = new Float64Array(new SharedArrayBuffer(0));

  constructor(threads = availableParallelism()) {
    this.helperCount = Math.min(threads, MAX_THREADS) - 1;
  }

  /** The places of the paths whose stamp, by `lstat`, is not the expected one. */
  findChanged(
    root: string,
    paths: string[],
    expected: (FileStamp | undefined)[],
  ): Promise<number[]> {
    return this.inTurn(async () => {
      const job = this.jobFor(root, paths);
      await this.perform(
        job,
        Math.min(this.helperCount, Math.floor(paths.length / PATHS_PER_THREAD)),
      );
      const changed: number[] = [];
      for (let at = 0; at < paths.length; at++) {
        if (!isAt(job.stamps, at * STAMP_FIELDS, expected[at])) changed.push(at);
      }
      return changed;
    });
  }

  private jobFor(root: string, paths: string[]): StampJob {
    const batches: string[] = [];
    for (let at = 0; at < paths.length; at += PATHS_PER_BATCH)
      batches.push(paths.slice(at, at + PATHS_PER_BATCH).join('\0'));
    const bytes = batches.reduce((sum, batch) => sum + Buffer.byteLength(batch), 0);
    const fields = paths.length * STAMP_FIELDS;
    // Pages that are never written cost nothing, so there is room to grow.
    if (this.text.length < bytes) this.text = Buffer.from(new SharedArrayBuffer(2 * bytes));
    if (this.stamps.length < fields)
      this.stamps = new Float64Array(
        new SharedArrayBuffer(2 * fields * Float64Array.BYTES_PER_ELEMENT),
      );

    let end = 0;
    const offsets = [0];
    for (const batch of batches) {
      end += this.text.write(batch, end);
      offsets.push(end);
    }
    const stamps = this.stamps.fill(Number.NaN, 0, fields);
    const progress = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
    return { root, text: this.text, offsets, stamps, progress };
  }

  /** What a helper that died has left undone counts as changed. */
  private async perform(job: StampJob, helperCount: number): Promise<void> {
    const helping = Array.from({ length: helperCount }, () =>
      this.startHelpers()
        .run('help', job)
        .catch(() => undefined),
    );
    const pacer = new Pacer();
    while (stampNextBatch(job)) if (pacer.isDue()) await pacer.rest();
    if (!isDone(job)) await Promise.all(helping);
  }

  private startHelpers(): ThreadPool<StampJobs> {
    this.helpers ??= new ThreadPool(new URL('./stamp-thread.js', import.meta.url), {
      minThreads: 0,
      maxThreads: this.helperCount,
      idleTimeout: HELPER_IDLE_MS,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    return this.helpers;
  }
}

function isAt(stamps: Float64Array, at: number, stamp: FileStamp | undefined): boolean {
  return (
    stamp !== undefined &&
    stamps[at] === stamp.size &&
    stamps[at + 1] === stamp.mtimeMs &&
    stamps[at + 2] === stamp.ctimeMs &&
    stamps[at + 3] === stamp.ino
  );
}
