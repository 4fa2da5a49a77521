/** Answers a question in words from the code indexes of one or more projects. */
import { messageOf, type Project, untilDeadline } from '@repohub/core';
import type { FileEntry } from '../../files/entries.ts';
import { DEFAULT_FILTERS, type Filters, filtersFor } from '../../files/filters.ts';
import type { ProjectFiles } from '../../files/project-files.ts';
import type { TextIndex } from '../../text/index/text-index.ts';
import type { Tally } from '../../text/scan/traits.ts';
import type { EmbeddingModel, ModelStatus } from '../embeddings/embedding-model.ts';
import { extensionOf } from '../languages/languages.ts';
import { parseQuery, type Query, queryLike } from '../ranking/query.ts';
import { type Hit, rank } from '../ranking/rank.ts';
import type { SegmentView } from '../ranking/segment.ts';
import type { Vectors } from '../ranking/vectors.ts';
import { type Signal, WEIGHTS } from '../ranking/weights.ts';
import type { CodeIndexer } from './code-indexer.ts';
import { likeliestFiles } from './likely-files.ts';

/** The share of a call's time that it may spend waiting for files to be parsed. */
const PATIENCE = 0.7;
/** Choosing which files to parse stops being thorough after this share of that. */
const CHOOSING_SHARE = 0.35;
const MAX_EMBEDDING_MS = 2000;
/** Until this share of files has vectors, none are used: those would crowd out the rest. */
const MIN_EMBEDDED_SHARE = 0.9;
const NAMED_FILES = 5;
const RIVALS = { hits: 40, files: 5 };

const ALL_SIGNALS = Object.keys(WEIGHTS.signals) as Signal[];
const VECTOR_SIGNALS: Signal[] = ['passageVector', 'fileVector'];
const LIKENESS_SIGNALS: Signal[] = ['passage', 'passageVector'];

export type RankMode = 'hybrid' | 'lexical' | 'semantic';

export interface RankScope {
  project: Project;
  /** Undefined for all of the project. */
  filters?: Filters;
  extensions?: string[];
}

export interface RankJob {
  scopes: RankScope[];
  text: string;
  /** The text is code, and the caller wants similar code. */
  isLikeness: boolean;
  mode: RankMode;
  limit: number;
  deadline: number;
}

/** What ranking did not see of one scope. */
export interface RankGaps {
  project: Project;
  isListed: boolean;
  lagging: Tally;
  /** The files that were parsed were chosen for this question. */
  isChosen: boolean;
  /** Not even the likeliest files were parsed in time. */
  isCutShort: boolean;
  /** The files that the text index had not read, and so could not choose. */
  unreadCount: number;
  /** Too large, unreadable, or in a folder that is not ranked. */
  unranked: Tally;
  problem: string | undefined;
}

export type RankedHit = Hit & { project: Project };

export interface Ranking {
  hits: RankedHit[];
  /** The mode that was used, which is `lexical` if there were no vectors. */
  mode: RankMode;
  /** For a long question: the score of its fifth file, as a share of its first's. */
  rivalShare: number | undefined;
  /** How many files were ranked. */
  fileCount: number;
  /** The question is a name, and nothing in view defines it. */
  isUndefinedName: boolean;
  gaps: RankGaps[];
  model: ModelStatus;
  filesWithoutVectors: number;
  /** Why a model that is ready gave no vector for the question. */
  questionProblem: string | undefined;
}

interface Indexes {
  code: CodeIndexer;
  text: TextIndex;
}

export async function rankCode(
  job: RankJob,
  indexesOf: (project: Project) => Indexes,
  model: EmbeddingModel,
): Promise<Ranking> {
  const { text, isLikeness, limit } = job;
  const patience = Date.now() + (job.deadline - Date.now()) * PATIENCE;
  const query = isLikeness ? queryLike(text) : parseQuery(text);
  const seen = await Promise.all(
    job.scopes.map((scope, origin) =>
      viewsOf(indexesOf(scope.project), { scope, query, origin, deadline: patience }),
    ),
  );
  const views = seen.flatMap((each) => each.views);

  const { files, filesWithoutVectors } = countVectors(views);
  const usesVectors =
    job.mode !== 'lexical' && filesWithoutVectors <= files * (1 - MIN_EMBEDDED_SHARE);
  const { vector, questionProblem } = usesVectors ? await embedQuestion(model, job) : {};
  const mode = vector ? job.mode : 'lexical';
  const wanted = isLikeness ? LIKENESS_SIGNALS : ALL_SIGNALS;
  const signalsUsed = mode === 'semantic' ? VECTOR_SIGNALS : wanted;
  const { shares } = seen.find((each) => each.gaps.isChosen) ?? {};
  for (const term of query.terms) term.share = shares?.get(term.word);
  const wantedCount = query.isLong ? Math.max(limit, RIVALS.hits) : limit;
  const all = await rank(views, {
    query,
    vector,
    signalsUsed,
    limit: wantedCount,
    ignoresRoles: isLikeness,
  });
  const hits = all.slice(0, limit);
  return {
    hits: hits.map((hit) => ({ ...hit, project: (job.scopes[hit.origin] as RankScope).project })),
    mode,
    rivalShare: query.isLong ? rivalShareOf(all) : undefined,
    fileCount: files,
    isUndefinedName: query.isName && !hits.some((hit) => hit.definesName),
    gaps: seen.map((each) => each.gaps),
    model: model.status(),
    filesWithoutVectors,
    questionProblem,
  };
}

function rivalShareOf(hits: Hit[]): number {
  const firsts = hits.filter(
    (hit, at) =>
      hits.findIndex(({ path, origin }) => path === hit.path && origin === hit.origin) === at,
  );
  return (firsts[RIVALS.files - 1]?.score ?? 0) / (firsts[0]?.score ?? 1);
}

async function viewsOf(
  { code, text }: Indexes,
  {
    scope,
    query,
    origin,
    deadline,
  }: { scope: RankScope; query: Query; origin: number; deadline: number },
): Promise<{ views: SegmentView[]; gaps: RankGaps; shares?: Map<string, number> }> {
  const given = scope.filters ?? (scope.project.offLimits && DEFAULT_FILTERS);
  const filters = given && filtersFor(scope.project, given, 'filter_path');
  const chosen = filters && (await filesIn(code.files, filters, scope.extensions, deadline));
  const isWanted = chosen && ((file: FileEntry): boolean => chosen.has(file));
  let shares: Map<string, number> | undefined;
  const choose = async (among: FileEntry[]): Promise<FileEntry[]> => {
    const likely = await likeliestFiles({
      project: scope.project,
      text,
      parsers: code.resources.prompt,
      query,
      among,
      deadline: Date.now() + (deadline - Date.now()) * CHOOSING_SHARE,
    });
    shares = likely.shares;
    return likely.files;
  };
  const lag =
    filters && !chosen
      ? undefined
      : await code.catchUp({ deadline, isWanted: isWanted ?? (() => true), choose });
  const lagging = lag?.files;
  const isOutside = (file: FileEntry): boolean =>
    !code.index.isIndexed(file) && !code.index.pending.has(file);
  const gaps: RankGaps = {
    project: scope.project,
    isListed: lagging !== undefined,
    lagging: someOf(lagging ?? []),
    isChosen: shares !== undefined && Boolean(lagging?.length),
    isCutShort: lag?.isCutShort ?? false,
    unreadCount: text.pending.size,
    unranked: someOf(chosen && lagging ? [...chosen].filter(isOutside) : [...code.index.unranked]),
    problem: code.problem,
  };
  return { views: lagging ? code.index.views(origin, isWanted) : [], gaps, shares };
}

function filesIn(
  projectFiles: ProjectFiles,
  filters: Filters,
  extensions: string[] | undefined,
  deadline: number,
): Promise<Set<FileEntry> | undefined> {
  return projectFiles.withSelection(filters, deadline, ({ files, timedOut }) => {
    if (timedOut) return undefined;
    return new Set(
      extensions ? files.filter(({ name }) => extensions.includes(extensionOf(name))) : files,
    );
  });
}

function someOf(files: FileEntry[]): Tally {
  return { count: files.length, examples: files.slice(0, NAMED_FILES).map((file) => file.path) };
}

function countVectors(views: SegmentView[]): { files: number; filesWithoutVectors: number } {
  const counts = { files: 0, filesWithoutVectors: 0 };
  for (const { segment, isVisible } of views) {
    let visible = 0;
    for (let slot = 0; slot < isVisible.length; slot++) visible += isVisible[slot] as number;
    counts.files += visible;
    if (!segment.vectors) counts.filesWithoutVectors += visible;
  }
  return counts;
}

async function embedQuestion(
  model: EmbeddingModel,
  { text, deadline }: RankJob,
): Promise<{ vector?: Vectors; questionProblem?: string }> {
  try {
    if (!model.ready) await untilDeadline(model.whenLocallyLoaded(), deadline);
    const timeLimitMs = Math.max(1, Math.min(MAX_EMBEDDING_MS, deadline - Date.now()));
    return { vector: await model.embed(text, timeLimitMs) };
  } catch (error) {
    return { questionProblem: messageOf(error) };
  }
}
