import { excerpt, MAX_EXCERPT_BYTES, textEnd } from './excerpt.ts';
import { FILE_FIELDS, MATCH_FIELDS, MAX_KEPT_BYTES, type MatchBatch } from './match-batch.ts';
import type { Notes } from './traits.ts';

/** Gives the position of the match in a line that is too long to keep whole. */
export type LocateMatch = (line: Buffer) => number;

interface FileMatches {
  path: string;
  first: number;
  count: number;
}

/** A thread runs one job at a time. Its jobs start from these, and so seldom allocate. */
const spare = {
  matches: new Uint32Array(16_384 * MATCH_FIELDS),
  text: new Uint8Array(1024 * 1024),
};

/** Gathers one job's matches. Files may arrive in any order, but each file's lines in order. */
export class MatchCollector {
  readonly notes: Notes = {};
  count = 0;
  private readonly files: FileMatches[] = [];
  private matches = spare.matches;
  private text = spare.text;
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

  add(path: string, line: number, bytes: Buffer, start: number, end: number): void {
    const file = this.files[this.files.length - 1];
    if (file?.path === path) file.count++;
    else this.files.push({ path, first: this.count, count: 1 });
    if (this.keepsLines && !this.isFull)
      this.keepLine(line, bytes, start, textEnd(bytes, start, end));
    this.count++;
  }

  /** Forgets the matches of the file that is being read, so that it can be read another way. */
  discard(path: string): void {
    const file = this.files.at(-1);
    if (file?.path !== path) return;
    this.files.pop();
    this.count = file.first;
    this.keptCount = Math.min(this.keptCount, this.count);
    this.textLength = this.matches[(this.keptCount - 1) * MATCH_FIELDS + 1] ?? 0;
  }

  /** Orders the files as a walk does: folder by folder, each by name. */
  sort(): void {
    const keyed = this.files.map((file) => ({ file, key: file.path.replaceAll('/', '\0') }));
    keyed.sort((left, right) => (left.key < right.key ? -1 : 1));
    for (const [index, { file }] of keyed.entries()) this.files[index] = file;
  }

  finish(timedOut: boolean): MatchBatch {
    const files = new Uint32Array(this.files.length * FILE_FIELDS);
    let readableCount = 0;
    let hasGap = false;
    this.files.forEach(({ first, count }, index) => {
      files[index * FILE_FIELDS] = first;
      files[index * FILE_FIELDS + 1] = count;
      const kept = Math.min(count, Math.max(0, this.keptCount - first));
      if (!hasGap) readableCount += kept;
      hasGap ||= kept < count;
    });
    return {
      paths: this.files.map((file) => file.path).join('\0'),
      files,
      matches: this.matches.slice(0, this.keptCount * MATCH_FIELDS),
      text: this.text.slice(0, this.textLength),
      matchCount: this.count,
      readableCount,
      timedOut,
      notes: this.notes,
    };
  }

  private keepLine(line: number, bytes: Buffer, start: number, end: number): void {
    const isClipped = end - start > MAX_EXCERPT_BYTES;
    if (isClipped) {
      const whole = bytes.subarray(start, end);
      this.appendText(excerpt(whole, this.locate(whole)));
    } else {
      this.appendText(new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start));
    }

    const at = this.keptCount++ * MATCH_FIELDS;
    if (at === this.matches.length) {
      const larger = new Uint32Array(at * 2);
      larger.set(this.matches);
      this.matches = larger;
    }
    this.matches[at] = line;
    this.matches[at + 1] = this.textLength;
    this.matches[at + 2] = isClipped ? 1 : 0;
  }

  private appendText(text: Uint8Array): void {
    if (this.textLength + text.length > this.text.length) {
      const larger = new Uint8Array(this.text.length * 2);
      larger.set(this.text);
      this.text = larger;
    }
    this.text.set(text, this.textLength);
    this.textLength += text.length;
  }
}
