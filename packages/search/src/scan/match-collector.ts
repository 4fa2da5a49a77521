import { excerpt, MAX_EXCERPT_BYTES, textEnd } from './excerpt.ts';
import { FILE_FIELDS, MATCH_FIELDS, type MatchBatch } from './match-batch.ts';
import type { Notes } from './traits.ts';

/** Gives the position of the match in a line that is too long to keep whole. */
export type LocateMatch = (line: Buffer) => number;

interface FileMatches {
  /** The file's place in the job. */
  position: number;
  first: number;
  count: number;
}

/** A thread runs one job at a time. Its jobs start from these, and so seldom allocate. */
const spare = {
  matches: new Uint32Array(16_384 * MATCH_FIELDS),
  text: new Uint8Array(1024 * 1024),
};

/** Gathers one job's matches. Files may arrive out of order, but each file's lines in order. */
export class MatchCollector {
  readonly notes: Notes = {};
  count = 0;
  private readonly files: FileMatches[] = [];
  private matches = spare.matches;
  private text = spare.text;
  private textLength = 0;

  constructor(
    private readonly keepsLines: boolean,
    private readonly locate: LocateMatch,
  ) {}

  add(position: number, line: number, bytes: Buffer, start: number, end: number): void {
    const file = this.files[this.files.length - 1];
    if (file?.position === position) file.count++;
    else this.files.push({ position, first: this.count, count: 1 });
    if (this.keepsLines) this.keepLine(line, bytes, start, textEnd(bytes, start, end));
    this.count++;
  }

  /** Forgets the matches of the file that is being read, so that it can be read another way. */
  discard(position: number): void {
    const file = this.files.at(-1);
    if (file?.position !== position) return;
    this.files.pop();
    this.count = file.first;
    this.textLength = this.matches[(file.first - 1) * MATCH_FIELDS + 1] ?? 0;
  }

  finish(paths: string[], timedOut: boolean): MatchBatch {
    const files = this.files.sort((left, right) => left.position - right.position);
    const numbers = new Uint32Array(files.length * FILE_FIELDS);
    files.forEach(({ first, count }, index) => {
      numbers[index * FILE_FIELDS] = first;
      numbers[index * FILE_FIELDS + 1] = count;
    });
    return {
      paths: files.map((file) => paths[file.position]).join('\0'),
      files: numbers,
      matches: this.matches.slice(0, this.keepsLines ? this.count * MATCH_FIELDS : 0),
      text: this.text.slice(0, this.textLength),
      matchCount: this.count,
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

    const at = this.count * MATCH_FIELDS;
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
