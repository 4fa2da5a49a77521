import { freshnessOf, type Verdict } from '../anchors/anchor.ts';
import type { RecordCall } from '../record-call.ts';
import type { CitingMemo } from '../replies.ts';
import { headlineOf } from './cards.ts';

const MAX_NAMED = 3;
/** Each memo that is considered costs a look at its files. */
const MAX_PER_FILE = 12;
const MAX_CONSIDERED = 24;

/** The lines that a search found in one file; none if it found only the file. */
export interface FileHits {
  path: string;
  lines: number[];
}

/** The few current memos that bear most on these hits. */
export async function citingMemos(call: RecordCall, hits: FileHits[]): Promise<CitingMemo[]> {
  const { store, project } = call;
  const keys = hits.flatMap(({ path }) =>
    store.citations.of(project.repositoryId, path, MAX_PER_FILE),
  );
  const linesByPath = new Map(hits.map(({ path, lines }) => [path, lines]));

  const ranked: { memo: CitingMemo; bearing: number }[] = [];
  for (const key of [...new Set(keys)].slice(0, MAX_CONSIDERED)) {
    const record = store.read(key);
    const verdicts = await call.judgeAnchors(record);
    const [closest] = verdicts
      .filter(({ file }) => file !== undefined && linesByPath.has(file))
      .map((verdict) => ({
        path: verdict.file as string,
        bearing: bearingOf(verdict, linesByPath),
      }))
      .sort((left, right) => right.bearing - left.bearing);
    if (!closest || record.validity === 'superseded') continue;
    const memo = { id: record.id, title: headlineOf(record), freshness: freshnessOf(verdicts) };
    ranked.push({ memo: { path: closest.path, ...memo }, bearing: closest.bearing });
  }
  ranked.sort((left, right) => right.bearing - left.bearing);
  return ranked.slice(0, MAX_NAMED).map(({ memo }) => memo);
}

/** Cited lines that were hit count most, then a whole file, then other lines of it. */
function bearingOf({ place }: Verdict, linesByPath: Map<string, number[]>): number {
  if (!place) return 0;
  const range = place.lines;
  if (!range) return 1;
  const hitLines = linesByPath.get(place.path) ?? [];
  return hitLines.some((line) => line >= range.start && line <= range.end) ? 2 : 0;
}
