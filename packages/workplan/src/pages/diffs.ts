/** A plan's change, line by line. */
import type { ChangedFile } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { structuredPatch } from 'diff';
import type { Change } from '../proof/change.ts';
import type { ChangedPath, FileDiff, Hunk } from './replies.ts';

const MAX_COUNTED_FILES = 200;
/** A diff costs the square of its edits, and the thread that makes it also writes the database. */
const MAX_DIFF_MS = 200;
const MAX_DIFF_LINES = 5000;
const MAX_EXCERPT_LINES = 40;
const MAX_LINE_LENGTH = 1000;

/** A change keeps its objects for as long as its files stay the same. */
const known = new WeakMap<ChangedFile, FileDiff>();

export function diffOf(file: ChangedFile): FileDiff {
  const diff = known.get(file) ?? compare(file);
  known.set(file, diff);
  return diff;
}

/** All of a short diff, or else its part around `line`. */
export function excerptOf(diff: FileDiff, line = 1): FileDiff {
  const { hunks } = diff;
  if (hunks.flatMap(({ lines }) => lines).length <= MAX_EXCERPT_LINES) return diff;
  const distanceOf = ({ newStart, lines }: Hunk): number =>
    Math.max(0, newStart - line, line - newStart - countOf(lines, '+') - countOf(lines, ' '));
  const nearest = hunks.reduce((best, hunk) => (distanceOf(hunk) < distanceOf(best) ? hunk : best));
  let start = 0;
  // A file that is gone has only old lines.
  const uncounted = countOf(nearest.lines, '-') === nearest.lines.length ? '+' : '-';
  for (let at = nearest.newStart; at < line && start < nearest.lines.length; start++)
    if (!nearest.lines[start]?.startsWith(uncounted)) at++;
  const from = Math.max(0, Math.min(start - 10, nearest.lines.length - MAX_EXCERPT_LINES));
  const omission = 'The file has further changes.';
  return { hunks: [partOf(nearest, from, MAX_EXCERPT_LINES)], omission };
}

export async function changedPathsOf({ files, unread }: Change): Promise<ChangedPath[]> {
  const paths: ChangedPath[] = [];
  const pacer = new Pacer();
  for (const file of files) {
    const { path, before, after } = file;
    const diff = paths.length < MAX_COUNTED_FILES ? diffOf(file) : undefined;
    const lines = diff && !diff.omission ? diff.hunks.flatMap((hunk) => hunk.lines) : undefined;
    paths.push({
      path,
      kind: before === undefined ? 'added' : after === undefined ? 'removed' : 'changed',
      counts: lines && { added: countOf(lines, '+'), removed: countOf(lines, '-') },
    });
    if (pacer.isDue()) await pacer.rest();
  }
  return [...paths, ...unread.map((path): ChangedPath => ({ path, kind: 'changed' }))];
}

function compare({ before = '', after = '' }: ChangedFile): FileDiff {
  if (before.startsWith('\0') || after.startsWith('\0'))
    return { hunks: [], omission: 'The file is binary, a link or too large, so it has no diff.' };
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 3,
    timeout: MAX_DIFF_MS,
  });
  if (!patch) return { hunks: [], omission: 'Too many of its lines differ to compare them here.' };

  const hunks: Hunk[] = [];
  let room = MAX_DIFF_LINES;
  for (const { oldStart, newStart, lines: all } of patch.hunks) {
    const lines = all.filter((line) => !line.startsWith('\\')).map(shortened);
    if (room > 0) hunks.push({ oldStart, newStart, lines: lines.slice(0, room) });
    room -= lines.length;
  }
  return room < 0 ? { hunks, omission: `Its last ${-room} lines are not shown.` } : { hunks };
}

function shortened(line: string): string {
  const excess = line.length - MAX_LINE_LENGTH;
  return excess > 0 ? `${line.slice(0, MAX_LINE_LENGTH)}… (${excess} more characters)` : line;
}

function partOf({ oldStart, newStart, lines }: Hunk, from: number, count: number): Hunk {
  const skipped = lines.slice(0, from);
  return {
    oldStart: oldStart + from - countOf(skipped, '+'),
    newStart: newStart + from - countOf(skipped, '-'),
    lines: lines.slice(from, from + count),
  };
}

function countOf(lines: string[], mark: string): number {
  return lines.filter((line) => line.startsWith(mark)).length;
}
