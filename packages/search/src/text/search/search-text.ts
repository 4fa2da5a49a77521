import { HubError, type Project } from '@repohub/core';
import { UTF8 } from '@repohub/core/text';
import { type Filters, filtersFor, walkOptionsFor } from '../../files/filters.ts';
import type { ProjectFiles } from '../../files/project-files.ts';
import { rankOf, roughBytesOf, type Selection, type SkipCounts } from '../../files/selector.ts';
import { gramQuery } from '../index/grams.ts';
import type { TextIndex } from '../index/text-index.ts';
import { pathMatcherOf } from '../pattern/path-matcher.ts';
import { shortestLength } from '../pattern/requirement.ts';
import type { Pattern, Strategy } from '../pattern/strategy.ts';
import type { MatchBatch } from '../scan/match-batch.ts';
import { type JobFiles, type ScanJob, UNKNOWN_FILE } from '../scan/scan-job.ts';
import { mergeNotes, type Notes, note, type ReportedTrait } from '../scan/traits.ts';
import { type Candidate, CandidateFinder } from './candidates.ts';
import { jobsOf, runJobs, type ScanOutcome } from './run-jobs.ts';
import type { TextWorkers } from './text-workers.ts';

/** How long a search waits for a new project's first listing, before ripgrep walks it instead. */
const LISTING_PATIENCE_MS = 150;

const KIB = 1024;
const MIB = 1024 * KIB;

/**
 * ripgrep takes what the index cannot narrow. Below these sizes, starting it costs more than the
 * built-in scanner loses.
 */
const MAX_NATIVE_BYTES_WITHOUT_NEEDLES = 256 * KIB;
const MAX_NATIVE_UNINDEXED_BYTES = 8 * MIB;

/** Naming a file to ripgrep costs more than letting it find the file, once there are many. */
const MIN_FILES_TO_WALK = 1500;
const MAX_NATIVE_REGEX_SHARE = 0.4;

export interface SearchRequest {
  project: Project;
  filters: Filters;
  /** What the pattern is matched against. */
  subject: 'text' | 'path';
  pattern: Pattern;
  encoding: string;
  keepsLines: boolean;
  /** The caller shows this many items at once, and must ask `findUnseenWrite` before it shows others. */
  checkedItems?: number;
  maxMatches: number;
  deadline: number;
  /** Shared memory; anything but zero ends the search. */
  stopFlag: Int32Array;
}

/** What the filters let through and left out. */
interface SelectionSummary {
  /** Undefined if the search ended before the project was listed. */
  fileCount: number | undefined;
  skipped: SkipCounts;
  /** A hidden, generated or vendored file was left out, and the index does not rule out a match in it. */
  mayHaveSkippedMatch: boolean;
  notes: Notes;
  /** Time ran out before every folder was listed. */
  timedOut: boolean;
}

export interface SearchResult extends ScanOutcome, Omit<SelectionSummary, 'timedOut'> {
  /** `index`: signatures chose what to read. `scan`: the built-in scanner read every file. */
  engine: 'index' | 'scan' | 'ripgrep' | 'file_list' | 'none';
}

/** A selection is shared by many searches, so each search gets notes of its own to add to. */
function summariseSelection(selection: Selection): SelectionSummary {
  const { files, skipped, unreadable, timedOut, hasPassedOver } = selection;
  const notes: Notes = {};
  for (const entry of unreadable) note(notes, 'unreadable', entry);
  return { fileCount: files.length, skipped, mayHaveSkippedMatch: hasPassedOver, notes, timedOut };
}

function unknownSelection(): SelectionSummary {
  return {
    fileCount: undefined,
    skipped: {},
    mayHaveSkippedMatch: true,
    notes: {},
    timedOut: false,
  };
}

function resultOf(
  engine: SearchResult['engine'],
  { timedOut, ...summary }: SelectionSummary,
  { batches, stoppedBy }: ScanOutcome,
): SearchResult {
  return { ...summary, engine, batches, stoppedBy: timedOut ? 'time_limit' : stoppedBy };
}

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

  const { threads } = workers;
  const route = await chooseRoute(index, { ...request, strategy, mayUseRipgrep, threads });
  if (!route) return undefined;

  const engine = route.engine === 'ripgrep' ? 'ripgrep' : 'native';
  const met: Notes = {};
  const reading = { root: project.root, encoding, strategy, engine, ripgrep, threads } as const;
  const { checkedItems = Number.POSITIVE_INFINITY } = request;
  const common = { ...reading, keepsLines, checkedItems, limit, deadline, stopFlag };
  const outcome = await runJobs(route.jobs, common, workers, met);

  const { notes } = route.summary;
  // ripgrep reports a binary tail even where the index has done so.
  if (engine === 'ripgrep' && notes.binaryTail) delete met.binaryTail;
  for (const trait of ['crlf', 'notUtf8'] as const) {
    if (!traitsWorthMentioning(strategy).includes(trait)) delete met[trait];
  }
  mergeNotes(notes, met);
  return resultOf(route.engine, route.summary, outcome);
}

function searchPaths(selection: Selection, request: SearchRequest): ScanOutcome {
  const { maxMatches, pattern, project, filters } = request;
  const isAbsolute = pattern.text.startsWith(`${project.root}/`);
  const text = pattern.text.slice(isAbsolute ? project.root.length + 1 : 0);
  const matches = pathMatcherOf({ ...pattern, text }, filters.root);
  const paths: string[] = [];
  let stoppedBy: ScanOutcome['stoppedBy'];
  for (const { path } of selection.files) {
    if (!matches(path)) continue;
    if (paths.length === maxMatches) {
      stoppedBy = 'max_matches';
      break;
    }
    paths.push(path);
  }

  const batch: MatchBatch = {
    paths: paths.join('\0'),
    files: new Uint32Array(paths.flatMap((_, first) => [first, 1])),
    uncheckedTimes: new Float64Array(0),
    matches: new Uint32Array(0),
    text: new Uint8Array(0),
    matchCount: paths.length,
    readableCount: 0,
    timedOut: false,
    notes: {},
  };
  return { batches: paths.length > 0 ? [batch] : [], stoppedBy };
}

/** What a text search needs of its project. */
export interface TextProject {
  files: ProjectFiles;
  text: TextIndex;
  /** An earlier hub left segments, so the index will answer as soon as the listing is done. */
  hasStoredIndex: boolean;
}

type RouteRequest = SearchRequest & { strategy: Strategy; mayUseRipgrep: boolean; threads: number };

/** Who reads what, for one search. */
interface Route {
  engine: SearchResult['engine'];
  jobs: Iterator<JobFiles>;
  summary: SelectionSummary;
}

/** Chooses among the index, the built-in scanner and ripgrep. Undefined if time runs out first. */
async function chooseRoute(
  { files, text, hasStoredIndex }: TextProject,
  request: RouteRequest,
): Promise<Route | undefined> {
  const { filters, deadline } = request;
  const route = (selection: Selection): Route => routeFor(text, selection, request);
  // Only the listing knows the source that ripgrep would pass over.
  if (files.isListed || !request.mayUseRipgrep || filters.allSource)
    return files.withSelection(filters, deadline, route);
  // A stored index is worth waiting for: a walk would take as long, and slow the listing.
  const patience = hasStoredIndex ? (deadline - Date.now()) / 2 : LISTING_PATIENCE_MS;
  const listed = await files.withSelection(
    filters,
    Math.min(deadline, Date.now() + patience),
    route,
  );
  return listed && !listed.summary.timedOut ? listed : walk(filters, unknownSelection());
}

function routeFor(text: TextIndex, selection: Selection, request: RouteRequest): Route {
  const { strategy, mayUseRipgrep, encoding, filters } = request;
  const summary = summariseSelection(selection);
  const finder = new CandidateFinder(text, selection, encoding);
  finder.noteKnownTraits(summary.notes, traitsWorthMentioning(strategy));
  const mayWalk = mayUseRipgrep && !selection.hasSkippedSource;
  if (mayWalk && isWalkFaster(text, selection, strategy)) return walk(filters, summary);

  const query = finder.trustsIndex ? gramQuery(strategy.requirement) : undefined;
  const list = finder.narrowedBy(query, strategy.pattern.multiline);
  if (query) summary.mayHaveSkippedMatch = finder.hasMetPassedOver;
  if (mayWalk && isBarelyNarrowed(strategy, list, selection)) return walk(filters, summary);
  const reader = chooseEngine(strategy, list, mayUseRipgrep);
  const nativeEngine = query ? 'index' : 'scan';
  const engine = reader === 'native' ? nativeEngine : reader;
  return { engine, jobs: jobsOf(list, reader, request.threads), summary };
}

function walk(filters: Filters, summary: SelectionSummary): Route {
  // ripgrep meets, and reports, the same unreadable folders as the listing.
  delete summary.notes.unreadable;
  const walkOptions = walkOptionsFor(filters);
  const job: JobFiles = { paths: filters.root, reads: new Float64Array(), walkOptions };
  return { engine: 'ripgrep', jobs: [job].values(), summary };
}

/** Line ends and encodings are mentioned only where they can hide a match of this pattern. */
function traitsWorthMentioning({ pattern, missesCrlfLineEnds }: Strategy): ReportedTrait[] {
  const traits: ReportedTrait[] = ['binary', 'binaryTail'];
  if (missesCrlfLineEnds) traits.push('crlf');
  if (Buffer.byteLength(pattern.text) > pattern.text.length) traits.push('notUtf8');
  return traits;
}

/** Nearly every line that holds its needle matches, however short that is. */
function needsLittleConfirming({ needleDecides, needleIsWord }: Strategy): boolean {
  return needleDecides || needleIsWord;
}

/** Whether the index rules out so little that ripgrep is better left to walk the folders itself. */
function isWalkFaster(index: TextIndex, selection: Selection, strategy: Strategy): boolean {
  const { files, untracked } = selection;
  if (files.length < MIN_FILES_TO_WALK) return false;
  if (!gramQuery(strategy.requirement) && !needsLittleConfirming(strategy)) return true;

  let unindexed = untracked.length;
  for (const file of index.pending) if (rankOf(selection, file) >= 0) unindexed++;
  return unindexed * 2 > files.length;
}

/**
 * A regex whose literals are nearly everywhere would be confirmed on millions of lines, one at a
 * time, where ripgrep runs it over whole buffers.
 */
function isBarelyNarrowed(
  strategy: Strategy,
  candidates: Candidate[],
  selection: Selection,
): boolean {
  if (needsLittleConfirming(strategy) || candidates.length < MIN_FILES_TO_WALK) return false;
  const bytes = candidates.reduce((sum, candidate) => sum + candidate.bytes, 0);
  return bytes > roughBytesOf(selection) * MAX_NATIVE_REGEX_SHARE;
}

function chooseEngine(
  strategy: Strategy,
  candidates: Candidate[],
  mayUseRipgrep: boolean,
): ScanJob['engine'] {
  if (!mayUseRipgrep) return 'native';
  if (strategy.needsRipgrep || strategy.pattern.multiline) return 'ripgrep';

  let bytes = 0;
  let unindexedBytes = 0;
  for (const candidate of candidates) {
    bytes += candidate.bytes;
    if (candidate.blockCount === UNKNOWN_FILE) unindexedBytes += candidate.bytes;
  }
  if (shortestLength(strategy.needles) < 3 && !needsLittleConfirming(strategy))
    return bytes > MAX_NATIVE_BYTES_WITHOUT_NEEDLES ? 'ripgrep' : 'native';
  return unindexedBytes > MAX_NATIVE_UNINDEXED_BYTES ? 'ripgrep' : 'native';
}
