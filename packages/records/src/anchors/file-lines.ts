import { crc32 } from 'node:zlib';
import type { LineRange } from './anchor.ts';
import { linesOf } from './source-file.ts';

/** Places past this many are not looked at. */
export const MAX_PLACES = 200;
export const HAS_SUBSTANCE = /[0-9A-Za-z\x80-\xff]/;

const SURROUNDING_LINES = 8;
/** Deleting what follows a copy puts that copy at the file's end, so an end counts less than a line. */
const FILE_END_SUPPORT = 0.25;

/** A text as lines. Positions start at 0. */
export class FileLines {
  readonly lines: string[];
  /** With a line feed before the first line too. */
  private readonly framed: string;
  private readonly checksums: Uint32Array;

  constructor(text: string) {
    this.lines = linesOf(text);
    this.framed = `\n${text}`;
    this.checksums = new Uint32Array(this.lines.length);
  }

  textOf({ start, end }: LineRange): string {
    return `${this.lines.slice(start - 1, end).join('\n')}\n`;
  }

  /** The lines at which the text, or any text that starts with it, stands. */
  placesOf(start: string): number[] {
    const { framed, lines } = this;
    const wanted = `\n${start}`;
    const places: number[] = [];
    let line = 0;
    let lineAt = 0;
    for (let at = framed.indexOf(wanted); at >= 0; at = framed.indexOf(wanted, at + 1)) {
      while (lineAt < at) lineAt += (lines[line++] as string).length + 1;
      if (places.push(line) === MAX_PLACES) break;
    }
    return places;
  }

  /** The checksums of the nearest lines in one direction. */
  neighbours(from: number, step: 1 | -1): number[] {
    return Array.from({ length: SURROUNDING_LINES }, (_, index) => from + index * step)
      .filter((at) => at >= 0 && at < this.lines.length)
      .map((at) => this.checksumAt(at));
  }

  /** Counts the neighbours that are as they were. Blank lines and lone brackets prove nothing. */
  agreement(expected: number[], from: number, step: 1 | -1): number {
    let count = 0;
    let at = from;
    for (const checksum of expected) {
      const line = this.lines[at];
      if (line === undefined || this.checksumAt(at) !== checksum) return count;
      if (HAS_SUBSTANCE.test(line)) count++;
      at += step;
    }
    const endsAsBefore = expected.length < SURROUNDING_LINES && this.lines[at] === undefined;
    return endsAsBefore ? count + FILE_END_SUPPORT : count;
  }

  private checksumAt(at: number): number {
    this.checksums[at] ||= crc32(this.lines[at] as string);
    return this.checksums[at] as number;
  }
}
