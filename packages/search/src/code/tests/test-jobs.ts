/** The jobs behind `TestSyntax`. They read only the texts that they are given. */
import type { ChangedFile, TestChange, TestComparison, WrittenTest } from '@repohub/core';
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
import { isCollected, type Test, type TestFile } from './reading/test-file.ts';
import { hashOf } from './syntax/syntax.ts';

/** Working code is parsed only if a new line of it has one of these. */
const ENDS_OR_SKIPS =
  /exit|quit\(|halt\(|skip|xfail|abort|assum|-test\.|macro_rules|expect\.|(?:assert|global)\S* = /i;
const MAX_HARMLESS_ERROR = 200;

export async function listTests(files: { path: string; text: string }[]): Promise<WrittenTest[]> {
  const lists: WrittenTest[][] = [];
  for (const { path, text } of files) {
    const file = mayHoldTests(path, text) ? await parseFile(path, text) : undefined;
    if (file) lists.push(written(readTests(file).tests));
  }
  return lists.flat();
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

    const pair = await parsePair(file);
    const hasPlainPrograms = languageOf(path)?.tests?.hasPlainPrograms;
    if (!pair || (hasPlainPrograms && setUp.has(path))) {
      if (matters) unparsed.push(path);
    } else if (setUp.has(path)) {
      compareSetUpFile(path, pair.old, pair.now, findings);
    } else {
      const sides = [pair.old, pair.now].flatMap((side) => side ?? []);
      if (holdsTests) sides.forEach(readTests);
      if (holdsTests && hasPlainPrograms && sides[0]?.tests.length === 0) {
        unparsed.push(path);
        continue;
      }
      if (pair.now) compareSabotage(pair.old, pair.now, findings);
      if (pair.now && isTestSide(path)) compareSwaps(pair.old, pair.now, findings);
      if (doctests) for (const side of sides) readDoctests(side, doctests);
      if (holdsTests || doctests) pairs.push(pair);
    }
  }
  const texts = change.files.flatMap(({ after }) => after ?? []);
  const comparison = new FileComparison(pairs, texts, findings);
  const added = written(comparison.run());
  return { findings: findings.list(), added, moved: written(comparison.moved), unparsed };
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

/** Undefined if the syntax of a side cannot be trusted. */
async function parsePair({ path, before, after }: ChangedFile): Promise<FilePair | undefined> {
  const old = before === undefined ? undefined : await parseFile(path, before);
  const now = after === undefined ? undefined : await parseFile(path, after);
  if ((before !== undefined && !old) || (after !== undefined && !now)) return undefined;

  // A grammar lags behind its language. A small spot that it cannot read on either side hides nothing.
  const errors = [old, now].flatMap((file) => file?.errors ?? []);
  const spotsOf = (file: TestFile): string =>
    file.errors.map(({ line, source }) => source.lines(line).trim()).join('\n');
  const isSmall = errors.every(({ start, end }) => end - start <= MAX_HARMLESS_ERROR);
  return isSmall && (!old || !now || spotsOf(old) === spotsOf(now))
    ? { path, old, now }
    : undefined;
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
      steps: body?.children.map(({ form }) => hashOf(form)) ?? [],
    }));
}

function isFound({ path, rules }: TestFile): boolean {
  return rules.conventions.length === 0 || rules.conventions.some((rule) => rule.test(path));
}
