/** xUnit, NUnit and MSTest. */
import type { Place, Support, TestRules } from '../tests/reading/test-rules.ts';
import { asBlock, withoutNamespaces } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';
import {
  type Annotations,
  annotatedCase,
  annotatedSupport,
  hasModifier,
} from './annotated-tests.ts';

const annotations: Annotations = {
  of: ({ children }) =>
    children.filter(({ type }) => type === 'attribute_list').flatMap(({ parts }) => parts),
  test: /(?:Fact|Theory|TestMethod)$|^Test(?:Case|CaseSource)?$/,
  row: /^(?:InlineData|TestCase|DataRow|MemberData|TestCaseSource)$/,
  hook: /(?:SetUp|TearDown|Initialize|Cleanup)$/,
  skip: /^(?:Trait|Category|TestCategory|Platform)$/,
  withNoBearing: /^(?:TestFixture|Description|Timeout|SuppressMessage)$/,
  isHidden: (member) => !hasModifier(member, /^(?:public|partial)$/),
};

function tidy(node: Syntax): Syntax | undefined {
  if (/^preproc_(?:region|endregion|pragma|nullable)$/.test(node.type)) return undefined;
  if (node.type === 'arrow_expression_clause')
    return asBlock(node.remade('block').holding(node.parts));
  if (node.type !== 'variable_declaration') return withoutNamespaces(node);
  return node.holding(node.children.filter(({ field }) => field !== 'type'));
}

function supportOf(node: Syntax, { around }: Place): Support[] | undefined {
  if (node.type === 'file_scoped_namespace_declaration') return [];
  if (node.type === 'using_directive') {
    const alias = node.child('name')?.text;
    return alias ? [{ role: 'definition', node, names: [alias] }] : [];
  }
  return around && annotatedSupport(node, annotations);
}

export const csharpTests: TestRules = {
  tidy,
  caseOf: (node) => annotatedCase(node, annotations),
  supportOf,
  conventions: [],
  skips: /^Assert\.(?:Skip\w*|Ignore|Inconclusive|Pass)$|^(?:Skip|Assume)\./,
  exits: /(?:^|\.)Environment\.Exit$/,
  mocks: /\.Returns(?:Async)?$/,
};
