/** JUnit and kotlin.test, and the styles of Kotest. */
import {
  alwaysSkipped,
  type Case,
  importOf,
  type Mark,
  type Place,
  type Support,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import { argumentsOf, calleeOf } from '../tests/syntax/names.ts';
import { firstPartOf, unwrapped } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';
import {
  type Annotations,
  annotatedCase,
  annotatedSupport,
  hasModifier,
} from './annotated-tests.ts';
import { javaTests, junit } from './java-tests.ts';
import { callOf, closureOf, recast, titleIn, withBlocks } from './usual-shapes.ts';

const GROUP_WORDS = 'context|describe|feature|given|when|and';
const TEST_WORDS = 'test|it|should|expect|scenario|then';
const DECLARES = new RegExp(`^(x|f?)(?:(${GROUP_WORDS})|${TEST_WORDS})$`, 'i');
/** A call with a title, or a title that a block follows. */
const DECLARERS = new RegExp(
  `\\b[xf]?(?:${GROUP_WORDS}|${TEST_WORDS})\`?\\(\\s*"|"(?:\\.config\\(| ?(?:- |should |\`?when\`? )?\\{)`,
  'gi',
);
const SPEC = /\b\w+Spec\b/;
const HOOK = /^(?:before|after|around)[A-Z]\w*$|^(?:extensions?|listeners?|install)$/;
const STRINGS = /^(?:multiline_)?string_literal$/;

const annotations: Annotations = {
  ...junit,
  of: (member) =>
    member.childOfType('modifiers')?.parts.filter(({ type }) => type === 'annotation') ?? [],
  skip: /^(?:Disabled|Enabled)\w+$|^(?:Tags?|Category|Ignored)$/,
  isTestByName: (method) =>
    /^test/.test(method.child('name')?.text ?? '') &&
    /\bTestCase\b/.test(method.parent?.parent?.childOfType('superclass')?.text ?? ''),
  isHidden: (member) =>
    hasModifier(member, /^private$/) ||
    (hasModifier(member, /^inner$/) &&
      !annotations.of(member).some(({ text }) => text.endsWith('Nested'))),
};

function call(node: Syntax): Syntax {
  const [callee, ...rest] = node.parts as [Syntax, ...Syntax[]];
  const given = rest.flatMap((part) => (part.type === 'value_arguments' ? part.parts : part));
  // The grammar has `a(b) { c }` as a call of what `a(b)` gives.
  const isContinued = callee.type === 'call_expression' && rest[0]?.type === 'lambda';
  const made = isContinued
    ? callOf(callee.child('function') as Syntax, node, [...argumentsOf(callee), ...given])
    : callOf(callee, rest.at(-1) ?? node, given);
  made.field = node.field;
  return made;
}

function declaration(node: Syntax): Syntax {
  const [name, ...others] = node.parts.filter(({ type }) => type !== 'modifiers');
  const isExtension = name?.type === 'user_type';
  return recast(
    node,
    'variable_declarator',
    isExtension ? { name: others[0] } : { name, value: others[0] },
  );
}

const TIDY: Record<string, (node: Syntax) => Syntax | undefined> = {
  call_expression: call,
  infix_expression(node) {
    const [left, word, right] = node.parts;
    return left && word && right
      ? recast(node, 'call_expression').holding(callOf(word, node, [left, right]).children)
      : node;
  },
  navigation_expression: (node) => recast(node, 'member_expression').holding(node.parts),
  value_argument: (node) =>
    node.hasToken('=') ? recast(node, 'keyword_argument') : unwrapped(node),
  annotated_lambda: unwrapped,
  lambda_literal(node) {
    const parameters = node.childOfType('lambda_parameters');
    return closureOf(
      node,
      parameters,
      node.parts.filter((each) => each !== parameters),
    );
  },
  function_body(node) {
    const [only] = node.parts;
    return only?.type === 'block' ? only : node.remade('block').holding(node.parts);
  },
  function_declaration: (node) =>
    recast(node, 'method_declaration', {
      parameters: node.childOfType('function_value_parameters'),
      body: node.childOfType('block'),
    }),
  class_declaration: (node) => recast(node, node.type, { body: node.childOfType('class_body') }),
  delegation_specifiers: (node) => recast(node, 'superclass'),
  property_declaration: declaration,
  variable_declaration: firstPartOf,
  assignment: (node) => recast(node, 'assignment_expression'),
  this_expression: (node) => node.remade('this', 'this'),
  if_expression: (node) =>
    withBlocks(node, node.type, { consequence: node.parts[1], alternative: node.parts[2] }),
  for_statement: (node) =>
    withBlocks(recast(node, node.type, { left: node.parts[0], right: node.parts[1] }), node.type, {
      body: node.parts[2],
    }),
  try_expression: (node) =>
    recast(node, 'try_statement', {
      body: node.parts[0],
      handler: node.childOfType('catch_block'),
    }),
  catch_block: (node) => recast(node, 'catch_clause'),
  when_expression: (node) => recast(node, 'switch_statement'),
  identifier: (node) => (/^(?:break|continue)$/.test(node.value) ? recast(node, 'break') : node),
  type_arguments: () => undefined,
  annotation: (node) =>
    /^@(?:Suppress|OptIn|Deprecated|Throws)\b/.test(node.text) ? undefined : node,
  modifiers: (node) => (node.children.length > 0 ? node : undefined),
  token: (node) => (/^va[lr]$/.test(node.value) ? undefined : node),
};

/** A spec's tests stand in a closure that it gives its base, or in its `init`. */
function specOf(node: Syntax): Case | undefined {
  const base = node.childOfType('superclass');
  if (node.type !== 'class_declaration' || !SPEC.test(base?.text ?? '')) return undefined;
  const closure = base?.all(({ type }) => type !== 'lambda').find(({ type }) => type === 'lambda');
  const members = node.child('body')?.children ?? [];
  const inits = members.filter(({ type }) => type === 'anonymous_initializer');
  if (!closure && inits.length === 0) return undefined;
  const statements = [
    ...(closure?.child('body')?.children ?? []),
    ...members.flatMap((each) =>
      inits.includes(each) ? (each.childOfType('block')?.children ?? []) : each,
    ),
  ];
  const marks = annotations.of(node).map(
    (each): Mark => ({
      effect: /Ignored|Enabled|Tags/.test(each.text) ? 'skip' : 'plain',
      node: each,
    }),
  );
  if (hasModifier(node, /^(?:abstract|private)$/))
    marks.push(alwaysSkipped(node, 'the way in which it is declared'));
  const body = node.remade('block').holding(statements);
  body.parent = node;
  return { isGroup: true, title: node.child('name')?.text ?? '', body, marks };
}

interface Head {
  title: Syntax | undefined;
  word: string;
  settings: Syntax[];
}

/** Reads `test("a")`, `"a"` or `"a" should`, any of which `.config(…)` may follow. */
function headOf(node: Syntax): Head | undefined {
  if (STRINGS.test(node.type)) return { title: node, word: 'test', settings: [] };
  if (node.type === 'binary_expression' && node.hasToken('-'))
    return { title: node.parts[0], word: 'context', settings: [] };
  const callee = node.child('function');
  if (node.type !== 'call_expression' || !callee) return undefined;
  if (STRINGS.test(callee.type)) return headOf(callee);
  const given = argumentsOf(node).filter(({ type }) => type !== 'lambda');
  if (callee.type === 'member_expression' && callee.parts[1]?.text === 'config') {
    const head = headOf(callee.parts[0] as Syntax);
    return head && { ...head, settings: given };
  }
  const word = callee.text.replaceAll('`', '');
  const isInfix = callee.start > node.start;
  return {
    title: given[0],
    word: isInfix && /^(?:should|when)$/i.test(word) ? 'context' : word,
    settings: [],
  };
}

function kotestCaseOf(node: Syntax, around: Case | undefined): Case | undefined {
  const closure = node.type === 'binary_expression' ? node.parts[1] : argumentsOf(node).at(-1);
  const head = closure?.type === 'lambda' && around?.isGroup ? headOf(node) : undefined;
  const [words, prefix, groupWord] = DECLARES.exec(head?.word ?? '') ?? [];
  if (!head?.title || !words || !STRINGS.test(head.title.type)) return undefined;
  const [, lead, title = ''] = /^(!|f:)?([\s\S]*)/.exec(titleIn(head.title)) ?? [];
  const marks = head.settings.map(
    (each): Mark => ({
      effect: /^(?:enabled|tags|invocations)/.test(each.text) ? 'skip' : 'plain',
      node: each,
    }),
  );
  if (prefix === 'x' || lead === '!')
    marks.push(alwaysSkipped(head.title, prefix ? words : undefined));
  if (prefix === 'f' || lead === 'f:')
    marks.push({ effect: 'only', node: head.title, key: 'only' });
  return { isGroup: groupWord !== undefined, title, body: closure?.child('body'), marks };
}

function caseOf(node: Syntax, { around }: Place): Case | undefined {
  if (/^(?:call|binary)_expression$/.test(node.type)) return kotestCaseOf(node, around);
  return specOf(node) ?? annotatedCase(node, annotations);
}

function supportOf(node: Syntax, { around }: Place): Support[] | undefined {
  if (node.type === 'package_header') return [];
  if (node.type === 'import') {
    const [qualified, alias] = node.parts;
    const parts = qualified?.text.split('.') ?? [];
    const name = node.hasToken('*') ? '*' : (parts.pop() ?? '');
    return [importOf(node, alias?.text ?? name, parts.join('.'), name)];
  }
  if (HOOK.test(calleeOf(node)) || /^(?:anonymous_initializer|companion_object)$/.test(node.type))
    return [{ role: 'hook', node, names: [] }];
  return around && node.type !== 'call_expression'
    ? annotatedSupport(node, annotations)
    : undefined;
}

export const kotlinTests: TestRules = {
  tidy: (node) => (Object.hasOwn(TIDY, node.type) ? TIDY[node.type]?.(node) : node),
  caseOf,
  declarers: DECLARERS,
  supportOf,
  conventions: [/(?:^|\/)\w*[tT]ests?\//],
  sees: (user, definer) => user.replace(/[^/]*$/, '') === definer.replace(/[^/]*$/, ''),
  skips: javaTests.skips,
  exits: /^(?:exitProcess|System\.exit)$/,
  mocks:
    /^(?:every|coEvery|whenever|mockk(?:Static|Object|Constructor)|doReturn|doNothing|doAnswer)\b/,
  tampers: javaTests.tampers,
};
