import { HubError } from '@repohub/core';
import { UTF8 } from '@repohub/core/text';
import { filtersFor } from '../../files/filters.ts';
import type { Selection } from '../../files/selector.ts';
import type { MatchBatch } from '../scan/match-batch.ts';
import { mergeNotes, type Notes } from '../scan/traits.ts';
import { chooseRoute, type TextProject, traitsWorthMentioning } from './router.ts';
import { runJobs, type ScanOutcome } from './run-jobs.ts';
import {
  resultOf,
  type SearchRequest,
  type SearchResult,
  summariseSelection,
  unknownSelection,
} from './search-request.ts';
import type { TextWorkers } from './text-workers.ts';

/** Matches the pattern against the text or the paths of one project's files. */
export async function searchText(
  index: TextProject,
  given: SearchRequest,
  workers: TextWorkers,
): Promise<SearchResult> {
  const request = { ...given, filters: filtersFor(given.project, given.filters, 'root') };
  const result = await (request.subject === 'text'
    ? searchContents(index, request, workers)
    : index.files.withSelection(request.filters, request.deadline, (selection) =>
        resultOf('file_list', summariseSelection(selection), searchPaths(selection, request)),
      ));
  return result ?? resultOf('none', unknownSelection(), { batches: [], stoppedBy: 'time_limit' });
}

/** Gives undefined if time ran out before anything could be read. */
async function searchContents(
  index: TextProject,
  request: SearchRequest,
  workers: TextWorkers,
): Promise<SearchResult | undefined> {
  const { project, encoding, deadline, keepsLines, stopFlag, maxMatches: limit } = request;
  const strategy = await workers.strategyFor(request.pattern, deadline);
  const { path: ripgrep } = await workers.ripgrep;
  // ripgrep has decoders of its own, and knows fewer encodings.
  const mayUseRipgrep = ripgrep !== undefined && encoding === UTF8;
  if (strategy.needsRipgrep && !mayUseRipgrep) {
    const message = 'A pattern of raw bytes, or one this large, works only with encoding utf-8.';
    throw new HubError('unsupported_operation', message);
  }

  const threads = workers.scanners.count;
  const route = await chooseRoute(index, { ...request, strategy, mayUseRipgrep, threads });
  if (!route) return undefined;

  const engine = route.engine === 'ripgrep' ? 'ripgrep' : 'native';
  const met: Notes = {};
  const reading = { root: project.root, encoding, strategy, engine, ripgrep, threads } as const;
  const common = { ...reading, keepsLines, limit, deadline, stopFlag };
  const outcome = await runJobs(route.jobs, common, workers.scanners, met);

  const { notes } = route.summary;
  // ripgrep reports a binary tail even where the index has done so.
  if (engine === 'ripgrep' && notes.binaryTail) delete met.binaryTail;
  for (const trait of ['crlf', 'notUtf8'] as const) {
    if (!traitsWorthMentioning(strategy).includes(trait)) delete met[trait];
  }
  mergeNotes(notes, met);
  return resultOf(route.engine, route.summary, outcome);
}

/** Finds the selected files whose path contains the pattern. Each counts as one match. */
function searchPaths(selection: Selection, { pattern, maxMatches }: SearchRequest): ScanOutcome {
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
