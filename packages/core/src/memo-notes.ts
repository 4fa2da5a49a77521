/** Points from a tool's results to the memos that cite their files. */

import { untilDeadline } from './deadline.ts';
import type { Project } from './project.ts';
import { printable } from './reply.ts';
import { type Authors, bylineOf } from './sync/arrivals.ts';

const MAX_NOTES = 3;
/** After this long, the results go out without their notes. */
const PATIENCE_MS = 1200;

/** A current memo that cites a file. */
export interface MemoNote extends Authors {
  id: string;
  title: string;
  freshness: string;
  /** It is stale only because the code that it cites is on this branch, and not here yet. */
  other_branch?: string;
  /** It was changed in two places at once, and another revision says something else. */
  in_conflict?: true;
  /** This agent session was told of it lately, so the text leaves it out. */
  told?: true;
}

/** A current memo that shares words with some work, and the start of its text. */
export interface FittingMemo extends MemoNote {
  content: string;
}

/**
 * The few that are nearest to the hits; all whose cited code is no longer as it was; or all that
 * cover a hit. There, hits without lines stand for every line.
 */
export type MemoChoice = 'nearest' | 'outdated' | 'covering';

/** Finds the memos that cite some files. */
export interface MemoSource {
  memosCiting(
    project: Project,
    hits: { path: string; lines: number[] }[],
    deadline: number,
    choice?: MemoChoice,
  ): Promise<(MemoNote & { path: string })[]>;
}

interface CitedItem {
  line?: number;
  start_line?: number;
  memos?: MemoNote[];
}

/** Items of one reply that come from one file. */
export interface CitedFile {
  project: Project;
  path: string;
  items: CitedItem[];
}

/** Adds a few memos, each to the first item of the file that it cites. */
export async function noteMemos(
  source: MemoSource,
  files: CitedFile[],
  isNews: (memo: MemoNote) => boolean = () => true,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let room = MAX_NOTES;
  for (const project of new Set(files.map((file) => file.project))) {
    if (room === 0) return;
    const own = files.filter((file) => file.project === project);
    const linesByPath = new Map<string, number[]>();
    for (const { path, items } of own) {
      const lines = items.flatMap((item) => item.line ?? item.start_line ?? []);
      linesByPath.set(path, [...(linesByPath.get(path) ?? []), ...lines]);
    }
    const hits = Array.from(linesByPath, ([path, lines]) => ({ path, lines }));
    const asking = source.memosCiting(project, hits, deadline).catch(() => []);
    const memos = (await untilDeadline(asking, deadline)) ?? [];
    for (const { path, ...memo } of memos.slice(0, room)) {
      const first = own.find((file) => file.path === path)?.items[0] as CitedItem;
      first.memos = [...(first.memos ?? []), isNews(memo) ? memo : { ...memo, told: true }];
      room--;
    }
  }
}

export function renderMemos(items: { path: string; memos?: MemoNote[] }[]): string[] {
  return items.flatMap(({ path, memos = [] }) =>
    memos
      .filter(({ told }) => !told)
      .map((memo) => `${labelOf(memo)} cites ${printable(path)}: ${memo.title}`),
  );
}

/** A memo's id, and how far it can be relied on. */
export function labelOf(memo: MemoNote): string {
  const { id, freshness, other_branch, author, in_conflict } = memo;
  const facts = [
    other_branch ? `about code on branch ${other_branch}` : freshness,
    author && `imported ${bylineOf(memo)}`,
    in_conflict && 'in conflict',
  ];
  return `${id} (${facts.filter(Boolean).join(', ')})`;
}
