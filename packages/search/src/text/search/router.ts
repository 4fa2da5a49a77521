import { type Filters, walkOptionsFor } from '../../files/filters.ts';
import type { ProjectFiles } from '../../files/project-files.ts';
import { rankOf, roughBytesOf, type Selection } from '../../files/selector.ts';
import { gramQuery } from '../index/grams.ts';
import type { TextIndex } from '../index/text-index.ts';
import { shortestLength } from '../pattern/requirement.ts';
import type { Strategy } from '../pattern/strategy.ts';
import { type JobFiles, type ScanJob, UNKNOWN_FILE } from '../scan/scan-job.ts';
import type { ReportedTrait } from '../scan/traits.ts';
import { type Candidate, findCandidates, noteKnownTraits } from './candidates.ts';
import { jobsOf } from './run-jobs.ts';
import {
  type SearchRequest,
  type SearchResult,
  type SelectionSummary,
  summariseSelection,
  unknownSelection,
} from './search-request.ts';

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
export async function chooseRoute(
  { files, text, hasStoredIndex }: TextProject,
  request: RouteRequest,
): Promise<Route | undefined> {
  const { filters, deadline } = request;
  const route = (selection: Selection): Route => routeFor(text, selection, request);
  if (files.isListed || !request.mayUseRipgrep)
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
  noteKnownTraits(summary.notes, text, selection, traitsWorthMentioning(strategy), encoding);
  if (mayUseRipgrep && isWalkFaster(text, selection, strategy)) return walk(filters, summary);

  const { list, usedIndex } = findCandidates(text, selection, strategy, encoding);
  if (mayUseRipgrep && isBarelyNarrowed(strategy, list, selection)) return walk(filters, summary);
  const reader = chooseEngine(strategy, list, mayUseRipgrep);
  const nativeEngine = usedIndex ? 'index' : 'scan';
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
export function traitsWorthMentioning({ pattern, missesCrlfLineEnds }: Strategy): ReportedTrait[] {
  const traits: ReportedTrait[] = ['binary', 'binaryTail'];
  if (missesCrlfLineEnds) traits.push('crlf');
  if (Buffer.byteLength(pattern.text) > pattern.text.length) traits.push('notUtf8');
  return traits;
}

/** Whether the index rules out so little that ripgrep is better left to walk the folders itself. */
function isWalkFaster(index: TextIndex, selection: Selection, strategy: Strategy): boolean {
  const { files, untracked } = selection;
  if (files.length < MIN_FILES_TO_WALK) return false;
  if (!gramQuery(strategy.requirement)) return true;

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
  if (strategy.needleDecides || candidates.length < MIN_FILES_TO_WALK) return false;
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
  if (shortestLength(strategy.needles) < 3)
    return bytes > MAX_NATIVE_BYTES_WITHOUT_NEEDLES ? 'ripgrep' : 'native';
  return unindexedBytes > MAX_NATIVE_UNINDEXED_BYTES ? 'ripgrep' : 'native';
}
