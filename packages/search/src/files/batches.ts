/** What the text index and the code index share in building their segments. */
import { rm } from 'node:fs/promises';
import type { FileEntry } from './entries.ts';

/** The indexers of the repository's other worktrees, and those of them that were opened before this one. */
export interface Siblings<Indexer> {
  all: Indexer[];
  earlier: Indexer[];
}

/** Keeps the order, and starts a new batch once one has `batchWeight`. */
export function cutIntoBatches(
  files: FileEntry[],
  batchWeight: number,
  weightOf: (file: FileEntry) => number,
): FileEntry[][] {
  const batches: FileEntry[][] = [];
  let weight = batchWeight;
  for (const file of files) {
    if (weight >= batchWeight) {
      batches.push([]);
      weight = 0;
    }
    batches.at(-1)?.push(file);
    weight += weightOf(file);
  }
  return batches;
}

/** A leftover costs only disk space, and the next start tries again. */
export async function discard(fileOrFolder: string): Promise<void> {
  await rm(fileOrFolder, { recursive: true, force: true }).catch(() => undefined);
}

/** Builds a few batches at a time, and rejects only once all lanes have ended. */
export async function inLanes<Batch>(
  batches: Batch[],
  laneCount: number,
  build: (batch: Batch) => Promise<void>,
): Promise<void> {
  // The lanes share one iterator, so each batch is built once.
  const waiting = batches.values();
  const lanes = Array.from({ length: laneCount }, async () => {
    for (const batch of waiting) await build(batch);
  });
  for (const lane of await Promise.allSettled(lanes)) {
    if (lane.status === 'rejected') throw lane.reason;
  }
}
