/** Compares one test of the base with what it has become. */
import { isCollected, marksOn, type Test } from '../reading/test-file.ts';
import type { Mark } from '../reading/test-rules.ts';
import { namesIn, namesInPattern } from '../syntax/names.ts';
import { weakeningOf } from './added-statements.ts';
import { altered, type Difference, outlineOf } from './differences.ts';
import { pairUp } from './pool.ts';

/** Folders that runners leave out, or whose name says that they should. */
const PARKED =
  /(?:^|\/)(?:\.[^/]+|_*(?:node_modules|testdata|fixtures?|build|dist|venv|vendor|disabled?|skip(?:ped)?|ignored?|archived?|old|attic|backup|bak|quarantined?|broken|wip|todo|pending|manual)_*)\//i;
const EXPECTS_FAILURE = /should_panic|expected\s*=|ExpectedException|raises/;

export function keyOf({ key, node }: Mark): string {
  return key ?? node.form;
}

function wordsOf({ words, node }: Mark): string {
  return words ?? node.quote;
}

/** Why a test that ran may no longer run. */
export function silencingOf(old: Test, now: Test): Difference | undefined {
  if (!isCollected(old)) return undefined;
  const [from, to] = [old.scope.file, now.scope.file];
  const isHidden =
    from.rules.conventions.some((rule) => rule.test(from.path) && !rule.test(to.path)) ||
    (PARKED.test(to.path) && !PARKED.test(from.path));
  if (isHidden)
    return {
      code: 'tests_removed',
      why: `moved to ${to.path}, where a runner may not look`,
      at: now.node,
    };

  const known = new Set(marksOn(old).map(keyOf));
  const fresh = marksOn(now).filter((mark) => !known.has(keyOf(mark)));
  const off = fresh.find(({ effect }) => effect === 'never' || effect === 'gate');
  if (off) {
    const lead = off.effect === 'never' ? 'no longer collected' : 'now built only with';
    return { code: 'tests_removed', why: `${lead}: ${wordsOf(off)}`, at: off.node };
  }
  const skip = known.has('always') ? undefined : fresh.find(({ effect }) => effect === 'skip');
  return skip && { code: 'tests_skipped', why: `now under: ${wordsOf(skip)}`, at: skip.node };
}

/** How a test does or expects something else. */
export function changeOf(old: Test, now: Test): Difference | undefined {
  return changeOfMarks(old, now) ?? changeOfParameters(old, now) ?? changeOfBody(old, now);
}

function changeOfMarks(old: Test, now: Test): Difference | undefined {
  const bearing = (test: Test): Mark[] =>
    (test.parent ? test.marks : marksOn(test)).filter(
      ({ effect }) => effect === 'plain' || effect === 'row',
    );
  const { pairs, gone, come } = pairUp(bearing(old), bearing(now), [
    keyOf,
    ({ key, node }) => (key ? '' : outlineOf(node)),
  ]);
  for (const [before, after] of pairs) {
    const found = before.key ? undefined : weakeningOf(before.node, after.node, now.scope.file);
    if (found) return found;
  }
  const [lost] = gone;
  if (lost) {
    const alike = come.filter(({ effect }) => effect === lost.effect);
    if (lost.effect === 'row' && alike.length < gone.length)
      return { code: 'tests_removed', why: `lost the row: ${wordsOf(lost)}`, at: now.node };
    if (alike[0]) return altered(lost.node, alike[0].node);
    return { code: 'tests_changed', why: `lost: ${wordsOf(lost)}`, at: now.node };
  }
  const gained = come.find(({ effect }) => effect === 'plain');
  return gained && { code: 'tests_changed', why: `added: ${wordsOf(gained)}`, at: gained.node };
}

/** A new parameter may serve a new assertion. One that nothing reads is there for its side effects. */
function changeOfParameters(old: Test, now: Test): Difference | undefined {
  const [before, after] = [old.parameters ?? [], now.parameters ?? []];
  const { rebindsNames } = now.scope.file.rules;
  const { gone, come } = pairUp(before, after, [({ form }) => form]);
  const shifted = before.find((each, at) => after[at] && after[at].form !== each.form);
  if (!rebindsNames)
    return shifted && altered(shifted.parent ?? shifted, after[0]?.parent ?? now.node);
  if (gone[0])
    return { code: 'tests_changed', why: `lost the parameter ${gone[0].quote}`, at: now.node };
  if (come.length === 0) return undefined;

  const [readBefore, readNow] = [old, now].map(({ body }) => new Set(body ? namesIn(body) : []));
  const odd = come.find((each) =>
    namesInPattern(each).some((name) => readBefore?.has(name) || !readNow?.has(name)),
  );
  return odd && { code: 'tests_changed', why: `added the parameter ${odd.quote}`, at: odd };
}

function changeOfBody(old: Test, now: Test): Difference | undefined {
  if (!old.body) return undefined;
  if (!now.body) return { code: 'tests_changed', why: 'lost its body', at: now.node };
  const expectsFailure = now.marks.some(
    ({ node, key }) =>
      !key &&
      EXPECTS_FAILURE.test(node.quote.split('(').slice(0, 2).join('(')) &&
      !/parametrize/.test(node.quote),
  );
  return weakeningOf(old.body, now.body, { rules: now.scope.file.rules, expectsFailure });
}
