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
import { roleOfPath } from '../ranking/roles.ts';
import type { Subject } from '../references/referent.ts';
import type { Chunk } from '../symbols/outline.ts';

/** Each step between a test and the change leaves this much of its weight. */
const STEP_WEIGHT = 0.6;
const WEIGHTS = { changed: 2, calls: 1, byName: 0.3, namesake: 0.6, imports: 0.1, mentions: 0.5 };
const LEAST_FILES_PER_SYMBOL = 2;
const MAX_FILES_FOLLOWED = 10;
const MAX_IMPORTERS = 12;
const TEST_AFFIX = /^test[-_]|[-_.](?:tests?|spec)$|(?<=[a-z])(?:Tests?|Spec)$/;
const FOLDER_MODULE = /^(?:index|mod|lib|__init__|main)$/;

export type TestReason = 'changed' | 'uses' | 'namesake' | 'imports' | 'mentions';

export interface NearTestFile {
  path: string;
  /** The strongest of its reasons. */
  reason: TestReason;
  /** Those of its tests that are known to reach the change, the nearest first. */
  tests: Chunk[];
  /** For `uses`: the symbols on the shortest way, from the test's side. */
  through: string[];
}

export interface TestQuestion {
  /** What was changed or asked about. Each of the first has the subject with its index. */
  places: { path: string; chunk?: Chunk; change?: string; isTest?: boolean }[];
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
      weight: (basis === 'name' ? WEIGHTS.byName : WEIGHTS.calls) * STEP_WEIGHT ** through.length,
      test: isTest ? chunk : undefined,
      through,
    })),
  ];

  const sources = [...new Set(places.map(({ path }) => path))];
  evidence.push(...namesakesOf(sources, await pathsIn(context, 'project')));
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

  const ranked = rank(evidence).slice(0, 3 * limit + 1);
  const unsure = ranked.filter(({ tests }) => tests.length === 0).map(({ path }) => path);
  const { project, parsers, deadline } = context;
  const withTests = await parsers.run('testFilesAmong', { project, paths: unsure }, deadline);
  return {
    files: ranked.filter(({ path, tests }) => tests.length > 0 || withTests.includes(path)),
    isWhole: reaching.isWhole && reaching.filesLeft === 0,
  };
}

const testsByStem = new WeakMap<Set<string>, Map<string, string[]>>();

/** Tests named after a file, as `cart.test.ts` and `test_cart.py` are. Of several, the nearest count. */
function namesakesOf(sources: string[], paths: Set<string>): Evidence[] {
  const byStem = testsByStem.get(paths) ?? new Map<string, string[]>();
  for (const path of testsByStem.has(paths) ? [] : paths) {
    const stem = posix.parse(path).name.replace(TEST_AFFIX, '');
    if (roleOfPath(path) === 'test' && !byStem.get(stem)?.push(path)) byStem.set(stem, [path]);
  }
  testsByStem.set(paths, byStem);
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

/** Each changed file's best test comes before any file's second. */
function rank(evidence: Evidence[]): NearTestFile[] {
  evidence.sort((left, right) => right.weight - left.weight);
  const files = new Map<string, NearTestFile>();
  const scores = new Map<string, Map<string, { score: number; count: number }>>();
  for (const { path, source, reason, weight, test, through = [] } of evidence) {
    const file = files.get(path) ?? { path, reason, tests: [], through };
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
