/** The hub's own engine decides which of the lines that Zoekt sent are matches. */
import { isUtf8 } from 'node:buffer';
import { compilePattern, escapeRegex } from '@repohub/core/regex';
import { LINE_FEED } from '@repohub/core/text';
import type { RRegex } from 'rregex';
import type { Pattern } from '../text/pattern/strategy.ts';
import { reportLinesOf, type Span } from '../text/scan/across-lines.ts';
import type { MatchedLine } from '../text/scan/match-batch.ts';
import { excerpt, MAX_EXCERPT_BYTES, textEnd } from '../text/scan/match-collector.ts';
import type { FileMatch } from './zoekt-client.ts';

const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const REPLACEMENT = '\uFFFD';

export interface RemoteLine extends MatchedLine {
  context_before?: string[];
  context_after?: string[];
}

export interface Sides {
  before: number;
  after: number;
}

/** Lines that follow each other in a file. */
interface Stretch {
  firstLine: number;
  bytes: Buffer;
}

export class LineConfirmer {
  /** A line of the latest file would match, but for its carriage return. */
  missedCrlf = false;
  private readonly regex: RRegex;

  constructor(
    private readonly pattern: Pattern,
    private readonly sides: Sides,
  ) {
    this.regex = compilePattern(pattern);
  }

  linesOf(file: FileMatch, limit: number): RemoteLine[] {
    this.missedCrlf = false;
    const found: RemoteLine[] = [];
    for (const { firstLine, bytes } of stretchesOf(file)) {
      const lines = splitLines(bytes);
      for (const at of this.matchesIn(bytes, lines)) {
        if (found.length === limit) return found;
        found.push(this.itemOf(lines, at, firstLine));
      }
    }
    return found;
  }

  private matchesIn(bytes: Buffer, lines: Buffer[]): number[] {
    if (!this.pattern.multiline) return lines.flatMap((line, at) => (this.matches(line) ? at : []));
    const places: number[] = [];
    const text = bytes.toString();
    const spans = this.spansIn(text, isUtf8(bytes));
    reportLinesOf(spans, Buffer.from(text), (line) => places.push(line - 1) > 0);
    return places;
  }

  /** If a match runs over an invalid byte, the stretches between such bytes are searched apart. */
  private spansIn(text: string, isValid: boolean): Span[] {
    const spans = this.regex.findAll(text);
    if (isValid || spans.every(({ value }) => !value.includes(REPLACEMENT))) return spans;
    let next = 0;
    return text.split(REPLACEMENT).flatMap((part) => {
      const offset = next;
      next += Buffer.byteLength(part + REPLACEMENT);
      return this.regex
        .findAll(part)
        .map(({ start, end }) => ({ start: offset + start, end: offset + end }));
    });
  }

  private matches(line: Buffer): boolean {
    const text = line.toString();
    if (isUtf8(line) ? this.regex.isMatch(text) : this.matchesValidPart(text)) return true;
    this.missedCrlf ||= text.endsWith('\r') && this.regex.isMatch(text.slice(0, -1));
    return false;
  }

  /** Nothing matches an invalid byte. Each stays beside the parts, so that no anchor takes it for an end. */
  private matchesValidPart(text: string): boolean {
    const { pattern } = this;
    const source = pattern.isRegex ? pattern.text : escapeRegex(pattern.text);
    return text.split(REPLACEMENT).some((part, at, { length }) => {
      const [before, after] = [at > 0 ? 1 : 0, at + 1 < length ? 1 : 0];
      const fenced = `${'.'.repeat(before)}(?:${source})${'.'.repeat(after)}`;
      const regex = compilePattern({ ...pattern, text: fenced, isRegex: true });
      return regex.isMatch(REPLACEMENT.repeat(before) + part + REPLACEMENT.repeat(after));
    });
  }

  private itemOf(lines: Buffer[], at: number, firstLine: number): RemoteLine {
    const { before, after } = this.sides;
    const bytes = withoutReturn(lines[at] as Buffer);
    const item: RemoteLine = { line: firstLine + at, text: bytes.toString() };
    if (bytes.length > MAX_EXCERPT_BYTES) {
      item.text = excerpt(bytes, this.regex.find(item.text)?.start ?? 0).toString();
      item.clipped = true;
    }
    if (before + after > 0) {
      item.context_before = lines.slice(Math.max(0, at - before), at).map(contextOf);
      item.context_after = lines.slice(at + 1, at + 1 + after).map(contextOf);
    }
    return item;
  }
}

function stretchesOf({ Content, ChunkMatches }: FileMatch): Stretch[] {
  const chunks = Content
    ? [{ Content, ContentStart: { LineNumber: 1 } }]
    : ChunkMatches.filter((chunk) => !chunk.FileName);
  const stretches = chunks.map(({ Content: text, ContentStart: { LineNumber: firstLine } }) => {
    const bytes = Buffer.from(text ?? '', 'base64');
    const mark = BYTE_ORDER_MARK.length;
    const hasMark = firstLine === 1 && bytes.subarray(0, mark).equals(BYTE_ORDER_MARK);
    return { firstLine, bytes: hasMark ? bytes.subarray(mark) : bytes };
  });
  return stretches.sort((left, right) => left.firstLine - right.firstLine);
}

function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const lineFeed = bytes.indexOf(LINE_FEED, start);
    const end = lineFeed < 0 ? bytes.length : lineFeed;
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return lines;
}

function withoutReturn(line: Buffer): Buffer {
  return line.subarray(0, textEnd(line, 0, line.length));
}

function contextOf(line: Buffer): string {
  const bytes = withoutReturn(line);
  return (bytes.length > MAX_EXCERPT_BYTES ? excerpt(bytes, 0) : bytes).toString();
}
