import { CARRIAGE_RETURN } from '@repohub/core/text';

/** Longer lines are cut down to this many bytes. */
export const MAX_EXCERPT_BYTES = 400;
const BYTES_BEFORE_MATCH = 100;
const ELLIPSIS = Buffer.from('…');

/** The end of a line's text, without the carriage return of a CRLF. */
export function textEnd(bytes: Uint8Array, start: number, end: number): number {
  return end > start && bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end;
}

/** The part of a long line around `matchAt`, with an ellipsis at each cut. */
export function excerpt(line: Buffer, matchAt: number): Buffer {
  const latestStart = Math.max(0, line.length - MAX_EXCERPT_BYTES);
  const wantedStart = Math.min(Math.max(0, matchAt - BYTES_BEFORE_MATCH), latestStart);
  const start = characterStart(line, wantedStart);
  const end = characterStart(line, Math.min(line.length, wantedStart + MAX_EXCERPT_BYTES));
  const parts = [line.subarray(start, end)];
  if (start > 0) parts.unshift(ELLIPSIS);
  if (end < line.length) parts.push(ELLIPSIS);
  return Buffer.concat(parts);
}

function characterStart(line: Buffer, position: number): number {
  let start = position;
  while (start > 0 && start > position - 3 && ((line[start] ?? 0) & 0xc0) === 0x80) start--;
  return start;
}
