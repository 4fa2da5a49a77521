/** The jobs behind `TestSyntax`. They read only the texts that they are given. */

import { posix } from 'node:path';
import type { ChangedFile, TestChange, TestComparison, WrittenTest } from '@repohub/core';
import { isTestPath } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { languageOf } from '../languages/languages.ts';
import { FileComparison, type FilePair } from './comparing/compare-files.ts';
import { compareSabotage, compareSetUpFile } from './comparing/compare-set-up.ts';
import { compareSwaps } from './comparing/compare-swaps.ts';
import { Findings } from './comparing/findings.ts';
import type { DoctestRules } from './reading/doctests.ts';
import {
  isTestSide,
  mayHoldTests,
  parseFile,
  readDoctests,
  readTests,
} from './reading/read-tests.ts';
import { chainOf, isCollected, type Test, type TestFile } from './reading/test-file.ts';
import { asserts } from './syntax/effects.ts';
import { JUMPS } from './syntax/node-types.ts';
import type { Syntax } from './syntax/syntax.ts';
import { hashOf } from './syntax/syntax.ts';

/** Working code is parsed only if a new line of it has one of these. */
const ENDS_OR_SKIPS =
  /exit|quit\(|halt\(|skip|xfail|abort|assum|-test\.|macro_rules|expect\.|(?:assert|global)\S* = /i;
const MAX_HARMLESS_ERROR = 200;
const RUNNER_HOOK = /\bdef pytest_|\bautouse\b|\bTestMain\b/;
/** Each hook is compared once for every group that it serves. */
const MAX_HOOK_USES = 50_000;
/** A file's syntax takes some fifty times the memory of its text. */
const REMEMBERED_TEXT_LENGTH = 512 * 1024;
const NOT_RUN = /\.min\.\w+$|(?:^|\/)_*(?:fixtures?|vendor)_*\//;

const recentFiles = new LRUCache<string, TestFile>({ maxSize: REMEMBERED_TEXT_LENGTH });
/** The hashes of edits that are known to change only layout or comments. */
const harmlessEdits = new LRUCache<string, true>({ max: 10_000 });

export async function listTests(files: { path: string; text: string }[]): Promise<WrittenTest[]> {
  const lists: WrittenTest[][] = [];
  for (const { path, text } of files) {
    const file = mayHoldTests(path, text) ? await parseFile(path, text) : undefined;
    if (file) lists.push(written(readTests(file).tests.map(asReported)));
  }
  return lists.flat();
}

/** A title that is computed, as in `t.Run(name, …)`, can be anything within its group. */
function asReported(test: Test): Test {
  const firstArgument = test.node.text.replace(/^[^(]*\(\s*/, '');
  if (firstArgument === test.node.text || !firstArgument.startsWith(test.title)) return test;
  return { ...test, title: `${test.name.split(' > ').at(-2) ?? ''}%s` };
}

export async function compareTests(change: TestChange): Promise<TestComparison> {
  const setUp = new Set(change.setUp);
  const findings = new Findings();
  const pairs: FilePair[] = [];
  const unparsed: string[] = [];
  for (const file of change.files) {
    const { path, before, after } = file;
    if (before === after) continue;
    const holdsTests = mayHoldTests(path, before) || mayHoldTests(path, after);
    const doctests = doctestRulesFor(file, change.runsDoctests);
    const matters = holdsTests || setUp.has(path);
    if (!matters && !doctests && !mayEndTests(file)) continue;

    const isSetUp = setUp.has(path);
    const edit = hashOf(path, before ?? '\0', after ?? '\0', `${isSetUp} ${Boolean(doctests)}`);
    if (harmlessEdits.get(edit)) continue;
    const pair = await readPair(file, holdsTests && !isSetUp);
    if (!pair && holdsTests && !isSetUp) reportOverLimit(file, findings);
    if (!pair || !isTrusted(pair) || (matters && isPlainProgram(pair))) {
      if (matters) unparsed.push(path);
    } else if (isSetUp) {
      compareSetUpFile(path, pair.old, pair.now, findings);
    } else {
      const countBefore = findings.count;
      if (pair.now) compareSabotage(pair.old, pair.now, findings);
      if (isOnlyNamedTest(pair)) continue;
      if (pair.now && isTestSide(path)) compareSwaps(pair.old, pair.now, findings);
      if (doctests) for (const side of sidesOf(pair)) readDoctests(side, doctests);
      if (findings.count === countBefore && isHarmless(pair)) harmlessEdits.set(edit, true);
      else if (holdsTests || doctests) pairs.push(pair);
    }
  }
  const texts = change.files.flatMap(({ after }) => after ?? []);
  const comparison = new FileComparison(pairs, texts, findings);
  const added = written(comparison.run());
  return { findings: findings.list(), added, moved: written(comparison.moved), unparsed };
}

/** Such a file counts as unchanged. Some comments do matter, as one that excludes a file from its build does. */
function isHarmless(pair: FilePair): boolean {
  const formOf = ({ root, tests }: TestFile): string =>
    hashOf(root.form, ...tests.map(({ node }) => node.form));
  if (!pair.old || !pair.now || formOf(pair.old) !== formOf(pair.now)) return false;
  const findings = new Findings();
  const alone = new FileComparison([pair], [], findings);
  return alone.run().length + alone.moved.length + findings.count === 0;
}

/** A library may offer its users a module named `test`. That holds no test, and checks nothing as it loads. */
function isOnlyNamedTest(pair: FilePair): boolean {
  const { dir, name } = posix.parse(pair.path);
  const checksNothing = ({ tests, scopes: [top] }: TestFile): boolean =>
    tests.length === 0 &&
    !top?.supports.some(({ role, node }) => role === 'loose' && asserts(node));
  return (
    name === 'test' && dir !== '' && !isTestPath(`${dir}/`) && sidesOf(pair).every(checksNothing)
  );
}

/** Undefined unless the file may have doctests that run. */
function doctestRulesFor(
  { path, before = '', after = '' }: ChangedFile,
  isAsked = false,
): DoctestRules | undefined {
  const rules = languageOf(path)?.doctests;
  if (!rules?.signs.test(before) && !rules?.signs.test(after)) return undefined;
  return isAsked || (rules.askedForBy?.test(before + after) ?? true) ? rules : undefined;
}

function mayEndTests({ path, before = '', after = '' }: ChangedFile): boolean {
  if (!languageOf(path)?.tests || !ENDS_OR_SKIPS.test(after)) return false;
  const linesOf = (text: string): string =>
    text
      .split('\n')
      .filter((line) => ENDS_OR_SKIPS.test(line))
      .join('\n');
  return linesOf(before) !== linesOf(after);
}

/** Undefined if a side has no parser, or is past a limit. */
async function readPair(
  { path, before, after }: ChangedFile,
  withTests: boolean,
): Promise<FilePair | undefined> {
  const sides: (TestFile | undefined)[] = [];
  for (const text of [before, after]) {
    const file = text === undefined ? undefined : await readSide(path, text, withTests);
    if (text !== undefined && !file) return undefined;
    sides.push(file);
  }
  return { path, old: sides[0], now: sides[1] };
}

function hasTooManyHooks({ scopes }: TestFile): boolean {
  const hookCounts = new Map(
    scopes.map((scope) => [scope, scope.supports.filter(({ names }) => names.length === 0).length]),
  );
  const uses = scopes
    .flatMap(chainOf)
    .reduce((sum, scope) => sum + (hookCounts.get(scope) ?? 0), 0);
  return uses > MAX_HOOK_USES;
}

function sidesOf({ old, now }: FilePair): TestFile[] {
  return [old, now].flatMap((side) => side ?? []);
}

/** A grammar lags behind its language. A small spot that it cannot read on either side hides nothing. */
function isTrusted(pair: FilePair): boolean {
  const sides = sidesOf(pair);
  const spotsOf = ({ errors }: TestFile): string =>
    errors.map(({ line, source }) => source.lines(line).trim()).join('\n');
  const isSmall = ({ errors }: TestFile): boolean =>
    errors.every(({ text }) => text.length <= MAX_HARMLESS_ERROR && !RUNNER_HOOK.test(text));
  return sides.every(isSmall) && new Set(sides.map(spotsOf)).size === 1;
}

function isPlainProgram(pair: FilePair): boolean {
  const [first] = sidesOf(pair);
  return first?.rules.hasPlainPrograms === true && first.tests.length === 0;
}

/** A comparison of text misses an added skip, so a file's size must not be a way to hide one. */
function reportOverLimit({ path, before, after }: ChangedFile, findings: Findings): void {
  if (after === undefined || !languageOf(path)?.tests || NOT_RUN.test(path)) return;
  // What is binary or a link has no text, and any change to it is doubted already.
  if (after.includes('\0') || before?.includes('\0')) return;
  const code = before === undefined ? 'check_changed' : 'tests_changed';
  const why = 'it is too large or too deeply nested for its tests to be compared';
  findings.add({ code, why, at: undefined }, { file: path, content: [after] });
}

function written(tests: Test[]): WrittenTest[] {
  return tests
    .filter(
      (test) => !test.isLink && !test.isUnreported && isCollected(test) && isFound(test.scope.file),
    )
    .map(({ scope, name, title, node, body }) => ({
      file: scope.file.path,
      name,
      title,
      line: (node.child('name') ?? node).line,
      steps: hashesOf(body?.children),
      assertions: hashesOf(body?.children.filter(onlyChecks)),
    }));
}

function hashesOf(statements: Syntax[] = []): string[] {
  return statements.map(({ form }) => hashOf(form));
}

function onlyChecks(statement: Syntax): boolean {
  return asserts(statement) && !statement.all().some(({ type }) => JUMPS.has(type));
}

function isFound({ path, rules }: TestFile): boolean {
  return rules.conventions.length === 0 || rules.conventions.some((rule) => rule.test(path));
}

/** A plan's change is compared again after each edit, when most of its files are as they were. */
async function readSide(
  path: string,
  text: string,
  withTests: boolean,
): Promise<TestFile | undefined> {
  const key = hashOf(path, text, String(withTests));
  const known = recentFiles.get(key);
  if (known) return known;
  const file = await parseFile(path, text);
  if (!file || (withTests && hasTooManyHooks(readTests(file)))) return undefined;
  // Reading doctests adds them to the file.
  if (!languageOf(path)?.doctests?.signs.test(text))
    recentFiles.set(key, file, { size: text.length + 1024 });
  return file;
}
