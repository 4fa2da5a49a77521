import { crc32 } from 'node:zlib';
import type { LineRange } from './anchor.ts';
import { linesOf } from './source-file.ts';

/** A search of one file stops after this many matches. */
export const MAX_MATCHES = 200;
export const HAS_SUBSTANCE = /[0-9A-Za-z\x80-\xff]/;

const CONTEXT_LINES = 8;
/** The file's end counts less than a matching line, since a deletion can put any copy there. */
const FILE_END_SUPPORT = 0.25;

/** A text as lines. Positions start at 0. */
export class FileLines {
  readonly lines: string[];
  /** The text with a line feed before it, so that every line starts after one. */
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
  startsOf(start: string): number[] {
    const { framed, lines } = this;
    const wanted = `\n${start}`;
    const starts: number[] = [];
    let line = 0;
    let lineAt = 0;
    for (let at = framed.indexOf(wanted); at >= 0; at = framed.indexOf(wanted, at + 1)) {
      while (lineAt < at) lineAt += (lines[line++] as string).length + 1;
      if (starts.push(line) === MAX_MATCHES) break;
    }
    return starts;
  }

  /** The checksums of the nearest lines in one direction. */
  neighbours(from: number, step: 1 | -1): number[] {
    return Array.from({ length: CONTEXT_LINES }, (_, index) => from + index * step)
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
    const endsAsBefore = expected.length < CONTEXT_LINES && this.lines[at] === undefined;
    return endsAsBefore ? count + FILE_END_SUPPORT : count;
  }

  private checksumAt(at: number): number {
    this.checksums[at] ||= crc32(this.lines[at] as string);
    return this.checksums[at] as number;
  }
}
