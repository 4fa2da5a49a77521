import type { Test } from '../reading/test-file.ts';
import { hashOf } from '../syntax/syntax.ts';
import { type Pairing, pairUp } from './pool.ts';

const prints = new WeakMap<Test, string>();

/** A hash of what a test does, with its tables, whatever it is called and wherever it stands. */
export function printOf(test: Test): string {
  const marks = test.marks.filter(({ effect }) => effect === 'plain' || effect === 'row');
  const print =
    prints.get(test) ?? hashOf(bodyOf(test), ...marks.map(({ key, node }) => key ?? node.form));
  prints.set(test, print);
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
