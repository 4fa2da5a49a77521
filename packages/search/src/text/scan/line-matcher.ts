import { isUtf8 } from 'node:buffer';
import { compilePattern } from '@repohub/core/regex';
import { LINE_FEED } from '@repohub/core/text';
import type { RRegex } from 'rregex';
import { MAX_NEEDLE_BYTES } from '../pattern/requirement.ts';
import type { Strategy } from '../pattern/strategy.ts';
import { kernel, window } from './window.ts';

const ROW_BYTES = 16;
const CASE_BIT = 0x20;
const ANY_BYTE = 0xff;

/** Roughly, from the commonest character in source text to the rarest. */
const BY_FREQUENCY = ' e\tt_risna0ocdlup,fm)(;1h*g-x2b/.=v>k"3ywq4:8#6{}5z79j';

/** Takes a matching line's number and its range in the window. Returns false to end the search. */
export type OnLine = (line: number, start: number, end: number) => boolean;

/** Finds the matching lines in the window: needles first, then the regex on their lines. */
export class LineMatcher {
  /** Set when a line was not UTF-8. The regex saw it only decoded, and may be wrong. */
  sawInvalidLine = false;
  private readonly finder: NeedleFinder | undefined;
  private compiled: RRegex | undefined;

  constructor(private readonly strategy: Strategy) {
    const { needles, needlesIgnoreCase } = strategy;
    this.finder = needles.length > 0 ? new NeedleFinder(needles, needlesIgnoreCase) : undefined;
  }

  get regex(): RRegex {
    this.compiled ??= compilePattern(this.strategy.pattern);
    return this.compiled;
  }

  search(
    start: number,
    end: number,
    firstLine: number,
    hasCaseTwins: boolean,
    onLine: OnLine,
  ): boolean {
    const finder = hasCaseTwins && this.strategy.needlesIgnoreCase ? undefined : this.finder;
    const needleDecides = finder !== undefined && this.strategy.needleDecides;
    finder?.reset();

    let line = firstLine;
    let countedTo = start;
    for (let from = start; from < end; ) {
      const hit = finder ? finder.find(from, end) : from;
      if (hit === end) break;
      const lineStart = kernel.lineStart(from, hit);
      const lineEnd = kernel.indexOf(hit, end, LINE_FEED);
      from = lineEnd + 1;
      if (!needleDecides && !this.confirm(lineStart, lineEnd)) continue;

      line += kernel.countLines(countedTo, lineStart);
      countedTo = lineStart;
      if (!onLine(line, lineStart, lineEnd)) return false;
    }
    return true;
  }

  private confirm(start: number, end: number): boolean {
    const text = window.bytes.toString('utf8', start, end);
    if (text.includes('\uFFFD') && !isUtf8(window.bytes.subarray(start, end))) {
      this.sawInvalidLine = true;
    }
    return this.regex.isMatch(text);
  }
}

/** Reports each line of `text` that a match touches, once. `onLine` returns false to end. */
export function searchAcrossLines(regex: RRegex, text: Buffer, onLine: OnLine): void {
  let line = 1;
  let lineStart = 0;
  for (const match of regex.findAll(text.toString())) {
    const lastByte = Math.max(match.start, match.end - 1);
    while (lineStart <= lastByte && lineStart < text.length) {
      const lineFeed = text.indexOf(LINE_FEED, lineStart);
      const lineEnd = lineFeed < 0 ? text.length : lineFeed;
      if (lineEnd >= match.start && !onLine(line, lineStart, lineEnd)) return;
      lineStart = lineEnd + 1;
      line++;
    }
  }
}

interface Needle {
  address: number;
  length: number;
  rarest: number;
  secondRarest: number;
  /** Its next place in the current range, once looked for; the range's end if there is none. */
  next: number;
}

/** Finds the first of several literals in the window. A newer finder invalidates it. */
class NeedleFinder {
  private readonly needles: Needle[];

  constructor(texts: string[], ignoreCase: boolean) {
    this.needles = texts.map((text, index) => {
      const bytes = Buffer.from(text).subarray(0, MAX_NEEDLE_BYTES);
      return storeNeedle(bytes, index * MAX_NEEDLE_BYTES * 2, ignoreCase);
    });
  }

  /** Call before searching another range. */
  reset(): void {
    for (const needle of this.needles) needle.next = -1;
  }

  /** The first place of any needle in [from, end), or `end`. `from` may only grow. */
  find(from: number, end: number): number {
    let first = end;
    for (const needle of this.needles) {
      if (needle.next < from) {
        const { address, length, rarest, secondRarest } = needle;
        const place = kernel.find(from, end, address, length, rarest, secondRarest);
        needle.next = place < 0 ? end : place;
      }
      if (needle.next < first) first = needle.next;
    }
    return first;
  }
}

function storeNeedle(bytes: Buffer, address: number, ignoreCase: boolean): Needle {
  window.bytes.fill(ANY_BYTE, address, address + MAX_NEEDLE_BYTES * 2);
  bytes.forEach((byte, index) => {
    const place = address + index + Math.floor(index / ROW_BYTES) * ROW_BYTES;
    const isLetter = byte >= 0x61 && byte <= 0x7a;
    window.bytes[place] = byte;
    window.bytes[place + ROW_BYTES] = ignoreCase && isLetter ? CASE_BIT : 0;
  });

  const ranked = [...bytes].map((byte, index) => ({ byte, index, rarity: rarityOf(byte) }));
  ranked.sort((left, right) => right.rarity - left.rarity);
  const rarest = ranked[0];
  const second = ranked.find(({ byte }) => byte !== rarest?.byte) ?? ranked.at(-1);
  return {
    address,
    length: bytes.length,
    rarest: rarest?.index ?? 0,
    secondRarest: second?.index ?? 0,
    next: -1,
  };
}

function rarityOf(byte: number): number {
  // The first byte of a multi-byte character is shared by a whole script.
  if (byte >= 0xc0) return 0;
  const rank = BY_FREQUENCY.indexOf(String.fromCharCode(byte).toLowerCase());
  return rank < 0 ? BY_FREQUENCY.length : rank;
}
