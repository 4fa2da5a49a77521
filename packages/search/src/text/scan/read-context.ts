import { closeSync, fstatSync } from 'node:fs';
import { openForReading } from '@repohub/core/contents';
import { LINE_FEED, openText } from '@repohub/core/text';
import { excerpt, MAX_EXCERPT_BYTES, textEnd } from './match-collector.ts';
import { kernel, readThroughWindow, TEXT_START, window } from './window.ts';

export interface ContextRequest {
  file: string;
  encoding: string;
  /** The matching lines, in order. */
  lines: number[];
  radius: number;
  /** When the search ended. A file changed after that has no context that belongs to its matches. */
  searchedAt: number;
}

export interface ContextJob {
  requests: ContextRequest[];
  deadline: number;
}

/** For each request, the text of its lines and their neighbours by number, or undefined. */
export function readContext({
  requests,
  deadline,
}: ContextJob): (Map<number, string> | undefined)[] {
  return requests.map((request) => {
    let descriptor: number | undefined;
    try {
      descriptor = openForReading(request.file);
      const { ctimeMs } = fstatSync(descriptor);
      // A time in the future comes from another machine's clock, and says nothing.
      if (ctimeMs > request.searchedAt + 1 && ctimeMs <= Date.now() + 1) return undefined;
      return readLines(descriptor, request, deadline);
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  });
}

function readLines(
  descriptor: number,
  { encoding, lines, radius }: ContextRequest,
  deadline: number,
): Map<number, string> | undefined {
  const texts = new Map<number, string>();
  let next = 0;
  let timedOut = false;
  readThroughWindow(openText(descriptor, encoding), ({ end, firstLine }) => {
    for (let line = firstLine, start = TEXT_START; start < end; line++) {
      while (line > (lines[next] ?? Number.POSITIVE_INFINITY) + radius) next++;
      const match = lines[next];
      if (match === undefined) return false;
      const lineEnd = kernel.indexOf(start, end, LINE_FEED);
      if (line >= match - radius) texts.set(line, lineText(start, lineEnd));
      start = lineEnd + 1;
    }
    timedOut = Date.now() > deadline;
    return !timedOut;
  });
  return timedOut ? undefined : texts;
}

function lineText(start: number, end: number): string {
  const line = window.bytes.subarray(start, textEnd(window.bytes, start, end));
  return (line.length > MAX_EXCERPT_BYTES ? excerpt(line, 0) : line).toString();
}
