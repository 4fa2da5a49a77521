import type { MemoChoice, MemoNote } from '@repohub/core';
import type { AnchorFreshness } from '../anchors/anchor.ts';
import type { RecordCall } from '../record-call.ts';
import { noteOn } from '../views/view-record.ts';

const MAX_NAMED = 3;
/** These limits bound the work, since judging a memo reads its files. */
const MAX_PER_FILE = { nearest: 12, outdated: 100, covering: 100 };
const MAX_CONSIDERED = { nearest: 24, outdated: 200, covering: 200 };

/** The lines that a search found in one file; none if it found only the file. */
export interface FileHits {
  path: string;
  lines: number[];
}

export interface MemoQuestion {
  hits: FileHits[];
  choice: MemoChoice;
}

/** A current memo that cites a file. */
export type CitingMemo = MemoNote & { path: string };

export async function citingMemos(
  call: RecordCall,
  { hits, choice }: MemoQuestion,
): Promise<CitingMemo[]> {
  const { store, project } = call;
  const keys = hits.flatMap(({ path }) =>
    store.citations.of(project.repositoryId, path, MAX_PER_FILE[choice]),
  );
  const linesByPath = new Map(hits.map(({ path, lines }) => [path, lines]));

  const ranked: { memo: CitingMemo; relevance: number }[] = [];
  for (const key of [...new Set(keys)].slice(0, MAX_CONSIDERED[choice])) {
    const record = store.read(key);
    const judged = await call.judgeAnchors(record);
    const [closest] = judged
      .filter(({ file }) => file !== undefined && linesByPath.has(file))
      .map((freshness) => ({
        path: freshness.file as string,
        relevance: relevanceOf(freshness, linesByPath),
      }))
      .sort((left, right) => right.relevance - left.relevance);
    if (!closest || record.validity === 'superseded') continue;
    const memo = noteOn(call, record, judged);
    ranked.push({ memo: { path: closest.path, ...memo }, relevance: closest.relevance });
  }
  if (choice === 'outdated') {
    const memos = ranked.map(({ memo }) => memo);
    return memos.filter(({ freshness, other_branch }) => freshness === 'stale' && !other_branch);
  }
  ranked.sort((left, right) => right.relevance - left.relevance);
  const chosen =
    choice === 'nearest'
      ? ranked.slice(0, MAX_NAMED)
      : ranked.filter(
          ({ memo, relevance }) => relevance > 0 || !linesByPath.get(memo.path)?.length,
        );
  return chosen.map(({ memo }) => memo);
}

/** Cited lines that were hit count most, then a whole file, then other lines of it. */
function relevanceOf({ location }: AnchorFreshness, linesByPath: Map<string, number[]>): number {
  if (!location) return 0;
  const range = location.lines;
  if (!range) return 1;
  const hitLines = linesByPath.get(location.path) ?? [];
  return hitLines.some((line) => line >= range.start && line <= range.end) ? 2 : 0;
}
