/** A plan's change, line by line. */
import { type ChangedFile, isOffLimits, type Project } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { structuredPatch } from 'diff';
import { LRUCache } from 'lru-cache';
import type { Change } from '../proof/change.ts';
import type { ReportedConcern } from '../replies.ts';
import type { ChangedPath, FileDiff, Hunk } from './replies.ts';

/** Lines are counted for as many files as can be compared in this time. */
const COUNTING_MS = 500;
/** A diff costs the square of its edits, and the thread that makes it also writes the database. */
const MAX_DIFF_MS = 200;
const MAX_DIFF_LINES = 5000;
const MAX_EXCERPT_LINES = 40;
const MAX_LINE_LENGTH = 1000;
const REMEMBERED_LENGTH = 8 * 1024 * 1024;

/** An open page asks again and again, and most files of a change stay as they were. */
const known = new LRUCache<string, ChangedFile & { diff: FileDiff }>({
  maxSize: REMEMBERED_LENGTH,
  sizeCalculation: ({ before = '', after = '' }) => before.length + after.length + 1,
});

export function diffOf(file: ChangedFile, project: Project): FileDiff {
  if (isOffLimits(project, file.path))
    return { hunks: [], omission: 'The file belongs to a project that you may not see.' };
  const key = `${project.id} ${file.path}`;
  const last = known.get(key);
  if (last && last.before === file.before && last.after === file.after) return last.diff;
  const diff = compare(file);
  known.set(key, { ...file, diff });
  return diff;
}

/** The part of a diff around the concern. A test that is gone has only its name to go by. */
export function excerptOf(diff: FileDiff, { line, test }: ReportedConcern): FileDiff {
  const rows = diff.hunks.flatMap((hunk) => {
    let next = hunk.newStart;
    return hunk.lines.map((text, at) => ({
      hunk,
      at,
      text,
      number: text.startsWith('-') ? next : next++,
    }));
  });
  const title = test?.split(/ > |::/).at(-1);
  const isAboutWholeFile = line === undefined && test === undefined;
  const centre =
    rows.find(({ number }) => number === line) ??
    rows.find(({ text }) => title && !text.startsWith(' ') && text.includes(title)) ??
    rows.find(({ number }) => number >= (line ?? 0)) ??
    rows.at(-1);
  const isShort = rows.length <= MAX_EXCERPT_LINES;
  if (!centre || (isShort && (isAboutWholeFile || diff.hunks.length === 1))) return diff;
  const { hunk, at } = centre;
  const from = Math.max(
    0,
    Math.min(at - MAX_EXCERPT_LINES / 4, hunk.lines.length - MAX_EXCERPT_LINES),
  );
  return {
    hunks: [partOf(hunk, from, MAX_EXCERPT_LINES)],
    omission: 'The file has further changes, which are not shown here.',
  };
}

export async function changedPathsOf(
  { files, unread }: Change,
  project: Project,
): Promise<ChangedPath[]> {
  const paths: ChangedPath[] = [];
  const pacer = new Pacer();
  const countsUntil = Date.now() + COUNTING_MS;
  for (const file of files) {
    const { path, before, after } = file;
    const diff = Date.now() < countsUntil ? diffOf(file, project) : undefined;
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
