/** The text index finds the files that mention a name, and code threads parse only those. */

import { hasCode, type Project } from '@repohub/core';
import type { TextPattern } from '@repohub/core/regex';
import type { ThreadPool } from '@repohub/core/threads';
import type { Filters } from '../../files/filters.ts';
import { DEFAULT_FILTERS, filtersFor } from '../../files/filters.ts';
import type { Selection } from '../../files/selector.ts';
import type { ServerPool } from '../../servers/server-pool.ts';
import { filesIn } from '../../text/scan/match-batch.ts';
import { searchText, type TextProject } from '../../text/search/search-text.ts';
import type { TextWorkers } from '../../text/search/text-workers.ts';
import type { CodeJobs } from '../code-thread.ts';
import { type CodeIndexer, PROMPT_THREADS } from '../index/code-indexer.ts';
import { ROLES, roleOfPath } from '../ranking/roles.ts';
import type { FilesJob, Findings } from './scan-files.ts';

/** A job stops this long before its thread would be stopped, so that what it has found is not lost. */
export const REPLY_MS = 600;
const MAX_MATCHES = 1_000_000;
const BATCH_FILES = { first: 4, shared: 32, most: 64 };

/** One question about one project. */
export interface QueryContext {
  /** The project, with the folders that are off limits to this caller. */
  project: Project;
  index: TextProject & { code: CodeIndexer };
  workers: TextWorkers;
  parsers: Pick<ThreadPool<CodeJobs>, 'run'>;
  servers: ServerPool;
  filters: Filters;
  /** The search ends once it has this many hits. */
  enough: number;
  deadline: number;
}

export interface Mentions {
  paths: string[];
  /** False if time ran out, or something could not be read. */
  isWhole: boolean;
}

export interface Gathered<Hit> {
  hits: Hit[];
  /** Files that may hold a hit and were not looked at. */
  filesLeft: number;
  unparsed: string[];
  /** Whether every file that may hold a hit is known. */
  isWhole: boolean;
}

export async function filesMatching(
  { project, index, workers, filters, deadline }: QueryContext,
  pattern: TextPattern,
): Promise<Mentions> {
  const request = {
    project,
    filters,
    subject: 'text' as const,
    pattern: { ...pattern, multiline: false },
    encoding: project.encoding,
    keepsLines: false,
    // Whoever asks reads these files afresh.
    checkedItems: 0,
    maxMatches: MAX_MATCHES,
    // A third of the time is left for parsing what is found.
    deadline: deadline - (deadline - Date.now()) / 3,
    stopFlag: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
  };
  const { batches, stoppedBy, notes } = await searchText(index, request, workers);
  const paths = batches.flatMap(filesIn).map((file) => file.path);
  return { paths, isWhole: !stoppedBy && !notes.unreadable };
}

export function isShortOfTime({ deadline }: QueryContext): boolean {
  return Date.now() > deadline - 2 * REPLY_MS;
}

const selectedPaths = new WeakMap<Selection, Set<string>>();

/** The files that the question is about, or all of the project's that its caller may see. */
export async function pathsIn(
  context: QueryContext,
  extent: 'filters' | 'project',
): Promise<Set<string>> {
  const { project, index, deadline } = context;
  const filters =
    extent === 'filters' ? context.filters : filtersFor(project, DEFAULT_FILTERS, 'project');
  const found = await index.files.withSelection(filters, deadline, (selection) => {
    const paths = selectedPaths.get(selection) ?? new Set(selection.files.map(({ path }) => path));
    selectedPaths.set(selection, paths);
    return paths;
  });
  return found ?? new Set();
}

/** Working code before tests and examples. Within a role the order stays. */
export function sourceFirst(paths: string[]): string[] {
  const byRole: string[][] = ROLES.map(() => []);
  for (const path of paths) byRole[ROLES.indexOf(roleOfPath(path))]?.push(path);
  return byRole.flat();
}

/** Looks at files in order, a batch for each thread at a time, until there are enough hits. */
export async function gather<Hit>(
  { project, enough, deadline }: QueryContext,
  { paths, isWhole }: Mentions,
  scanBatch: (job: FilesJob) => Promise<Findings<Hit>>,
): Promise<Gathered<Hit>> {
  const gathered: Gathered<Hit> = { hits: [], filesLeft: paths.length, unparsed: [], isWhole };
  let next = 0;
  for (
    let size = BATCH_FILES.first;
    next < paths.length;
    size = Math.min(size * 2, BATCH_FILES.most)
  ) {
    if (gathered.hits.length >= enough || Date.now() > deadline) break;
    // A second thread holds tens of megabytes, which only a long list is worth.
    const threads = size < BATCH_FILES.shared ? 1 : PROMPT_THREADS;
    const round: Promise<Findings<Hit> | undefined>[] = [];
    for (; round.length < threads && next < paths.length; next += size) {
      const job = { project, paths: paths.slice(next, next + size), enough, deadline };
      round.push(scanBatch(job).catch(unlessOverdue));
    }
    for (const findings of await Promise.all(round)) {
      if (!findings || gathered.hits.length >= enough) continue;
      gathered.hits = gathered.hits.concat(findings.hits);
      gathered.unparsed.push(...findings.unparsed);
      gathered.filesLeft -= findings.doneCount;
    }
  }
  return gathered;
}

function unlessOverdue(error: unknown): undefined {
  if (hasCode(error, 'deadline_exceeded')) return undefined;
  throw error;
}
