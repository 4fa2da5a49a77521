/** XCTest and Swift Testing. */
import {
  alwaysSkipped,
  type Case,
  type Mark,
  neverCollected,
  type Place,
  type Support,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import { firstPartOf, unwrapped } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';
import { type Annotations, annotatedSupport, hasModifier } from './annotated-tests.ts';
import { callOf, closureOf, recast } from './usual-shapes.ts';

const DIRECTIVES = /^[ \t]*#(if|else|elseif|endif)\b.*/gm;
const NO_ANNOTATION = /^$/;

/** XCTest knows its hooks by their names, and Swift Testing has only `init` and `deinit`. */
const members: Pick<Annotations, 'of' | 'hook'> = { of: () => [], hook: NO_ANNOTATION };

function call(node: Syntax): Syntax {
  const [callee, suffix] = node.parts;
  if (!callee || !suffix) return node;
  const given = suffix.parts.flatMap((part) =>
    part.type === 'value_arguments' ? part.parts : part,
  );
  return recast(node, 'call_expression').holding(callOf(callee, suffix, given).children);
}

/** The parser never sees an `#if`. Like a jump, it may pass over the statements after it. */
function withDirectives(statements: Syntax[]): Syntax[] {
  return statements.flatMap((each) => {
    if (each.type !== 'token') return each;
    return /#(?:if|else)/.test(each.value) ? recast(each, 'goto_statement') : [];
  });
}

/** An empty body has no node of its own. */
function blockIn(node: Syntax): Syntax {
  const inner = node.children.flatMap((each) => (each.type === 'block' ? each.children : each));
  return node
    .remade('block')
    .holding(withDirectives(inner.filter(({ field }) => field !== 'type')));
}

function condition(node: Syntax): Syntax {
  const otherwise = node.childOfType('else')?.start ?? Infinity;
  const blocks = node.parts.filter(({ type }) => /^(?:block|if_statement)$/.test(type));
  return recast(node, 'if_statement', {
    consequence: blocks.find(({ start }) => start < otherwise),
    alternative: blocks.find(({ start }) => start > otherwise),
  });
}

const TIDY: Record<string, (node: Syntax) => Syntax | undefined> = {
  call_expression: call,
  simple_identifier: (node) => recast(node, 'identifier'),
  self_expression: (node) => node.remade('this', 'self'),
  navigation_suffix: firstPartOf,
  navigation_expression: (node) => recast(node, 'member_expression').holding(node.parts),
  value_argument: (node) =>
    node.child('name') ? recast(node, 'keyword_argument') : unwrapped(node),
  value_argument_label: unwrapped,
  // `try?` swallows a failure, and the other forms do not.
  try_expression(node) {
    const inner = node.child('expr');
    if (!inner || node.text.startsWith('try?')) return node;
    inner.field = node.field;
    return inner;
  },
  statements: (node) => recast(node, 'block').holding(withDirectives(node.children)),
  function_body: blockIn,
  lambda_literal: (node) => closureOf(node, node.child('type'), blockIn(node).children),
  property_declaration: (node) => recast(node, 'variable_declarator'),
  value_binding_pattern: () => undefined,
  type_annotation: () => undefined,
  throws: () => undefined,
  pattern: unwrapped,
  directly_assignable_expression: unwrapped,
  assignment: (node) => recast(node, 'assignment_expression'),
  array_literal: (node) => recast(node, 'array'),
  enum_class_body: (node) => recast(node, 'class_body'),
  init_declaration: (node) => recast(node, 'constructor_declaration'),
  deinit_declaration: (node) => recast(node, 'constructor_declaration'),
  if_statement: condition,
  guard_statement: condition,
  for_statement: (node) =>
    recast(node, node.type, {
      left: node.child('item'),
      right: node.child('collection'),
      body: node.childOfType('block'),
    }),
  do_statement: (node) =>
    recast(node, 'try_statement', {
      body: node.childOfType('block'),
      handler: node.childOfType('catch_clause'),
    }),
  catch_block: (node) => recast(node, 'catch_clause'),
  control_transfer_statement(node) {
    const word = /^\w+/.exec(node.text)?.[0];
    return recast(node, `${word}_statement`).holding(
      node.parts.filter(({ type }) => type !== 'throw_keyword'),
    );
  },
  token: (node) => (node.value === 'async' ? undefined : node),
};

function attributesOf(node: Syntax): Syntax[] {
  return node.childOfType('modifiers')?.parts.filter(({ type }) => type === 'attribute') ?? [];
}

/** What `@Test(…)` or `@Suite(…)` says: its traits, and the rows after `arguments:`. */
function marksIn(attribute: Syntax): Mark[] {
  if (/^@available\b/.test(attribute.text)) return [{ effect: 'skip', node: attribute }];
  if (!/^@(?:Test|Suite)\b/.test(attribute.text)) return [];
  const parts = attribute.parts.slice(1);
  const label = parts.findIndex(({ value }) => value === 'arguments');
  return parts.flatMap((node, at): Mark[] => {
    if (label >= 0 && at >= label) {
      if (at === label) return [];
      return (node.type === 'array' ? node.parts : [node]).map((row) => ({
        effect: 'row',
        node: row,
      }));
    }
    if (/^\.disabled\((?!if:)/.test(node.text)) return [alwaysSkipped(node)];
    if (/^\.(?:disabled|enabled|tags)\b/.test(node.text)) return [{ effect: 'skip', node }];
    return /^(?:"|\.(?:bug|timeLimit|serialized)\b)/.test(node.text)
      ? []
      : [{ effect: 'plain', node }];
  });
}

const conditionals = new WeakMap<object, RegExpExecArray[]>();

/** Each `#if` that is open where a node starts, within the node around it. */
function marksOfConditionals(node: Syntax): Mark[] {
  const { source, parent } = node;
  const all = conditionals.get(source) ?? [...source.text.matchAll(DIRECTIVES)];
  conditionals.set(source, all);
  const from = parent?.parent ? parent.start : 0;
  const open: string[] = [];
  for (const { 0: line, 1: word, index } of all) {
    if (index < from || index >= node.start) continue;
    const before = word === 'if' ? '' : `${open.pop()} `;
    if (word !== 'endif') open.push(before + line.trim());
  }
  return open.map((words) =>
    words === '#if false'
      ? neverCollected(node, `it is under ${words}`)
      : { effect: 'skip', node, key: words, words },
  );
}

function isTest(node: Syntax): boolean {
  if (node.type !== 'function_declaration') return false;
  if (attributesOf(node).some(({ text }) => /^@Test\b/.test(text))) return true;
  const owner = node.parent?.parent;
  const isInCase = owner?.hasToken('extension') || owner?.childOfType('inheritance_specifier');
  return (
    /^test/.test(node.child('name')?.text ?? '') && !!isInCase && !node.childOfType('parameter')
  );
}

function holdsTests(node: Syntax): boolean {
  const body = node.type === 'class_declaration' ? node.child('body') : undefined;
  return body?.children.some((each) => isTest(each) || holdsTests(each)) ?? false;
}

function caseOf(node: Syntax): Case | undefined {
  const name = node.child('name');
  const base = node.childOfType('inheritance_specifier');
  const isGroup =
    holdsTests(node) || (node.type === 'class_declaration' && /TestCase$/.test(base?.text ?? ''));
  if (!name || (!isGroup && !isTest(node))) return undefined;
  const attributes = attributesOf(node);
  const marks = [...attributes.flatMap(marksIn), ...marksOfConditionals(node)];
  if (base) marks.push({ effect: 'plain', node: base });
  const isByName = !isGroup && !attributes.some(({ text }) => text.startsWith('@Test'));
  if (isByName && hasModifier(node, /^(?:private|fileprivate|static|class)$/))
    marks.push(neverCollected(name, `XCTest does not call ${name.text} as it is declared`));
  const parameters = node.parts.filter(({ type }) => type === 'parameter');
  return {
    isGroup,
    title: name.text.replaceAll('`', ''),
    body: node.child('body'),
    marks,
    parameters,
  };
}

function supportOf(node: Syntax, { around }: Place): Support[] | undefined {
  if (node.type === 'import_declaration' || node.type === 'token') return [];
  if (!around) return undefined;
  // An override of `invokeTest` or the like decides whether any test runs.
  const name = node.child('name')?.text ?? '';
  const isOverride =
    /^(?:invokeTest|run|perform|record|defaultTestSuite)$/.test(name) &&
    hasModifier(node, /^override$/);
  return isOverride ? [{ role: 'override', node, names: [] }] : annotatedSupport(node, members);
}

export const swiftTests: TestRules = {
  tidy: (node) => (Object.hasOwn(TIDY, node.type) ? TIDY[node.type]?.(node) : node),
  caseOf,
  supportOf,
  conventions: [/(?:^|\/)[^/]*Tests?\//],
  sees: () => true,
  skips: /^(?:XCTSkip(?:If|Unless)?|XCTExpectFailure|withKnownIssue|Test\.cancel)$/,
  exits: /^_?exit$/,
  mocks: /^method_(?:exchangeImplementations|setImplementation)$/,
};
