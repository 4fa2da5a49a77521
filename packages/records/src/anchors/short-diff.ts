import { isUtf8 } from 'node:buffer';
import { structuredPatch } from 'diff';
import iconv from 'iconv-lite';
import { linesOf } from './source-file.ts';

const MAX_LINE_LENGTH = 200;
const LENGTH_BEFORE_CHANGE = 60;

/** How much of a diff is made and shown. It costs the square of the number of changes. */
export interface DiffLimits {
  lines: number;
  changes: number;
  context: number;
  /** For all the anchors of one memo. */
  bytes: number;
}

export const DIFF_FOR_AGENTS: DiffLimits = { lines: 12, changes: 300, context: 1, bytes: 8192 };
export const DIFF_FOR_PEOPLE: DiffLimits = {
  lines: 2000,
  changes: 1000,
  context: 3,
  bytes: 262_144,
};

/** The first lines of a unified diff, without headers. The texts have a character for each byte. */
export function shortDiff(
  before: string,
  after: string,
  encoding: string,
  limits: DiffLimits,
): string {
  const options = { context: limits.context, maxEditLength: limits.changes };
  const patch = structuredPatch('', '', before, after, '', '', options);
  const all = patch
    ? patch.hunks.flatMap((hunk, index) => (index > 0 ? ['@@', ...hunk.lines] : hunk.lines))
    : firstDifference(linesOf(before), linesOf(after), limits.lines / 2);

  const lines = all.slice(0, limits.lines).map((line) => decode(line, encoding));
  const shown = lines.map((line, index) => {
    const counterpart = lines[line.startsWith('-') ? index + 1 : index - 1];
    return clip(line, counterpart ?? '');
  });
  if (!patch || all.length > limits.lines) shown.push('… and more');
  return shown.join('\n');
}

function firstDifference(before: string[], after: string[], count: number): string[] {
  const mismatch = before.findIndex((line, index) => line !== after[index]);
  const start = mismatch < 0 ? before.length : mismatch;
  const part = (lines: string[], mark: string): string[] =>
    lines.slice(start, start + count).map((line) => mark + line);
  return [...part(before, '-'), ...part(after, '+')];
}

export function decode(line: string, encoding: string): string {
  const bytes = Buffer.from(line, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, encoding as iconv.Encoding);
}

/** Keeps the part of a long line where it starts to differ from its counterpart. */
function clip(line: string, counterpart: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  let change = 1;
  while (change < line.length && line[change] === counterpart[change]) change++;
  const start = Math.max(1, change - LENGTH_BEFORE_CHANGE);
  const end = start + MAX_LINE_LENGTH;
  const cutBefore = start > 1 ? '…' : '';
  const cutAfter = end < line.length ? '…' : '';
  return `${line[0]}${cutBefore}${line.slice(start, end)}${cutAfter}`;
}
