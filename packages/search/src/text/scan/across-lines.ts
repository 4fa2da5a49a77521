import { LINE_FEED } from '@repohub/core/text';
import type { OnLine } from './line-matcher.ts';

/** Where a match lies, in bytes. */
export interface Span {
  start: number;
  end: number;
}

/** Reports each line of `text` that a match touches, once. `onLine` returns false to end. */
export function reportLinesOf(matches: Span[], text: Buffer, onLine: OnLine): void {
  let line = 1;
  let lineStart = 0;
  for (const match of matches) {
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
