/**
 * Finds cited lines in a later version of their file. The same text elsewhere in the file must not
 * pass for them, so a place counts only if the lines around it vouch for it. Positions start at 0.
 */
import { crc32 } from 'node:zlib';
import type { LineRange, Surroundings } from './anchor.ts';
import { linesOf } from './source-file.ts';

const SURROUNDING_LINES = 8;
/** A text that a file repeats more often than this is found only in its old place or in the first. */
const MAX_COPIES = 200;
/** How many lines an edit may add to the cited ones and still be taken for an edit of them. */
const MAX_GROWTH = 200;
/** Fewer lines than this can turn up elsewhere by chance. */
const DISTINCTIVE_LINES = 3;
/** Deleting what follows a copy puts that copy at the file's end, so an end counts less than a line. */
const FILE_END_SUPPORT = 0.25;
const HAS_SUBSTANCE = /[0-9A-Za-z\x80-\xff]/;

export interface Location {
  isIntact: boolean;
  /** Absent if the lines were deleted, or nothing like them is left. */
  lines: LineRange | undefined;
  /** How many of the lines around it are as they were. */
  support: number;
}

/** The lines from `start` up to `end`. */
interface Span {
  start: number;
  end: number;
  support: number;
}

export class LineFinder {
  readonly lines: string[];
  private readonly checksums: Uint32Array;

  constructor(private readonly text: string) {
    this.lines = linesOf(text);
    this.checksums = new Uint32Array(this.lines.length);
  }

  textOf({ start, end }: LineRange): string {
    return `${this.lines.slice(start - 1, end).join('\n')}\n`;
  }

  surroundingsOf(range: LineRange): Surroundings {
    const start = range.start - 1;
    const length = range.end - start;
    const above = this.checksumsFrom(start - 1, -1);
    const below = this.checksumsFrom(range.end, 1);
    const copies = this.copiesOf(this.textOf(range));
    const twins = copies.filter((copy) => copy !== start);
    return {
      above,
      below,
      twinAbove: mostLines(twins.map((twin) => this.agreement(above, twin - 1, -1))),
      twinBelow: mostLines(twins.map((twin) => this.agreement(below, twin + length, 1))),
      copies: copies.length,
      ordinal: copies.indexOf(start),
    };
  }

  locate(cited: string, was: LineRange & Surroundings): Location {
    const citedLines = linesOf(cited);
    const gap = this.findSlot(was, citedLines.length) ?? this.findGap(was, citedLines.length);
    const copy = this.findCopy(cited, was, gap);
    if (copy && !(gap && this.wasEditedInPlace(gap, copy, citedLines)))
      return locationOf(copy, true);
    return locationOf(gap ?? this.findLikeness(citedLines), false);
  }

  private findCopy(
    cited: string,
    was: LineRange & Surroundings,
    gap: Span | undefined,
  ): Span | undefined {
    const length = was.end - was.start + 1;
    const starts = this.copiesOf(cited);
    // Then the cited one may be the one that went, leaving the copy before it above the same lines.
    const hasLostACopy = starts.length < was.copies;
    const isInOldPlace = this.textOf(was) === cited;
    const copies = [...starts, ...(isInOldPlace ? [was.start - 1] : [])].map((start) => {
      const above = this.agreement(was.above, start - 1, -1);
      const below = this.agreement(was.below, start + length, 1);
      const beatsTwins =
        above >= was.twinAbove + 1 || (!hasLostACopy && below >= was.twinBelow + 1);
      return { start, end: start + length, support: above + below, beatsTwins };
    });

    const [vouched] = copies
      .filter((copy) => copy.beatsTwins)
      .sort((left, right) => right.support - left.support);
    if (vouched) return vouched;
    if (hasLostACopy) return undefined;
    if (starts.length === was.copies && was.ordinal >= 0) return copies[was.ordinal];
    return copies.find((copy) => gap && isWithin(copy, gap));
  }

  /** A stretch of the cited length, under the lines that were above and over the next two. */
  private findSlot(was: Surroundings, length: number): Span | undefined {
    let best = { start: 0, above: 0 };
    for (let start = 0; start + length <= this.lines.length; start++) {
      const above = this.agreement(was.above, start - 1, -1);
      if (above > best.above) best = { start, above };
    }
    const end = best.start + length;
    const next = was.below.slice(0, 2);
    const fits =
      next.length > 0 && this.checksumsFrom(end, 1).slice(0, next.length).join() === next.join();
    if (!fits || best.above < was.twinAbove + 1) return undefined;
    return { start: best.start, end, support: best.above + this.agreement(was.below, end, 1) };
  }

  /** The lines that now stand between what was above the cited ones and what was below. */
  private findGap(was: LineRange & Surroundings, length: number): Span | undefined {
    const ends: { at: number; support: number }[] = [];
    const starts: typeof ends = [];
    for (let at = 0; at <= this.lines.length; at++) {
      const above = this.agreement(was.above, at - 1, -1);
      const below = this.agreement(was.below, at, 1);
      if (above > 0 && starts.length < MAX_COPIES) starts.push({ at, support: above });
      if (below > 0 && ends.length < MAX_COPIES) ends.push({ at, support: below });
    }

    let best: { gap: Span; score: number } | undefined;
    for (const start of starts) {
      for (const end of ends) {
        if (end.at < start.at || end.at > start.at + length + MAX_GROWTH) continue;
        const gap = { start: start.at, end: end.at, support: start.support + end.support };
        // A gap of another size needs more support. The nearer of two equal gaps wins.
        const misfit = Math.log2(1 + Math.abs(end.at - start.at - length)) / 2;
        const distance = Math.abs(start.at + 1 - was.start) / (this.lines.length + was.end);
        const score = gap.support - misfit - distance / 100;
        if (!best || score > best.score) best = { gap, score };
      }
    }
    return best?.gap;
  }

  /** Whether the cited place now holds something else, while the old text also stands elsewhere. */
  private wasEditedInPlace(gap: Span, copy: Span, cited: string[]): boolean {
    const overlaps = copy.start < gap.end && copy.end > gap.start;
    const isOfAnotherSize = gap.end - gap.start !== cited.length;
    const isInPlace = isWithin(copy, gap) || (overlaps && isOfAnotherSize);
    if (isInPlace || gap.start === gap.end || gap.support <= copy.support) return false;
    if (cited.length < DISTINCTIVE_LINES) return true;
    const present = new Set(this.lines.slice(gap.start, gap.end));
    return cited.filter((line) => present.has(line)).length * 2 >= cited.length;
  }

  /** The stretch of the cited length that holds most of the cited lines, if that is half or more. */
  private findLikeness(cited: string[]): Span | undefined {
    const wanted = new Set(cited.filter((line) => HAS_SUBSTANCE.test(line)));
    const isWanted = (at: number): number => Number(wanted.has(this.lines[at] as string));
    let best = { end: 0, shared: 0 };
    for (let at = 0, shared = 0; at < this.lines.length; at++) {
      shared += isWanted(at) - isWanted(at - cited.length);
      if (shared > best.shared) best = { end: at + 1, shared };
    }
    if (best.shared === 0 || best.shared * 2 < wanted.size) return undefined;

    const lastShared = cited.lastIndexOf(this.lines[best.end - 1] as string);
    const start = Math.max(0, best.end - 1 - lastShared);
    return { start, end: Math.min(start + cited.length, this.lines.length), support: 0 };
  }

  private copiesOf(cited: string): number[] {
    const text = `\n${this.text}`;
    const starts: number[] = [];
    let line = 0;
    let lineAt = 0;
    for (let at = text.indexOf(`\n${cited}`); at >= 0; at = text.indexOf(`\n${cited}`, at + 1)) {
      while (lineAt < at) lineAt += (this.lines[line++] as string).length + 1;
      if (starts.push(line) === MAX_COPIES) break;
    }
    return starts;
  }

  /** Counts the lines that are as they were. Blank lines and lone brackets prove nothing. */
  private agreement(expected: number[], from: number, step: 1 | -1): number {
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

  private checksumsFrom(from: number, step: 1 | -1): number[] {
    return Array.from({ length: SURROUNDING_LINES }, (_, index) => from + index * step)
      .filter((at) => at >= 0 && at < this.lines.length)
      .map((at) => this.checksumAt(at));
  }

  private checksumAt(at: number): number {
    this.checksums[at] ||= crc32(this.lines[at] as string);
    return this.checksums[at] as number;
  }
}

function isWithin(inner: Span, outer: Span): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
}

function mostLines(agreements: number[]): number {
  return Math.floor(Math.max(0, ...agreements));
}

function locationOf(span: Span | undefined, isIntact: boolean): Location {
  const lines =
    span && span.end > span.start ? { start: span.start + 1, end: span.end } : undefined;
  return { isIntact, lines, support: span?.support ?? 0 };
}
