/** JUnit and TestNG. */
import { importOf, type Place, type Support, type TestRules } from '../tests/reading/test-rules.ts';
import { findCall } from '../tests/syntax/effects.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';
import {
  type Annotations,
  annotatedCase,
  annotatedSupport,
  hasModifier,
} from './annotated-tests.ts';

const ABORTS_TEST = /^(?:org\.junit\.[\w.]*)?(?:Assumptions|Assume)\./;

export const junit = {
  test: /^(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)$/,
  row: /^(?:Null|Empty|NullAndEmpty)Source$/,
  hook: /^(?:Before|After)(?:Each|All|Class|Method|Test|Suite)?$|^(?:Class)?Rule$|^RegisterExtension$/,
  skip: /^(?:Disabled|Enabled)\w+$|^(?:Tag|Category)$/,
  withNoBearing: /^(?:DisplayName|Timeout|Nested|Order)$/,
};

const annotations: Annotations = {
  of: (member) => member.childOfType('modifiers')?.parts ?? [],
  ...junit,
  isTestByName(method) {
    const owner = method.parent?.parent;
    if (!owner || !hasModifier(method, /^public$/)) return false;
    // TestNG takes each public method of a class that is marked, and JUnit 3 goes by the name.
    if (annotations.of(owner).some(({ text }) => /^@Test\b/.test(text)))
      return annotations.of(method).length === 0;
    return (
      /^test/.test(method.child('name')?.text ?? '') && owner.child('superclass') !== undefined
    );
  },
  isHidden(member) {
    if (member.type === 'method_declaration')
      return hasModifier(member, /^(?:private|static)$/) || member.child('type')?.text !== 'void';
    const isInner = member.parent?.type === 'class_body' && !hasModifier(member, /^static$/);
    return isInner && !annotations.of(member).some(({ text }) => text.endsWith('Nested'));
  },
};

function tidy(node: Syntax): Syntax | undefined {
  const { type } = node;
  if (
    type === 'throws' ||
    type === 'type_arguments' ||
    (type === 'token' && node.value === 'final')
  )
    return undefined;
  if (type.endsWith('annotation') && /^@(?:SuppressWarnings|Override|Deprecated)\b/.test(node.text))
    return undefined;
  if (type === 'element_value_pair' && /^(?:timeout|description|name)\b/i.test(node.text))
    return undefined;
  if (type === 'modifiers' && node.children.length === 0) return undefined;
  if (type !== 'local_variable_declaration') return node;
  return node.holding(node.children.filter(({ field }) => field !== 'type'));
}

function supportOf(node: Syntax, { around }: Place): Support[] | undefined {
  if (node.type === 'package_declaration') return [];
  if (node.type !== 'import_declaration') return around && annotatedSupport(node, annotations);
  const parts = node.parts.flatMap(({ text }) => text.split('.'));
  const name = parts.pop() ?? '';
  return [importOf(node, name, parts.join('.'), name)];
}

export const javaTests: TestRules = {
  tidy,
  caseOf: (node) => annotatedCase(node, annotations),
  supportOf,
  conventions: [/(?:^|\/)Test\w*\.java$|(?:Tests?|TestCase)\.java$/, /(?:^|\/)\w*[tT]ests?\//],
  skips:
    /(?:^|\.)(?:assum(?:e\w+|ingThat)|SkipException|TestAbortedException)$|^Assumptions\.abort$/,
  exits: /^System\.exit$|^Runtime\.getRuntime\.(?:halt|exit)$/,
  mocks: /^(?:Mockito\.)?(?:when|doReturn|doNothing|doAnswer|mockStatic)\b/,
  tampers: (node, isTestCode) => !isTestCode && findCall([node], ABORTS_TEST) !== undefined,
};
