/** One search of one remote. Zoekt is asked for a superset, and each path and line is judged here. */
import { hasCode, ignoreHubError } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { compilePattern } from '@repohub/core/regex';
import { EntryFilter, type Filters } from '../files/filters.ts';
import type { SkipCounts } from '../files/selector.ts';
import { pathMatcherOf } from '../text/pattern/path-matcher.ts';
import type { Pattern } from '../text/pattern/strategy.ts';
import { MAX_KEPT_BYTES } from '../text/scan/match-batch.ts';
import { LineConfirmer, type Sides } from './confirm-lines.ts';
import { goPatternOf } from './go-regex.ts';
import { type IgnoreRules, ignoreStateOf } from './ignore-files.ts';
import type { Remote } from './remote.ts';
import { holds, type LocalCopy, namesOf } from './repositories.ts';
import type { FileMatch, Found, SearchOptions } from './zoekt-client.ts';
import {
  atom,
  either,
  FILES_ONLY,
  filterClauses,
  IS_TEXT,
  inFolder,
  nameClauses,
  oneOf,
  queryOf,
  unindexedClause,
} from './zoekt-query.ts';

/** Zoekt is asked for twice `max_matches`, since some will not be confirmed, but within these bounds. */
const MIN_CANDIDATES = 2000;
const MAX_CANDIDATES = 50_000;
const MAX_WHOLE_FILES = 2000;
const MAX_UNINDEXED = 200;
/** An answer that is too large is asked for again, with this many times fewer matches. */
const RETRY_DIVISOR = 10;

export interface RemoteRequest {
  subject: 'text' | 'path';
  pattern: Pattern;
  filters: Filters;
  /** The one repository to search, if not all. */
  repository: string | undefined;
  /** These are searched on the disk instead. */
  copies: LocalCopy[];
  /** Undefined if only files and counts are wanted. */
  sides: Sides | undefined;
  maxMatches: number;
  deadline: number;
}

export interface RemoteHit extends ReturnType<typeof namesOf> {
  count: number;
  /** Its `RemoteLine`s as JSON, so that the HTTP thread parses only what a page shows. */
  lines: string;
}

export interface RemoteResult {
  hits: RemoteHit[];
  cutBy: Found['cutBy'] | 'max_matches' | 'ignore_files';
  /** Files that Zoekt offered, and the defaults left out. */
  skipped: SkipCounts;
  /** The files in scope whose text the server lacks. */
  unindexed: { paths: string[]; isAll: boolean };
  crlfPaths: string[];
  /** False if the filters cover no file of the server. */
  hasFiles: boolean;
}

export async function searchRemote(remote: Remote, request: RemoteRequest): Promise<RemoteResult> {
  const { branchClauses } = await remote.repositories();
  const { repository, copies, filters, deadline } = request;
  const scope = [
    ...(repository ? [oneOf('repo', [repository])] : []),
    ...copies.map(({ repository: name, folder }) =>
      folder ? `-( ${oneOf('repo', [name])} ${inFolder(folder)} )` : `-${oneOf('repo', [name])}`,
    ),
    ...branchClauses,
    ...filterClauses(filters),
  ];
  const ask = (clauses: string[], options: Omit<SearchOptions, 'deadline'>): Promise<Found> =>
    searchWithinSize(remote, queryOf(...clauses, ...scope), { ...options, deadline });
  const [found, unindexed] = await askForCandidates(ask, request);

  const offered = [...found.files, ...unindexed.files];
  const rules = filters.ignored
    ? undefined
    : await remote.ignoreFiles.rulesFor(offered, branchClauses, deadline);
  const judge = new PathJudge(request, rules);
  const unindexedFiles = unindexed.files.filter((file) => judge.outcomeOf(file) === 'keep');
  const result = await confirm(remote.name, found.files, judge, request);
  const isNarrowed = filters.root !== '' || filters.include.length > 0;
  const probe =
    offered.length === 0 && isNarrowed && !found.cutBy
      ? await ask([FILES_ONLY], { limit: 1 }).catch(ignoreHubError)
      : undefined;
  const lacksRules = rules && found.files.some((file) => !rules.has(file.Repository));
  return {
    ...result,
    cutBy: result.cutBy ?? found.cutBy ?? (lacksRules ? 'ignore_files' : undefined),
    unindexed: {
      paths: unindexedFiles.map((file) => namesOf(remote.name, file).path).sort(),
      isAll: !unindexed.cutBy,
    },
    hasFiles: probe?.files.length !== 0,
  };
}

function askForCandidates(
  ask: (clauses: string[], options: Omit<SearchOptions, 'deadline'>) => Promise<Found>,
  { subject, pattern, sides, maxMatches }: RemoteRequest,
): Promise<[matching: Found, unindexed: Found]> {
  const limit = Math.min(Math.max(2 * maxMatches, MIN_CANDIDATES), MAX_CANDIDATES);
  if (subject === 'path')
    return Promise.all([ask([FILES_ONLY, ...nameClauses(pattern)], { limit }), { files: [] }]);

  const { regexes, minLength } = goPatternOf(compilePattern(pattern).syntax(), pattern.multiline);
  const content = [either(regexes.map((regex) => atom('content', regex))), IS_TEXT];
  // Zoekt's lines do not tell where a match that spans them, or an empty one, lies for the hub.
  const matching =
    pattern.multiline || minLength === 0
      ? ask([FILES_ONLY, ...content], { limit: MAX_WHOLE_FILES, isWhole: true })
      : ask(content, { limit, contextLines: Math.max(sides?.before ?? 0, sides?.after ?? 0) });
  const unindexed = ask([FILES_ONLY, unindexedClause(minLength)], { limit: MAX_UNINDEXED }).catch(
    (error): Found => ignoreHubError(error) ?? { files: [], cutBy: 'time' },
  );
  return Promise.all([matching, unindexed]);
}

async function searchWithinSize(
  remote: Remote,
  query: string,
  options: SearchOptions,
): Promise<Found> {
  try {
    return await remote.client.search(query, options);
  } catch (error) {
    const limit = Math.floor(options.limit / RETRY_DIVISOR);
    if (!hasCode(error, 'limit_exceeded') || limit < 2 * RETRY_DIVISOR) throw error;
    return searchWithinSize(remote, query, { ...options, limit });
  }
}

class PathJudge {
  private readonly filter: EntryFilter;
  private readonly fitsName: (path: string) => boolean;

  constructor(
    private readonly request: RemoteRequest,
    private readonly rules: Map<string, IgnoreRules> | undefined,
  ) {
    const { subject, pattern, filters } = request;
    this.filter = new EntryFilter(filters);
    this.fitsName = subject === 'path' ? pathMatcherOf(pattern, filters.root) : () => true;
  }

  outcomeOf({ Repository, FileName }: FileMatch): ReturnType<EntryFilter['judge']> {
    const isLocal = this.request.copies.some((copy) => holds(copy, Repository, FileName));
    if (isLocal || !this.fitsName(FileName)) return 'filtered';
    const rules = this.rules?.get(Repository);
    return this.filter.judgePath(
      FileName,
      rules && ((path, isFolder) => ignoreStateOf(rules, path, isFolder)),
    );
  }
}

async function confirm(
  remote: string,
  files: FileMatch[],
  judge: PathJudge,
  { subject, pattern, sides, maxMatches, deadline }: RemoteRequest,
): Promise<Omit<RemoteResult, 'unindexed' | 'hasFiles'>> {
  const confirmer =
    subject === 'text' ? new LineConfirmer(pattern, sides ?? { before: 0, after: 0 }) : undefined;
  const hits: RemoteHit[] = [];
  const skipped: SkipCounts = {};
  const crlfPaths: string[] = [];
  const endedBy = (cutBy: RemoteResult['cutBy']) => ({ hits, skipped, crlfPaths, cutBy });
  const pacer = new Pacer();
  let room = maxMatches;
  let bytes = 0;
  for (const file of inWalkOrder(files)) {
    if (pacer.isDue()) await pacer.rest();
    if (Date.now() > deadline) return endedBy('time');
    if (bytes > MAX_KEPT_BYTES) return endedBy('limit');
    const outcome = judge.outcomeOf(file);
    if (outcome === 'filtered') continue;
    const lines = confirmer?.linesOf(file, room + 1);
    const found = lines?.length ?? 1;
    if (outcome !== 'keep') {
      if (found > 0) skipped[outcome] = (skipped[outcome] ?? 0) + 1;
      continue;
    }
    const names = namesOf(remote, file);
    if (confirmer?.missedCrlf) crlfPaths.push(names.path);
    const count = Math.min(found, room);
    const kept = sides && lines ? JSON.stringify(lines.slice(0, count)) : '';
    if (count > 0) hits.push({ ...names, count, lines: kept });
    if (found > room) return endedBy('max_matches');
    room -= count;
    bytes += kept.length;
  }
  return endedBy(undefined);
}

/** Zoekt sends files by rank, which differs from one call to the next. */
function inWalkOrder(files: FileMatch[]): FileMatch[] {
  const keyed = files.map((file) => ({
    file,
    key: `${file.Repository}\0\0${file.FileName.replaceAll('/', '\0')}`,
  }));
  return keyed.sort((left, right) => (left.key < right.key ? -1 : 1)).map(({ file }) => file);
}
