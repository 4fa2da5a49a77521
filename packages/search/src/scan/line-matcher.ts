import { isUtf8 } from 'node:buffer';
import { compilePattern } from '@repohub/core/regex';
import { LINE_FEED } from '@repohub/core/text';
import type { RRegex } from 'rregex';
import type { Plan } from '../pattern/plan.ts';
import { NeedleFinder } from './needle-finder.ts';
import { kernel, window } from './window.ts';

/** Takes a matching line's number and its range in the window. Returns false to end the search. */
export type OnLine = (line: number, start: number, end: number) => boolean;

/** Finds the matching lines in the window: needles first, then the regex on their lines. */
export class LineMatcher {
  /** Set when the regex was asked about a line that is not UTF-8, which it cannot see as it is. */
  sawInvalidLine = false;
  private readonly finder: NeedleFinder | undefined;
  private compiled: RRegex | undefined;

  constructor(private readonly plan: Plan) {
    const { needles, needlesIgnoreCase } = plan;
    this.finder = needles.length > 0 ? new NeedleFinder(needles, needlesIgnoreCase) : undefined;
  }

  get regex(): RRegex {
    this.compiled ??= compilePattern(this.plan.pattern);
    return this.compiled;
  }

  search(
    start: number,
    end: number,
    firstLine: number,
    hasCaseTwins: boolean,
    onLine: OnLine,
  ): boolean {
    const finder = hasCaseTwins && this.plan.needlesIgnoreCase ? undefined : this.finder;
    const needleDecides = finder !== undefined && this.plan.needleDecides;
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
