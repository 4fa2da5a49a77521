/** PHPUnit and Pest. */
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
import { CLOSURES } from '../tests/syntax/node-types.ts';
import { unwrapped, withoutNamespaces, withPlainQuotes } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';
import {
  type Annotations,
  annotatedCase,
  annotatedSupport,
  hasModifier,
} from './annotated-tests.ts';

const MAX_DOC_COMMENT = 2000;

/** The tags of the comment above a member, which older versions of PHPUnit read as attributes. */
function tagsAbove(member: Syntax): Syntax[] {
  const above = member.source.text.slice(Math.max(0, member.start - MAX_DOC_COMMENT), member.start);
  const start = above.trimEnd().endsWith('*/') ? above.lastIndexOf('/**') : -1;
  if (start < 0 || above.indexOf('*/', start) < above.lastIndexOf('*/')) return [];
  const tags = above
    .slice(start)
    .matchAll(/@(?:test|dataProvider|group|requires|depends|before|after)\b[^\n*]*/g);
  return [...tags].map(({ 0: tag, index }) =>
    member.leafAt(start + index - above.length, tag.length, tag.trim()),
  );
}

const annotations: Annotations = {
  of: (member) => [
    ...(member.child('attributes')?.parts.flatMap(({ parts }) => parts) ?? []),
    ...tagsAbove(member),
  ],
  test: /^test$/i,
  row: /^testWith$/i,
  hook: /^(?:before|after)(?:Class)?$/i,
  skip: /^(?:group|requires\w*|depends)$/i,
  withNoBearing: /^(?:Covers|Uses|TestDox)/,
  isTestByName: (method) => /^test/.test(method.child('name')?.text ?? ''),
  isHidden: (member) => hasModifier(member, /^(?:private|protected)$/),
};

function tidy(node: Syntax): Syntax | undefined {
  if (node.type === 'php_tag') return undefined;
  if (node.type === 'program') return withoutNamespaces(node);
  if (node.type === 'simple_parameter')
    return node.holding(node.children.filter(({ field }) => field !== 'type'));
  // The first assignment declares a variable, as in Python.
  if (node.type === 'assignment_expression' && node.child('left')?.type === 'variable_name')
    node.type = 'assignment';
  if (node.type === 'argument') return unwrapped(node);
  const isPlainString =
    /^(?:encapsed_)?string$/.test(node.type) &&
    node.parts.every(({ type }) => type === 'string_content');
  if (isPlainString) return node.remade('string', withPlainQuotes(node.text.slice(1, -1)));
  const isAnnotation = ({ field, value }: Syntax): boolean =>
    field === 'return_type' || value === ':';
  return node.child('return_type')
    ? node.holding(node.children.filter((each) => !isAnnotation(each)))
    : node;
}

function modifierOf(call: Syntax): Mark {
  const name = call.child('name') as Syntax;
  const node = call.child('arguments') ?? name;
  const words = `->${name.text}${node.quote}`;
  if (name.text === 'only') return { effect: 'only', node, key: 'only', words };
  if (/^(?:skip|todo)$/.test(name.text) && node.parts.length === 0)
    return alwaysSkipped(node, words);
  const isSkip = /^(?:skip|only|todo|fails|group)/.test(name.text);
  return isSkip
    ? { effect: 'skip', node, key: name.text + node.form, words }
    : { effect: 'plain', node, words };
}

function pestCaseOf(node: Syntax): Case | undefined {
  if (node.type === 'member_call_expression') {
    const inner = pestCaseOf(node.child('object') as Syntax);
    return inner && { ...inner, marks: [...inner.marks, modifierOf(node)] };
  }
  const word = node.type === 'function_call_expression' ? calleeOf(node) : '';
  const [title, run] = /^(?:it|test|describe)$/.test(word) ? argumentsOf(node) : [];
  if (title?.type !== 'string') return undefined;
  const body = run && CLOSURES.has(run.type) ? run.child('body') : run;
  return { isGroup: word === 'describe', title: title.value, body, marks: [] };
}

function supportOf(node: Syntax, { around }: Place): Support[] | undefined {
  if (node.type === 'declare_statement') return [];
  if (/^(?:before|after)(?:Each|All)$/.test(calleeOf(node)))
    return [{ role: 'hook', node, names: [] }];
  if (node.type !== 'namespace_use_declaration')
    return around && node.type.endsWith('_declaration')
      ? annotatedSupport(node, annotations)
      : undefined;
  return node
    .all()
    .filter(({ type }) => type === 'namespace_use_clause')
    .map((clause) => {
      const parts = clause.parts[0]?.text.split('\\') ?? [];
      const name = parts.pop() ?? '';
      return importOf(node, clause.child('alias')?.text ?? name, parts.join('\\'), name);
    });
}

export const phpTests: TestRules = {
  tidy,
  caseOf: (node) => annotatedCase(node, annotations) ?? pestCaseOf(node),
  declarers: /\b(?:it|test|describe)\s?\(/g,
  supportOf,
  conventions: [/Test\.php$/],
  skips: /\.markTest(?:Skipped|Incomplete)$/,
  exits: /^(?:exit|die)$/,
  mocks: /\.(?:willReturn\w*|shouldReceive|expectException\w*|expectNotToPerformAssertions)$/,
};
