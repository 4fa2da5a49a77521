/** Bats, and the functions that shUnit2 calls `test…`. */
import type { Case, TestRules } from '../tests/reading/test-rules.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const HEADS = /^@test[ \t]{1,8}(\S.{0,300}?)(?=[ \t]\{(?:\s|$))/gm;
export const STAND_IN_NAME = /^_{5,}$/;

/** The grammar cannot read `@test "a" {`, but it can read `_______() {`. */
export function withTestsAsFunctions(text: string): string {
  return text.replace(HEADS, (head) => '()'.padStart(head.length, '_'));
}

function tidy(node: Syntax): Syntax {
  // In a test's brackets `=` compares, and to the grammar `return` is a command like any other.
  if (node.type === 'token' && node.field === 'operator' && node.value === '=') node.value = '==';
  if (node.type === 'command' && node.child('name')?.text === 'return')
    node.type = 'return_statement';
  return node;
}

function caseOf(node: Syntax): Case | undefined {
  if (node.type !== 'function_definition') return undefined;
  const [head] = node.text.startsWith('@') ? node.text.matchAll(HEADS) : [];
  const name = node.child('name')?.text ?? '';
  const title = head
    ? head[1]?.trim().replace(/^(['"])(.*)\1$/, '$2')
    : /^test[_A-Z].*/.exec(name)?.[0];
  return title ? { title, body: node.child('body'), marks: [] } : undefined;
}

export const shellTests: TestRules = {
  tidy,
  caseOf,
  declarers: HEADS,
  supportOf: (node) =>
    node.type === 'function_definition' &&
    /^(?:oneTime)?(?:setup|teardown)(?:_file|_suite)?$/i.test(node.child('name')?.text ?? '')
      ? [{ role: 'hook', node, names: [] }]
      : undefined,
  conventions: [/\.bats$/, /\.(?:bats|sh|bash|zsh)$/],
  hasPlainPrograms: true,
  rebindsNames: true,
  skips: /^(?:skip|startSkipping)$/,
  exits: /^exit$/,
  mocks: /^(?:stub|alias|trap|set)$/,
};
