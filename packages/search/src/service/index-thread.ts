/**
 * The one thread that holds every project's watches, file tree and indexes. It decides what a
 * question must read, and leaves all but the smallest reads to other threads. Each job names its
 * project in full, so a replacement for a crashed thread needs nothing handed over.
 */

import type { Project } from '@repohub/core';
import type { ChangesQuestion } from '@repohub/core/file-sets';
import type { PathAnswer, PathQuestion } from '@repohub/core/files';
import { Checkout, type ExecuteGit } from '@repohub/core/git';
import { callParent, handOver, type JobRunner, serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import type { CodeJobs } from '../code/code-thread.ts';
import {
  impactOfChange,
  impactOfSymbols,
  type SymbolToFollow,
} from '../code/impact/find-impact.ts';
import { findRename } from '../code/impact/find-rename.ts';
import { type Ranking, type RankJob, rankCode } from '../code/index/rank-code.ts';
import { maxBytesOf } from '../code/languages/languages.ts';
import { shortened } from '../code/map/folder-map.ts';
import type { MapJob } from '../code/map/project-map.ts';
import { findDependents, findMembers, findReferences } from '../code/navigation/find-references.ts';
import { findSymbols } from '../code/navigation/find-symbols.ts';
import { findTests } from '../code/navigation/find-tests.ts';
import type { QueryContext } from '../code/navigation/mentions.ts';
import type { SymbolQuery } from '../code/navigation/symbol-query.ts';
import type { TagFindings } from '../code/navigation/tag-files.ts';
import type { MemberQuestion } from '../code/references/member-job.ts';
import type { ReferenceJob } from '../code/references/reference-job.ts';
import type { Subject } from '../code/references/referent.ts';
import { type Filters, filtersFor } from '../files/filters.ts';
import { Dependencies } from '../servers/dependencies.ts';
import type { Permission } from '../servers/server-pool.ts';
import type { Pattern } from '../text/pattern/strategy.ts';
import { viewsOf } from '../text/scan/match-batch.ts';
import type { RipgrepStatus } from '../text/scan/ripgrep.ts';
import type { ContextJob, SpanJob } from '../text/scan/scan-thread.ts';
import { type SearchRequest, type SearchResult, searchText } from '../text/search/search-text.ts';
import { type IndexStatus, OpenIndexes, type SearchSettings } from './open-indexes.ts';

export interface NavigationJob {
  project: Project;
  filters: Filters;
  /** The argument that gave `filters.root`. */
  rootField: string;
  enough: number;
  deadline: number;
}

/** What this thread asks of the daemon. */
export type IndexParent = {
  notice(notice: { level: 'info' | 'warn'; message: string }): void;
  permissionFor(question: { project: Project; programId: string }): Permission;
  /** Whether a file belongs to no project, nor to the hub. */
  isForeign(file: string): boolean;
  executeGit: ExecuteGit;
};

type CodeJob<Name extends keyof CodeJobs> = Parameters<CodeJobs[Name]>[0] & { deadline: number };

const askParent: JobRunner<IndexParent> = callParent;
const indexes = new OpenIndexes(
  workerData as SearchSettings,
  (level, message) => void askParent('notice', { level, message }),
  (project, programId) => askParent('permissionFor', { project, programId }),
);
const { textWorkers, parsers, servers } = indexes;
const dependencies = new Dependencies((file) => askParent('isForeign', file));

function contextOf({ project, filters: given, rootField, ...limits }: NavigationJob): QueryContext {
  const index = indexes.get(project);
  const filters = filtersFor(project, given, rootField);
  return { ...limits, project, index, workers: textWorkers, parsers, servers, filters };
}

const jobs = {
  follow: (job: { available: Project[]; registeredIds: string[] }): Promise<void> =>
    indexes.follow(job.available, job.registeredIds),
  status: (projects: Project[]): IndexStatus[] =>
    projects.map((project) => indexes.get(project).status()),
  currentStatus: (project: Project): Promise<IndexStatus> => indexes.get(project).currentStatus(),
  ripgrep: (_: null): Promise<RipgrepStatus> => textWorkers.ripgrep,
  writtenSince: (job: { project: Project; time: number; deadline: number }) =>
    indexes.get(job.project).files.writtenSince(job.time, job.deadline),
  changesSince: async ({ root, mark, deadline }: ChangesQuestion) =>
    indexes.openAt(root)?.files.changesSince(mark, deadline),

  async lookUpPath(question: PathQuestion): Promise<PathAnswer> {
    const answer = await indexes.get(question.project).files.lookUpPath(question);
    return { ...answer, maxRankedBytes: maxBytesOf(question.file, 'ranked') };
  },

  async searchText(request: SearchRequest): Promise<SearchResult> {
    const result = await searchText(indexes.get(request.project), request, textWorkers);
    return handOver(result, result.batches.flatMap(viewsOf));
  },

  findUnseenWrite: (job: {
    project: Project;
    files: { path: string; ctimeMs: number }[];
    time: number;
  }) => indexes.get(job.project).files.findUnseenWrite(job.files, job.time),

  async map(job: MapJob & { maxItems: number }) {
    const map = await indexes.get(job.project).code.map.of(job);
    return map && shortened(map, job.maxItems);
  },
  orient: (project: Project) => indexes.get(project).orientation.brief(project),
  rank: (job: RankJob): Promise<Ranking> =>
    rankCode(job, (project) => indexes.get(project), indexes.model),
  symbols: (job: NavigationJob & { query: SymbolQuery }) => findSymbols(contextOf(job), job.query),
  definitionsInDependencies: (job: NavigationJob & { symbol: string }) =>
    dependencies.findDefinitions(contextOf(job), job.symbol),
  references: (job: NavigationJob & { kind: ReferenceJob['kind']; subject: Subject }) =>
    findReferences(contextOf(job), job.kind, [job.subject]),
  members: (job: NavigationJob & { question: MemberQuestion }) =>
    findMembers(contextOf(job), job.question),
  tests: (job: NavigationJob & { subject: Subject }) =>
    findTests(contextOf(job), {
      subjects: [job.subject],
      hasEnough: (tests) => tests.filter(({ isTest }) => isTest).length >= job.enough,
    }),
  impactOfChange: (job: NavigationJob & { base: string | undefined }) =>
    impactOfChange(contextOf(job), job.base),
  impactOfSymbols: (job: NavigationJob & { symbols: SymbolToFollow[] }) =>
    impactOfSymbols(contextOf(job), job.symbols),
  rename: (job: NavigationJob & { subject: Subject; newName: string }) =>
    findRename(contextOf(job), job.subject, job.newName),
  dependents: (job: NavigationJob & { name: string; isOnePerFile: boolean }) =>
    findDependents(contextOf(job), job.name, job.isOnePerFile),

  /** `cleanCommit` is the commit that the project's files are, if nothing is uncommitted. */
  async tags(
    job: NavigationJob & { query: SymbolQuery; indexes: string[] },
  ): Promise<TagFindings & { cleanCommit?: string }> {
    const { root } = job.project;
    const { filters, deadline } = contextOf(job);
    const findings = await parsers.run('readTags', { ...job, root, filters }, deadline);
    if (!findings.hits.some((hit) => hit.revision)) return findings;
    const checkout = new Checkout(root, deadline);
    const [head, isDirty] = await Promise.all([checkout.head(), checkout.isDirty()]);
    return { ...findings, cleanCommit: isDirty === false ? head : undefined };
  },

  // These need no index. They pass through here to reach threads that are already running,
  // which is far cheaper than starting others and loading their grammars.
  strategyFor: (job: { pattern: Pattern; deadline: number }) =>
    textWorkers.strategyFor(job.pattern, job.deadline),
  readContext: (job: ContextJob) => textWorkers.readContext(job),
  spansOfMatches: (job: SpanJob) =>
    textWorkers.startScanThreads().run('spansOfMatches', job, job.deadline),
  readWholeFile: (job: CodeJob<'readWholeFile'>) => parsers.run('readWholeFile', job, job.deadline),
  readOutline: (job: CodeJob<'readOutline'>) => parsers.run('readOutline', job, job.deadline),
  readChunk: (job: CodeJob<'readChunk'>) =>
    dependencies.readChunk(job, (each) => parsers.run('readChunk', each, job.deadline)),
  readChunkOfText: (job: CodeJob<'readChunkOfText'>) =>
    parsers.run('readChunkOfText', job, job.deadline),
  readContents: (job: CodeJob<'readContents'>) => parsers.run('readContents', job, job.deadline),
};

export type IndexJobs = typeof jobs;
export default serveJobs(jobs);
