/** Chooses the files of tests that are likeliest to notice a change. */

import { posix } from 'node:path';
import { languageOf } from '../languages/languages.ts';
import { type FoundReferences, findDependents } from '../navigation/find-references.ts';
import { findTests, type ReachingTest } from '../navigation/find-tests.ts';
import {
  filesMatching,
  isShortOfTime,
  pathsIn,
  type QueryContext,
} from '../navigation/mentions.ts';
import { nearestOf } from '../navigation/nearest-mentions.ts';
import { parseQuery } from '../ranking/query.ts';
import { rank as rankPassages } from '../ranking/rank.ts';
import { roleOfPath } from '../ranking/roles.ts';
import type { Subject } from '../references/referent.ts';
import type { Chunk } from '../symbols/outline.ts';

/** Each step between a test and the change leaves this much of its weight. */
const STEP_WEIGHT = 0.6;
const WEIGHTS = {
  changed: 2,
  calls: 1,
  byName: 0.3,
  namesake: 0.6,
  imports: 0.1,
  mentions: 0.5,
  words: 0.2,
};
const LEAST_FILES_PER_SYMBOL = 2;
/** Of the best test's score. */
const LEAST_LIKENESS = 0.5;
const MAX_FILES_FOLLOWED = 10;
const MAX_IMPORTERS = 12;
const TEST_AFFIX = /^test[-_]|[-_.](?:tests?|spec)$|(?<=[a-z])(?:Tests?|Spec)$/;
const FOLDER_MODULE = /^(?:index|mod|lib|__init__|main)$/;

export type TestReason = 'changed' | 'uses' | 'namesake' | 'imports' | 'mentions' | 'words';

export interface NearTestFile {
  path: string;
  /** The strongest of its reasons. */
  reason: TestReason;
  /** Those of its tests that are known to reach the change, the nearest first. */
  tests: Chunk[];
  /** For `uses`: the symbols on the shortest way, from the test's side. */
  through: string[];
  /** A step on that way is known by its name alone. */
  isGuess?: boolean;
}

export interface TestQuestion {
  /** What was changed or asked about. Each of the first has the subject with its index. */
  places: { path: string; chunk?: Chunk; change?: string; heads?: string; isTest?: boolean }[];
  subjects: Subject[];
  users: FoundReferences | undefined;
  limit: number;
}

interface Evidence {
  path: string;
  /** The file whose change it may notice. */
  source: string;
  reason: TestReason;
  weight: number;
  test?: Chunk;
  through?: string[];
  isGuess?: boolean;
}

export async function findNearestTests(
  context: QueryContext,
  { places, subjects, users, limit }: TestQuestion,
): Promise<{ files: NearTestFile[]; isWhole: boolean }> {
  const wanted = Math.ceil(limit / Math.max(1, subjects.length));
  const hasEnough = (tests: ReachingTest[]): boolean =>
    new Set(tests.filter(({ basis }) => basis !== 'name').map(({ path }) => path)).size >= wanted;
  const reaching = await findTests(context, { subjects, hasEnough, users, isQuick: true });
  const evidence: Evidence[] = [
    ...places
      .filter(({ path, isTest }) => isTest || roleOfPath(path) === 'test')
      .map(({ path, chunk, isTest }) => ({
        path,
        source: path,
        reason: 'changed' as const,
        weight: WEIGHTS.changed,
        test: isTest ? chunk : undefined,
      })),
    ...reaching.hits.map(({ path, chunk, isTest, basis, through, subject }) => ({
      path,
      source: places[subject]?.path ?? '',
      reason: 'uses' as const,
      weight:
        (basis === 'name' && !subjects[subject]?.gone ? WEIGHTS.byName : WEIGHTS.calls) *
        STEP_WEIGHT ** through.length,
      test: isTest ? chunk : undefined,
      through,
      isGuess: basis === 'name',
    })),
  ];

  const sources = [...new Set(places.map(({ path }) => path))];
  const testFiles = testFilesIn(await pathsIn(context, 'project'));
  evidence.push(...namesakesOf(sources, testFiles.byStem));
  // Finding a file's importers costs as much as all the rest, so it is a last resort.
  const isCovered = (source: string): boolean => {
    const own = evidence.filter((each) => each.source === source && each.path !== source);
    return (
      new Set(own.map(({ path }) => path)).size >= (sources.length > 1 ? 1 : LEAST_FILES_PER_SYMBOL)
    );
  };
  const lacking = sources.filter(
    (source) =>
      roleOfPath(source) !== 'test' &&
      (!isCovered(source) ||
        places.some(({ path, chunk, change }) => path === source && change && !chunk)),
  );
  for (const source of lacking.slice(0, MAX_FILES_FOLLOWED))
    if (!isShortOfTime(context)) evidence.push(...(await usersOfFile(context, source)));

  if (
    new Set(evidence.map(({ path }) => path)).size <= 2 * limit ||
    places.some(({ heads }) => heads)
  )
    evidence.push(...(await testsWithWordsOf(context, testFiles.paths, places, limit)));

  const ranked = rank(evidence).slice(0, 3 * limit + 1);
  const unsure = ranked.filter(({ tests }) => tests.length === 0).map(({ path }) => path);
  const { project, parsers, deadline } = context;
  const withTests = await parsers.run('testFilesAmong', { project, paths: unsure }, deadline);
  return {
    files: ranked.filter(({ path, tests }) => tests.length > 0 || withTests.includes(path)),
    isWhole: reaching.isWhole && reaching.filesLeft === 0,
  };
}

interface TestFiles {
  paths: Set<string>;
  /** By the name that is left without `test` or `spec`. */
  byStem: Map<string, string[]>;
}

const knownTestFiles = new WeakMap<Set<string>, TestFiles>();

function testFilesIn(all: Set<string>): TestFiles {
  const known = knownTestFiles.get(all);
  if (known) return known;
  const paths = new Set(
    [...all].filter((path) => languageOf(path)?.tests && roleOfPath(path) === 'test'),
  );
  const byStem = new Map<string, string[]>();
  for (const path of paths) {
    const stem = posix.parse(path).name.replace(TEST_AFFIX, '');
    if (!byStem.get(stem)?.push(path)) byStem.set(stem, [path]);
  }
  knownTestFiles.set(all, { paths, byStem });
  return { paths, byStem };
}

/** Tests named after a file, as `cart.test.ts` and `test_cart.py` are. Of several, the nearest count. */
function namesakesOf(sources: string[], byStem: TestFiles['byStem']): Evidence[] {
  return sources
    .filter((source) => languageOf(source)?.tests)
    .flatMap((source) => {
      const { name, dir } = posix.parse(source);
      const stems = [
        name.replace(/^_+(?=.*[^_]$)/, ''),
        ...(FOLDER_MODULE.test(name) ? [posix.basename(dir)] : []),
      ];
      const folders = new Set(dir.split('/'));
      const nearness = (path: string): number =>
        posix.dirname(path) === dir
          ? Number.POSITIVE_INFINITY
          : posix
              .dirname(path)
              .split('/')
              .filter((folder) => folders.has(folder)).length;
      const found = stems
        .flatMap((stem) => byStem.get(stem) ?? [])
        .filter((path) => languageOf(path)?.tests === languageOf(source)?.tests);
      const best = Math.max(...found.map(nearness));
      const nearest = found.filter((path) => nearness(path) === best);
      // A file may hold its own tests, as in Rust.
      return [...nearest, source].map((path) => ({
        path,
        source,
        reason: 'namesake' as const,
        weight: WEIGHTS.namesake,
      }));
    });
}

/** For a change that no symbol leads from: the tests that import the file, or that name it. */
async function usersOfFile(context: QueryContext, source: string): Promise<Evidence[]> {
  const isCode =
    Boolean(languageOf(source)?.imports) && (await pathsIn(context, 'project')).has(source);
  if (!isCode && roleOfPath(source) === 'docs') return [];
  const nearestTests = (all: string[]): string[] =>
    nearestOf(
      all.filter((path) => roleOfPath(path) === 'test'),
      { path: source },
      MAX_IMPORTERS,
    ).paths;
  const paths = isCode
    ? (
        await findDependents({ ...context, enough: MAX_IMPORTERS }, source, true, nearestTests)
      ).hits.map(({ path }) => path)
    : (
        await filesMatching(context, {
          text: posix.basename(source),
          isRegex: false,
          caseSensitive: true,
        })
      ).paths;
  const reason = isCode ? 'imports' : 'mentions';
  return paths
    .filter((path) => roleOfPath(path) === 'test')
    .map((path) => ({ path, source, reason, weight: WEIGHTS[reason] }));
}

/** No name leads from a test through a framework to the code, but the test often speaks of it. */
async function testsWithWordsOf(
  { index }: QueryContext,
  testPaths: Set<string>,
  places: TestQuestion['places'],
  limit: number,
): Promise<Evidence[]> {
  const inCode = places.filter(
    ({ path, chunk, heads }) => (chunk || heads) && roleOfPath(path) !== 'test',
  );
  const views = index.code.index.views(0, ({ path }) => testPaths.has(path));
  const evidence: Evidence[] = [];
  for (const { path: source, chunk, heads = '' } of inCode.slice(0, MAX_FILES_FOLLOWED)) {
    const query = parseQuery(chunk?.key.replace(/~.*/, '').replaceAll('.', ' ') ?? heads);
    const hits = await rankPassages(views, {
      query,
      vector: undefined,
      signalsUsed: ['passage', 'file', 'name', 'path'],
      limit,
      ignoresRoles: true,
    });
    const best = new Map(
      hits.toReversed().map(({ path, score }) => [path, score / (hits[0]?.score ?? 1)]),
    );
    for (const [path, share] of best)
      if (share >= LEAST_LIKENESS)
        evidence.push({ path, source, reason: 'words', weight: WEIGHTS.words * share });
  }
  return evidence;
}

/** Each changed file's best test comes before any file's second. */
function rank(evidence: Evidence[]): NearTestFile[] {
  evidence.sort((left, right) => right.weight - left.weight);
  const files = new Map<string, NearTestFile>();
  const scores = new Map<string, Map<string, { score: number; count: number }>>();
  for (const { path, source, reason, weight, test, through = [], isGuess } of evidence) {
    const file = files.get(path) ?? { path, reason, tests: [], through, isGuess };
    files.set(path, file);
    if (test && !file.tests.some(({ key }) => key === test.key)) file.tests.push(test);
    const ofSource = scores.get(source) ?? new Map();
    const { score = 0, count = 0 } = ofSource.get(path) ?? {};
    // Each further test of one file adds less.
    const share = reason === 'uses' ? 1 / (count + 1) ** 1.5 : 1;
    scores.set(
      source,
      ofSource.set(path, {
        score: score + weight * share,
        count: count + Number(reason === 'uses'),
      }),
    );
  }
  const turns = [...scores.values()].flatMap((ofSource) =>
    [...ofSource]
      .sort(([, left], [, right]) => right.score - left.score)
      .map(([path, { score }], turn) => ({ path, score, turn })),
  );
  turns.sort((left, right) => left.turn - right.turn || right.score - left.score);
  return [...new Set(turns.map(({ path }) => path))].map((path) => files.get(path) as NearTestFile);
}
