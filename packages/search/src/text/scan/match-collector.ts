import { CARRIAGE_RETURN } from '@repohub/core/text';
import {
  FILE_FIELDS,
  MATCH_FIELDS,
  MAX_KEPT_BYTES,
  type MatchBatch,
  releasableCopy,
} from './match-batch.ts';
import type { Notes } from './traits.ts';

/** Gives the position of the match in a line that is too long to keep whole. */
export type LocateMatch = (line: Buffer) => number;

interface FileMatches {
  path: string;
  first: number;
  count: number;
  uncheckedTime: number;
}

/** Longer lines are cut down to this many bytes. */
export const MAX_EXCERPT_BYTES = 400;
const BYTES_BEFORE_MATCH = 100;
const ELLIPSIS = Buffer.from('…');
const RESTING_BYTES = 512 * 1024;
const MAX_SCRATCH_BYTES = 2 * MAX_KEPT_BYTES;

function scratchBuffer(): ArrayBuffer {
  return new ArrayBuffer(RESTING_BYTES, { maxByteLength: MAX_SCRATCH_BYTES });
}

/** A thread runs one job at a time, so its jobs share these. They grow in place, and shrink after. */
const matches = new Uint32Array(scratchBuffer());
const text = new Uint8Array(scratchBuffer());

function makeRoom(buffer: ArrayBuffer, bytes: number): void {
  if (bytes > buffer.byteLength) buffer.resize(Math.min(bytes * 2, MAX_SCRATCH_BYTES));
}

/** Gathers one job's matches. Files may arrive in any order, but each file's lines in order. */
export class MatchCollector {
  readonly notes: Notes = {};
  count = 0;
  private readonly files: FileMatches[] = [];
  private textLength = 0;
  private keptCount = 0;

  constructor(
    private readonly keepsLines: boolean,
    private readonly locate: LocateMatch,
  ) {}

  /** Further matches are counted, but their lines are not kept. */
  get isFull(): boolean {
    return this.textLength > MAX_KEPT_BYTES;
  }

  /** How many items of a reply there are so far. */
  get itemCount(): number {
    return this.keepsLines ? this.count : this.files.length;
  }

  add(
    path: string,
    line: number,
    bytes: Buffer,
    start: number,
    end: number,
    matchAt?: number,
  ): void {
    const file = this.files[this.files.length - 1];
    if (file?.path === path) file.count++;
    else this.files.push({ path, first: this.count, count: 1, uncheckedTime: 0 });
    if (this.keepsLines && !this.isFull)
      this.keepLine(line, bytes, start, textEnd(bytes, start, end), matchAt);
    this.count++;
  }

  /** Forgets the matches of the file that is being read, so that it can be read another way. */
  discard(path: string): void {
    const file = this.files.at(-1);
    if (file?.path !== path) return;
    this.files.pop();
    this.count = file.first;
    this.keptCount = Math.min(this.keptCount, this.count);
    this.textLength = matches[(this.keptCount - 1) * MATCH_FIELDS + 1] ?? 0;
  }

  /** The latest file's lines hold only if the disk still gives it this change time. */
  leaveUnchecked(ctimeMs: number): void {
    (this.files.at(-1) as FileMatches).uncheckedTime = ctimeMs;
  }

  /** Orders the files as a walk does: folder by folder, each by name. */
  sort(): void {
    const keyed = this.files.map((file) => ({ file, key: file.path.replaceAll('/', '\0') }));
    keyed.sort((left, right) => (left.key < right.key ? -1 : 1));
    for (const [index, { file }] of keyed.entries()) this.files[index] = file;
  }

  finish(timedOut: boolean): MatchBatch {
    const files = new Uint32Array(this.files.length * FILE_FIELDS);
    const uncheckedTimes = new Float64Array(this.files.length);
    let readableCount = 0;
    let hasGap = false;
    this.files.forEach(({ first, count, uncheckedTime }, index) => {
      uncheckedTimes[index] = uncheckedTime;
      files[index * FILE_FIELDS] = first;
      files[index * FILE_FIELDS + 1] = count;
      const kept = Math.min(count, Math.max(0, this.keptCount - first));
      if (!hasGap) readableCount += kept;
      hasGap ||= kept < count;
    });
    const matchBytes = this.keptCount * MATCH_FIELDS * Uint32Array.BYTES_PER_ELEMENT;
    const batch: MatchBatch = {
      paths: this.files.map((file) => file.path).join('\0'),
      files,
      uncheckedTimes,
      matches: new Uint32Array(releasableCopy(matches.buffer, matchBytes)),
      text: new Uint8Array(releasableCopy(text.buffer, this.textLength)),
      matchCount: this.count,
      readableCount,
      timedOut,
      notes: this.notes,
    };
    for (const { buffer } of [matches, text]) buffer.resize(RESTING_BYTES);
    return batch;
  }

  private keepLine(
    line: number,
    bytes: Buffer,
    start: number,
    end: number,
    matchAt: number | undefined,
  ): void {
    const isClipped = end - start > MAX_EXCERPT_BYTES;
    if (isClipped) {
      const whole = bytes.subarray(start, end);
      this.appendText(excerpt(whole, matchAt ?? this.locate(whole)));
    } else {
      this.appendText(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));
    }

    const at = this.keptCount++ * MATCH_FIELDS;
    makeRoom(matches.buffer, (at + MATCH_FIELDS) * Uint32Array.BYTES_PER_ELEMENT);
    matches[at] = line;
    matches[at + 1] = this.textLength;
    matches[at + 2] = isClipped ? 1 : 0;
  }

  private appendText(part: Uint8Array): void {
    makeRoom(text.buffer, this.textLength + part.length);
    text.set(part, this.textLength);
    this.textLength += part.length;
  }
}

/** The end of a line's text, without the carriage return of a CRLF. */
export function textEnd(bytes: Uint8Array, start: number, end: number): number {
  return end > start && bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end;
}

/** The part of a long line around `matchAt`, with an ellipsis at each cut. */
export function excerpt(line: Buffer, matchAt: number): Buffer {
  const latestStart = Math.max(0, line.length - MAX_EXCERPT_BYTES);
  const wantedStart = Math.min(Math.max(0, matchAt - BYTES_BEFORE_MATCH), latestStart);
  const start = characterStart(line, wantedStart);
  const end = characterStart(line, Math.min(line.length, wantedStart + MAX_EXCERPT_BYTES));
  const parts = [line.subarray(start, end)];
  if (start > 0) parts.unshift(ELLIPSIS);
  if (end < line.length) parts.push(ELLIPSIS);
  return Buffer.concat(parts);
}

function characterStart(line: Buffer, position: number): number {
  let start = position;
  while (start > 0 && start > position - 3 && ((line[start] ?? 0) & 0xc0) === 0x80) start--;
  return start;
}
