import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { FileStamp } from '../files/file-stamp.ts';
import { Pacer } from '../files/pacer.ts';
import { ThreadPool } from '../threads/index.ts';
import { packStamps, STAMP_FIELDS } from './snapshot.ts';
import { isDone, PATHS_PER_BATCH, type StampJob, stampNextBatch } from './stamp-batches.ts';
import type { StampJobs } from './stamp-thread.ts';

const MAX_THREADS = 6;
/** A shorter list is not worth a thread's memory. */
const PATHS_PER_THREAD = 2000;
const HELPER_IDLE_MS = 120_000;

/** Paths and their expected stamps, packed so that checking them again costs only the system calls. */
export interface StampList extends Pick<StampJob, 'root' | 'text' | 'offsets'> {
  expected: Float64Array;
}

/** A path without a stamp always counts as changed. */
export function stampListOf(
  root: string,
  paths: string[],
  stamps: (FileStamp | undefined)[],
): StampList {
  const batches: Buffer[] = [];
  const offsets = [0];
  for (let at = 0, end = 0; at < paths.length; at += PATHS_PER_BATCH) {
    const batch = Buffer.from(paths.slice(at, at + PATHS_PER_BATCH).join('\0'));
    batches.push(batch);
    end += batch.length;
    offsets.push(end);
  }
  return { root, text: Buffer.concat(batches), offsets, expected: packStamps(stamps) };
}

/** Holds many stamps against the disk. The calling thread works too, so it never waits for one to start. */
export class StampChecker {
  private readonly helperCount: number;
  private helpers: ThreadPool<StampJobs> | undefined;
  // Shared memory does not prompt the garbage collector, so all checks take turns with the same.
  private readonly inTurn = pLimit(1);
  private text = new Uint8Array(new SharedArrayBuffer(0));
  private stamps = new Float64Array(new SharedArrayBuffer(0));

  constructor(threads = availableParallelism()) {
    this.helperCount = Math.min(threads, MAX_THREADS) - 1;
  }

  /** The places in the list of the paths whose stamp, by `lstat`, is not the expected one. */
  findChanged(list: StampList): Promise<number[]> {
    return this.inTurn(async () => {
      const { expected } = list;
      const job = this.jobFor(list);
      const worthwhile = Math.floor(expected.length / STAMP_FIELDS / PATHS_PER_THREAD);
      await this.perform(job, Math.min(this.helperCount, worthwhile));
      return differingPlaces(job.stamps, expected);
    });
  }

  private jobFor({ root, text, offsets, expected }: StampList): StampJob {
    // Pages that are never written cost nothing, so there is room to grow.
    if (this.text.length < text.length)
      this.text = new Uint8Array(new SharedArrayBuffer(2 * text.length));
    if (this.stamps.length < expected.length)
      this.stamps = new Float64Array(new SharedArrayBuffer(2 * expected.byteLength));
    this.text.set(text);
    const stamps = this.stamps.fill(Number.NaN, 0, expected.length);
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

function differingPlaces(found: Float64Array, expected: Float64Array): number[] {
  const places = new Set<number>();
  for (let at = 0; at < expected.length; at++) {
    if (found[at] !== expected[at]) places.add(Math.floor(at / STAMP_FIELDS));
  }
  return [...places];
}
