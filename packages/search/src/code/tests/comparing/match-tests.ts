import { chainOf, type Scope, type Test, type TestFile } from '../reading/test-file.ts';
import { hashOf } from '../syntax/syntax.ts';
import { outlineOf } from './differences.ts';
import { type Pairing, pairUp } from './pool.ts';

const prints = new WeakMap<Test, string>();
const supportPrints = new WeakMap<Scope, string>();
const ranks = new WeakMap<TestFile, Map<Test, number>>();

/** A hash of what a test does, with its tables, whatever it is called and wherever it stands. */
export function printOf(test: Test): string {
  const marks = test.marks.filter(({ effect }) => effect === 'plain' || effect === 'row');
  const print =
    prints.get(test) ?? hashOf(bodyOf(test), ...marks.map(({ key, node }) => key ?? node.form));
  prints.set(test, print);
  return print;
}

/** Which of its file's tests of that name it is, as in groups whose titles are computed. Undefined for the only one. */
export function rankAmongNamesakes(test: Test): number | undefined {
  const { file } = test.scope;
  const known = ranks.get(file) ?? ranksIn(file);
  ranks.set(file, known);
  return known.get(test);
}

function ranksIn({ tests }: TestFile): Map<Test, number> {
  const byName = new Map<string, Test[]>();
  for (const test of tests) if (!byName.get(test.name)?.push(test)) byName.set(test.name, [test]);
  const namesakes = [...byName.values()].filter(({ length }) => length > 1);
  return new Map(namesakes.flatMap((each) => each.map((test, rank) => [test, rank] as const)));
}

/** Tests with one name and one body differ by the calls that declare them, or by their groups' hooks. */
function surroundingsOf({ carriers, scope }: Test): string {
  const groups = chainOf(scope).filter(({ outer }) => outer);
  return hashOf(...carriers.map(outlineOf), ...groups.map(supportPrintOf));
}

function supportPrintOf(scope: Scope): string {
  const print = supportPrints.get(scope) ?? hashOf(...scope.supports.map(({ node }) => node.form));
  supportPrints.set(scope, print);
  return print;
}

function bodyOf({ body, isLink, title }: Test): string {
  return body && !isLink ? body.form : title;
}

function pathOf(test: Test): string {
  return test.scope.file.path;
}

/** A test that was renamed and has gained an assertion still starts as it did. */
function openingOf(test: Test, length: number): string {
  const opening = test.body?.children.slice(0, length) ?? [];
  return opening.length === length ? hashOf(pathOf(test), ...opening.map(({ form }) => form)) : '';
}

/** Finds each test of the base among today's, by the surest likeness first. */
export function matchTests(old: Test[], now: Test[]): Pairing<Test> & { guesses: Set<Test> } {
  const sure = pairUp(old, now, [
    (test) => `${pathOf(test)}\0${test.name}\0${printOf(test)}\0${surroundingsOf(test)}`,
    (test) => `${pathOf(test)}\0${test.name}\0${printOf(test)}`,
    (test) => `${pathOf(test)}\0${test.title}\0${printOf(test)}`,
    (test) => `${pathOf(test)}\0${printOf(test)}`,
    (test) => `${pathOf(test)}\0${test.name}`,
    (test) => `${test.name}\0${printOf(test)}`,
    printOf,
    bodyOf,
    (test) => `${pathOf(test)}\0${test.title}`,
    (test) => test.name,
  ]);
  const likely = pairUp(sure.gone, sure.come, [
    (test) => test.title,
    ...[8, 5, 3, 2, 1].map((length) => (test: Test) => openingOf(test, length)),
  ]);
  const pairs = new Map([...sure.pairs, ...likely.pairs]);
  return { ...likely, pairs, guesses: new Set(likely.pairs.keys()) };
}
