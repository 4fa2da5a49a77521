import type { FileEntry } from './entries.ts';

/** Keeps the order, and starts a new run once one has `runWeight`. */
export function cutIntoRuns(
  files: FileEntry[],
  runWeight: number,
  weightOf: (file: FileEntry) => number,
): FileEntry[][] {
  const runs: FileEntry[][] = [];
  let weight = runWeight;
  for (const file of files) {
    if (weight >= runWeight) {
      runs.push([]);
      weight = 0;
    }
    runs.at(-1)?.push(file);
    weight += weightOf(file);
  }
  return runs;
}
