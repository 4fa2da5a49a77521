/** GoogleTest, Catch2 and doctest, and the functions that C's frameworks call `test…`. */
import {
  alwaysSkipped,
  type Case,
  type Mark,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import { declaredBy } from '../tests/syntax/names.ts';
import { withoutNamespaces, withPlainQuotes } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const TEST_MACRO = /^(?:[A-Z]+_)*TEST(?:_[A-Z]+)*$/;
const STRING = String.raw`"(?:[^"\\\n]|\\.){0,300}"`;
const SECTION = String.raw`\b(?:TEST_CASE(?:_METHOD|_FIXTURE)?|SCENARIO|SECTION|SUBCASE|(?:AND_)?(?:GIVEN|WHEN|THEN))(?= ?\(\s{0,40}(?:(\w{1,80}),\s{0,40})?(${STRING})(?:,\s{0,40}(${STRING}))?\s{0,40}\)\s{0,80}\{)`;
const SECTIONS = new RegExp(SECTION, 'g');
const STARTS_SECTION = new RegExp(`^${SECTION}`);

/** The grammar cannot read `SECTION("a") {`, but it can read `if     ("a") {`. */
export function withSectionsAsConditions(text: string): string {
  return text.replace(SECTIONS, (macro) => 'if'.padEnd(macro.length));
}

function tidy(node: Syntax): Syntax | undefined {
  if (node.type === 'virtual_specifier' || (node.type === 'token' && node.value === 'virtual'))
    return undefined;
  // In a function the parser never sees an `#if`, which may pass over what follows as a jump does.
  if (node.type === 'compound_statement') {
    for (const child of node.children)
      if (child.type === 'token' && /^#\s*if/m.test(child.value)) child.type = 'goto_statement';
  }
  return withoutNamespaces(node);
}

function sectionOf(node: Syntax): Case | undefined {
  const [macro, fixture, title = '', tags = ''] = STARTS_SECTION.exec(node.text) ?? [];
  if (!macro) return undefined;
  const hiding = /\[(?:\.|!(?:hide|mayfail|shouldfail))[^\]]*\]/.exec(tags)?.[0];
  return {
    title: withPlainQuotes(title.slice(1, -1)),
    body: node.child('consequence'),
    marks: hiding ? [alwaysSkipped(node, hiding)] : [],
    needs: fixture ? [fixture] : [],
    isUnreported: !/^(?:TEST_CASE|SCENARIO)/.test(macro),
  };
}

function caseOf(node: Syntax): Case | undefined {
  if (node.type === 'if_statement') return sectionOf(node);
  if (node.type !== 'function_definition') return undefined;
  const [name = ''] = declaredBy(node);
  const body = node.child('body');
  if (!TEST_MACRO.test(name))
    return /^test_/.test(name) ? { title: name, body, marks: [] } : undefined;
  const parts = node.child('declarator')?.child('parameters')?.parts ?? [];
  const disabled = parts.find(({ text }) => text.startsWith('DISABLED_'));
  const marks: Mark[] = disabled ? [alwaysSkipped(disabled)] : [];
  return {
    title: parts.map(({ text }) => text).join('.'),
    body,
    marks,
    needs: parts.slice(0, 1).map(({ text }) => text),
  };
}

export const cTests: TestRules = {
  tidy,
  caseOf,
  declarers: new RegExp(String.raw`TEST\w{0,40} ?\(|${SECTION}`, 'g'),
  supportOf: ({ type }) =>
    type === 'preproc_include' || type === 'using_declaration' ? [] : undefined,
  conventions: [],
  signs: /^#include [<"](?:gtest\/gtest\.h|catch2?[/.]|doctest[/.])/m,
  hasPlainPrograms: true,
  skips: /^(?:GTEST_SKIP|SKIP|TEST_IGNORE\w*)$/,
  exits: /^(?:std\.)?(?:_?exit|_Exit|quick_exit)$/,
  mocks: /^ON_CALL\b/,
};
