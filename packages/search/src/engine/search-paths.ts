import type { Selection } from '../files/selector.ts';
import type { MatchBatch } from '../scan/match-batch.ts';
import type { ScanOutcome } from './run-jobs.ts';
import type { SearchRequest } from './search-request.ts';

/** Finds the selected files whose path contains the pattern. Each counts as one match. */
export function searchPaths(
  selection: Selection,
  { pattern, maxMatches }: SearchRequest,
): ScanOutcome {
  const wanted = pattern.caseSensitive ? pattern.text : pattern.text.toLowerCase();
  const paths: string[] = [];
  let stoppedBy: ScanOutcome['stoppedBy'];
  for (const { path } of selection.files) {
    if (!(pattern.caseSensitive ? path : path.toLowerCase()).includes(wanted)) continue;
    if (paths.length === maxMatches) {
      stoppedBy = 'max_matches';
      break;
    }
    paths.push(path);
  }

  const batch: MatchBatch = {
    paths: paths.join('\0'),
    files: new Uint32Array(paths.flatMap((_, first) => [first, 1])),
    matches: new Uint32Array(0),
    text: new Uint8Array(0),
    matchCount: paths.length,
    readableCount: 0,
    timedOut: false,
    notes: {},
  };
  return { batches: paths.length > 0 ? [batch] : [], stoppedBy };
}
