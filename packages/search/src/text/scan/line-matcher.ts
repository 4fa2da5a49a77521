import { isUtf8 } from 'node:buffer';
import { compilePattern } from '@repohub/core/regex';
import { LINE_FEED } from '@repohub/core/text';
import type { RRegex } from 'rregex';
import { forAsciiLines, type Strategy } from '../pattern/strategy.ts';
import { NeedleFinder } from './needle-finder.ts';
import { kernel, window } from './window.ts';

const NON_ASCII = /[\u0080-\uffff]/;

/** Takes a matching line's number and its range in the window. Returns false to end the search. */
export type OnLine = (line: number, start: number, end: number) => boolean;

/** Finds the matching lines in the window: needles first, then the regex on their lines. */
export class LineMatcher {
  /** Set when a line was not UTF-8. The regex saw it only decoded, and may be wrong. */
  sawInvalidLine = false;
  private readonly finder: NeedleFinder | undefined;
  private compiled: RRegex | undefined;
  private compiledForAscii: RRegex | undefined;

  constructor(private readonly strategy: Strategy) {
    this.finder = strategy.needles.length > 0 ? new NeedleFinder(strategy) : undefined;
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
    if (NON_ASCII.test(text)) return this.regex.isMatch(text);
    this.compiledForAscii ??= compilePattern(forAsciiLines(this.strategy.pattern));
    return this.compiledForAscii.isMatch(text);
  }
}
