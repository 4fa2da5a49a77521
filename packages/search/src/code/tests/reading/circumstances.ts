/** Marks that follow from where a test stands, and not from what is written on it. */
import { runBy } from '../syntax/effects.ts';
import { changedBy, declaredAfter, declaredBy } from '../syntax/names.ts';
import { CONDITIONS, isFunction, JUMPS, LOOPS } from '../syntax/node-types.ts';
import type { Syntax } from '../syntax/syntax.ts';
import { marksOn, type TestFile } from './test-file.ts';
import { type Mark, neverCollected } from './test-rules.ts';

const NEVER_TRUE = /^(?:false|False|0|None|nil|null|undefined|(?:typing\.)?TYPE_CHECKING)$/;
const MAX_WORDS = 60;

/** The marks that the code around a test puts on it. `isMentioned` tells whether a function is used. */
export function marksAround(
  node: Syntax,
  limit: Syntax,
  isMentioned: (name: string) => boolean,
): Mark[] {
  let inner = node;
  return node.ancestors(limit).flatMap((outer): Mark[] => {
    const branch = inner.field ?? '';
    inner = outer;
    if (isFunction(outer)) return isUsed(outer, isMentioned) ? [] : [inUnusedFunction(outer)];
    const words = (outer.text.split('\n', 1)[0] as string)
      .slice(0, MAX_WORDS)
      .replace(/ ?[{:]$/, '');
    if (LOOPS.has(outer.type) && !/^while/.test(outer.type)) {
      const isEmpty = /\b(?:of|in) (?:\[\]|\(\))/.test(words);
      return isEmpty ? [neverCollected(outer, `it is under ${words}`)] : [];
    }
    const isShortCircuit = branch === 'right' && (outer.hasToken('&&') || outer.hasToken('||'));
    if (/^(?:catch|except)_clause$/.test(outer.type))
      return [{ effect: 'skip', node: outer, key: outer.type, words }];
    if (!CONDITIONS.has(outer.type) && !LOOPS.has(outer.type) && !isShortCircuit) return [];
    const condition = outer.child('condition') ?? (outer.parts[0] as Syntax);
    if (branch !== 'alternative' && NEVER_TRUE.test(condition.text))
      return [neverCollected(condition, `it is under ${words}`)];
    return [{ effect: 'skip', node: condition, key: branch + condition.form, words }];
  });
}

function isUsed(definition: Syntax, isMentioned: (name: string) => boolean): boolean {
  const { parent } = definition;
  const holder = parent?.type === 'variable_declarator' ? parent : definition;
  const [name] = declaredBy(holder);
  // A function that stands alone as a statement is never called.
  if (name === undefined) return !/^(?:program|block|statement_block)$/.test(parent?.type ?? '');
  return isMentioned(name) || holder.ancestors().some(({ type }) => type === 'export_statement');
}

function inUnusedFunction(definition: Syntax): Mark {
  return neverCollected(definition, 'it is in a function that nothing calls');
}

/** The mark that a statement of a group puts on the tests after it, if it may return early. */
export function earlyReturnBy(statement: Syntax): Mark[] {
  const returns = runBy(statement).some(({ type }) => JUMPS.has(type) && type.startsWith('return'));
  return returns ? [{ effect: 'skip', node: statement }] : [];
}

/** For each name in a block, the last statement that defines, replaces or deletes it. */
export function lastBindingsIn(block: Syntax): Map<string, Syntax> {
  const last = new Map<string, Syntax>();
  for (const statement of block.children) {
    const changed = changedBy(statement).map((path) => path.replace(/\.__test__$/, ''));
    for (const name of [...declaredAfter(statement), ...changed]) last.set(name, statement);
  }
  return last;
}

/** One `.only` skips every test of the file that has none. */
export function markUnfocused({ tests }: TestFile): void {
  const focuses = tests.map((test) => marksOn(test).find(({ effect }) => effect === 'only'));
  const focus = focuses.find(Boolean);
  if (!focus) return;
  const words = `${focus.words ?? focus.node.quote} on line ${focus.node.line}`;
  tests.forEach((test, at) => {
    if (!focuses[at])
      test.marks.push({ effect: 'skip', node: focus.node, key: 'unfocused', words });
  });
}
