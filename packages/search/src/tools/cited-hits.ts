import { type Project, untilDeadline } from '@repohub/core';
import type { MemoNote } from './search-reply.ts';

const MAX_NOTES = 3;
/** Matches are worth returning without their notes. */
const PATIENCE_MS = 1200;

/** What search needs of records: which memos cite these files? */
export interface MemoSource {
  memosCiting(
    project: Project,
    hits: { path: string; lines: number[] }[],
    deadline: number,
  ): Promise<(MemoNote & { path: string })[]>;
}

interface Notable {
  line?: number;
  start_line?: number;
  memos?: MemoNote[];
}

/** Items of one reply that come from one file. */
export interface CitedFile {
  project: Project;
  path: string;
  items: Notable[];
}

/** Names a few memos, each on the first item of a file that it cites. */
export async function noteMemos(source: MemoSource | undefined, files: CitedFile[]): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let room = MAX_NOTES;
  for (const project of new Set(files.map((file) => file.project))) {
    if (!source || room === 0) return;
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
      const first = own.find((file) => file.path === path)?.items[0] as Notable;
      first.memos = [...(first.memos ?? []), memo];
      room--;
    }
  }
}
