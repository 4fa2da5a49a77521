import { HubError, resolveInProject, untilDeadline } from '@repohub/core';
import { UTF8 } from '@repohub/core/text';
import type { Plan } from '../pattern/plan.ts';
import { mergeNotes, type Notes, type ReportedTrait } from '../scan/traits.ts';
import type { Selection } from '../selection/selector.ts';
import { findCandidates, noteKnownTraits } from './candidates.ts';
import { chooseEngine, jobsOf } from './job-plan.ts';
import type { ProjectIndex } from './project-index.ts';
import { runJobs } from './run-jobs.ts';
import { searchPaths } from './search-paths.ts';
import type { SearchRequest, SearchResult } from './search-request.ts';
import type { Workers } from './workers.ts';

type Coverage = Pick<SearchResult, 'fileCount' | 'skipped' | 'notes'> & { timedOut: boolean };

export async function searchProject(
  index: ProjectIndex,
  given: SearchRequest,
  workers: Workers,
): Promise<SearchResult> {
  const root = resolveInProject(given.project.root, given.filters.root, 'root');
  const request = { ...given, filters: { ...given.filters, root } };
  const result = await (request.subject === 'path'
    ? searchFileList(index, request)
    : searchText(index, request, workers));
  return result ?? nothingListedInTime();
}

function searchFileList(
  index: ProjectIndex,
  request: SearchRequest,
): Promise<SearchResult | undefined> {
  return withSelectionInTime(index, request, (selection) => {
    const { timedOut, ...coverage } = coverageOf(selection);
    const { batches, stoppedBy } = searchPaths(selection, request);
    return {
      ...coverage,
      engine: 'file_list',
      batches,
      stoppedBy: timedOut ? 'time_limit' : stoppedBy,
    };
  });
}

async function searchText(
  index: ProjectIndex,
  request: SearchRequest,
  workers: Workers,
): Promise<SearchResult | undefined> {
  const { project, encoding, deadline, keepsLines, stopFlag } = request;
  const plan = await workers.plan(request.pattern, deadline);
  if (plan.needsRipgrep && encoding !== UTF8) {
    throw new HubError(
      'unsupported_operation',
      'A pattern of raw bytes, or one this large, works only with encoding utf-8.',
    );
  }

  const traits = traitsWorthMentioning(plan);
  const found = await withSelectionInTime(index, request, (selection) => {
    const coverage = coverageOf(selection);
    noteKnownTraits(coverage.notes, index.text, selection, traits, encoding);
    return { coverage, ...findCandidates(index.text, selection, plan, encoding) };
  });
  if (!found) return undefined;

  const { timedOut, notes, ...coverage } = found.coverage;
  const { path: ripgrep } = await workers.ripgrep;
  const engine = chooseEngine(plan, found.list, encoding, ripgrep !== undefined);
  const threads = workers.scanners.count;
  const limit = request.maxMatches;
  const { batches, stoppedBy } = await runJobs(
    jobsOf(found.list, engine, threads),
    {
      root: project.root,
      encoding,
      plan,
      engine,
      ripgrep,
      threads,
      keepsLines,
      limit,
      deadline,
      stopFlag,
    },
    workers.scanners,
    notes,
  );

  if (!traits.includes('crlf')) delete notes.crlf;
  if (!traits.includes('notUtf8')) delete notes.notUtf8;
  const nativeEngine = found.usedIndex ? 'index' : 'scan';
  return {
    ...coverage,
    notes,
    engine: engine === 'native' ? nativeEngine : engine,
    batches,
    stoppedBy: timedOut ? 'time_limit' : stoppedBy,
  };
}

/** Line ends and encodings are mentioned only where they can hide a match of this pattern. */
function traitsWorthMentioning({ pattern, missesCrlfLineEnds }: Plan): ReportedTrait[] {
  const traits: ReportedTrait[] = ['binary', 'binaryTail'];
  if (missesCrlfLineEnds) traits.push('crlf');
  if (Buffer.byteLength(pattern.text) > pattern.text.length) traits.push('notUtf8');
  return traits;
}

function coverageOf({ files, skipped, notes: listingNotes, timedOut }: Selection): Coverage {
  const notes: Notes = {};
  mergeNotes(notes, listingNotes);
  return { fileCount: files.length, skipped, notes, timedOut };
}

/** Resolves to undefined if the deadline passes while the project is still being listed. */
function withSelectionInTime<Result>(
  index: ProjectIndex,
  { filters, deadline }: SearchRequest,
  use: (selection: Selection) => Result,
): Promise<Result | undefined> {
  return untilDeadline(index.withSelection(filters, deadline, use), deadline);
}

function nothingListedInTime(): SearchResult {
  return {
    engine: 'file_list',
    fileCount: 0,
    skipped: {},
    notes: {},
    batches: [],
    stoppedBy: 'time_limit',
  };
}
