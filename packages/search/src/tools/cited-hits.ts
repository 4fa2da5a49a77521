import { type Project, untilDeadline } from '@repohub/core';
import type { MemoNote, SearchItem } from './search-reply.ts';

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

/** The items of one page that come from one file. */
export interface FileItems {
  result: { project: Project; encoding: string };
  path: string;
  items: SearchItem[];
}

/** Names a few memos, each on the first item of a file that it cites. */
export async function noteMemos(source: MemoSource, files: FileItems[]): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  let room = MAX_NOTES;
  for (const project of new Set(files.map((file) => file.result.project))) {
    if (room === 0) return;
    const own = files.filter((file) => file.result.project === project);
    const hits = own.map(({ path, items }) => ({
      path,
      lines: items.flatMap((item) => item.line ?? []),
    }));
    const asking = source.memosCiting(project, hits, deadline).catch(() => []);
    const memos = (await untilDeadline(asking, deadline)) ?? [];
    for (const { path, ...memo } of memos.slice(0, room)) {
      const first = own.find((file) => file.path === path)?.items[0] as SearchItem;
      first.memos = [...(first.memos ?? []), memo];
      room--;
    }
  }
}
