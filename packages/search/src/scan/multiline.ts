import { LINE_FEED } from '@repohub/core/text';
import type { RRegex } from 'rregex';

/** Reports each line of `text` that a match touches, once. `onLine` returns false to end. */
export function searchAcrossLines(
  regex: RRegex,
  text: Buffer,
  onLine: (line: number, start: number, end: number) => boolean,
): void {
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
