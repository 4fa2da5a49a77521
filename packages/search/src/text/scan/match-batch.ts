import type { Notes } from './traits.ts';

/** Numbers per file in `MatchBatch.files`: its first match, and its count of matches. */
export const FILE_FIELDS = 2;
/** Numbers per match in `MatchBatch.matches`: its line, where its text ends, and 1 if clipped. */
export const MATCH_FIELDS = 3;

/** The most matching text that one search keeps for its pages. Past it, lines are only counted. */
export const MAX_KEPT_BYTES = 31 * 1024 * 1024;

/** The matches in one job's files, packed so that they move between threads without a copy. */
export interface MatchBatch {
  /** The files with a match, in order, joined by NUL. */
  paths: string;
  files: Uint32Array;
  /** By file: its change time in the index, if its lines are from the copy alone. Otherwise zero. */
  uncheckedTimes: Float64Array;
  matches: Uint32Array;
  text: Uint8Array;
  matchCount: number;
  /** How many of the first matches have their line here. */
  readableCount: number;
  /** Time ran out before every file of the job was read. */
  timedOut: boolean;
  notes: Notes;
}

const MIN_MAPPED_BYTES = 32_768;

export function viewsOf(batch: MatchBatch): ArrayBufferView[] {
  return [batch.files, batch.uncheckedTimes, batch.matches, batch.text];
}

export function bytesOf(batch: MatchBatch): number {
  return viewsOf(batch).reduce((sum, view) => sum + view.byteLength, batch.paths.length);
}

export interface MatchedLine {
  line: number;
  text: string;
  clipped?: true;
}

export function lineAt({ matches, text }: MatchBatch, match: number): MatchedLine {
  const at = match * MATCH_FIELDS;
  const start = matches[at + 1 - MATCH_FIELDS] ?? 0;
  const bytes = Buffer.from(text.buffer, start, (matches[at + 1] as number) - start);
  const found = { line: matches[at] as number, text: bytes.toString() };
  return matches[at + 2] ? { ...found, clipped: true } : found;
}

/** Each file with a match: its path, and which of the batch's matches are its own. */
export function filesIn(batch: MatchBatch): { path: string; first: number; count: number }[] {
  const paths = batch.paths.split('\0', batch.files.length / FILE_FIELDS);
  return paths.map((path, file) => ({
    path,
    first: batch.files[file * FILE_FIELDS] as number,
    count: batch.files[file * FILE_FIELDS + 1] as number,
  }));
}

/** Keeps only the first matches of a batch. */
export function truncateBatch(batch: MatchBatch, keep: number): MatchBatch {
  let fileCount = 0;
  for (let left = keep; left > 0; fileCount++) {
    const countAt = fileCount * FILE_FIELDS + 1;
    const count = Math.min(batch.files[countAt] as number, left);
    batch.files[countAt] = count;
    left -= count;
  }
  const files = batch.files.subarray(0, fileCount * FILE_FIELDS);
  return { ...batch, files, matchCount: keep, readableCount: Math.min(batch.readableCount, keep) };
}

/**
 * Results of many megabytes come and go with each search. Ordinary buffers wait for the garbage
 * collector, and then for malloc, which seldom returns memory to the system. A resizable buffer is
 * mapped from the system directly, and shrinking it gives the memory back at once.
 */
export function releasableCopy(source: ArrayBuffer, length: number): ArrayBuffer {
  const copy = new ArrayBuffer(
    length,
    length < MIN_MAPPED_BYTES ? undefined : { maxByteLength: length },
  );
  new Uint8Array(copy).set(new Uint8Array(source, 0, length));
  return copy;
}

export function release({ buffer }: ArrayBufferView): void {
  if (buffer instanceof ArrayBuffer && buffer.resizable) buffer.resize(0);
}
