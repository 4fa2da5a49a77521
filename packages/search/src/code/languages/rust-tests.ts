/** `cargo test`, with the attributes of tokio, rstest, test-case and their like. */
import { posix } from 'node:path';
import {
  alwaysSkipped,
  type Case,
  importOf,
  type Mark,
  type Support,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import { declaredBy, pathOf } from '../tests/syntax/names.ts';
import { BLOCKS } from '../tests/syntax/node-types.ts';
import { asBlock } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const TEST_ATTRIBUTE = /^(?:\w+::)*(?:test|rstest|test_case|\w+_test|quickcheck|proptest)\b/;
const WITH_NO_BEARING =
  /^(?:allow|warn|deny|expect|forbid|doc|inline|track_caller|must_use|rustfmt|macro_use|timeout|cfg\(test\)$)/;
const CRATE_ROOT = /(?:^|\/)(?:(?:tests|examples|benches|bin)\/[^/]+|lib|main|build)\.rs$/;

/** What stands between an attribute's brackets. */
function contentOf(attribute: Syntax): string {
  return attribute.text.replace(/^#!?\[|\]$|\s/g, '');
}

function tidy(node: Syntax): Syntax | undefined {
  const { type } = node;
  if (type === 'mutable_specifier' || type === 'visibility_modifier') return undefined;
  if (
    type.endsWith('attribute_item') &&
    WITH_NO_BEARING.test(contentOf(node)) &&
    contentOf(node) !== 'cfg(test)'
  )
    return undefined;
  if (type === 'let_declaration')
    return node.holding(
      node.children.filter(({ field, value }) => field !== 'type' && value !== ':'),
    );
  if (type === 'match_arm')
    return node.holding(
      node.children.map((each) => (each.field === 'value' ? asBlock(each) : each)),
    );
  // In a macro's brackets, `[a; 2]` is not `[a, 2]`.
  if (type === 'token_tree') node.value = /;\s*\w+\s*\]$/.test(node.text) ? ';' : '';
  return BLOCKS.has(type) ? withAttributesInItems(node) : node;
}

/** The grammar has an attribute beside its item. */
function withAttributesInItems(block: Syntax): Syntax {
  const items: Syntax[] = [];
  let attributes: Syntax[] = [];
  for (const child of block.children) {
    if (child.type === 'attribute_item') {
      attributes.push(Object.assign(child, { field: 'attribute' }));
      continue;
    }
    child.start = attributes[0]?.start ?? child.start;
    items.push(child.holding([...child.children, ...attributes]));
    attributes = [];
  }
  return block.holding(items);
}

function markOf(node: Syntax): Mark[] {
  const content = contentOf(node);
  if (WITH_NO_BEARING.test(content)) return [];
  if (/^(?:case|test_case)\b/.test(content)) return [{ effect: 'row', node }];
  if (TEST_ATTRIBUTE.test(content)) return [];
  if (/^ignore\b/.test(content)) return [alwaysSkipped(node)];
  if (/^cfg\(|^cfg_attr\(.*,cfg\(/.test(content) && !content.includes('doc('))
    return [{ effect: 'gate', node }];
  if (content.startsWith('should_panic'))
    return [
      { effect: 'skip', node, key: 'should_panic' },
      { effect: 'plain', node },
    ];
  if (content.startsWith('cfg_attr('))
    return /ignore|should_panic/.test(content) ? [{ effect: 'skip', node }] : [];
  return [{ effect: 'plain', node }];
}

function isTestOnly(item: Syntax): boolean {
  return item
    .childrenAt('attribute')
    .some((each) => /^cfg\((?!not\(test).*\btest\b/.test(contentOf(each)));
}

function isTest(item: Syntax): boolean {
  return (
    item.type === 'function_item' &&
    item.childrenAt('attribute').some((each) => TEST_ATTRIBUTE.test(contentOf(each)))
  );
}

function caseOf(node: Syntax, { path }: { path: string }): Case | undefined {
  if (node.type !== 'mod_item' && !isTest(node)) return undefined;
  if (node.ancestors().some(({ type }) => type === 'function_item')) return undefined;
  const title = node.child('name')?.text ?? '';
  const body = node.child('body');
  const marks = node.childrenAt('attribute').flatMap(markOf);
  if (node.type === 'function_item')
    return { title, body, marks, parameters: node.child('parameters')?.parts };
  if (body)
    return isTestOnly(node) || body.all(({ type }) => type !== 'function_item').some(isTest)
      ? { isGroup: true, title, body, marks }
      : undefined;
  const isLink =
    isTestOnly(node) ||
    /(?:^|_)tests?(?:_|$)/.test(title) ||
    /(?:^|\/)tests(?:\/|\.rs$)/.test(path);
  return isLink && !/common|util|helper|support|mock|fixture/.test(title)
    ? { title, body, marks, isLink }
    : undefined;
}

function importsOf(statement: Syntax, tree: Syntax, prefix: string[]): Support[] {
  const partsOf = (node: Syntax | undefined): string[] => [
    ...prefix,
    ...(node?.text.split(/\s*::\s*/) ?? []),
  ];
  if (tree.type === 'use_list')
    return tree.parts.flatMap((each) => importsOf(statement, each, prefix));
  if (tree.type === 'scoped_use_list')
    return importsOf(statement, tree.child('list') as Syntax, partsOf(tree.child('path')));
  const parts = partsOf(tree.type === 'use_as_clause' ? tree.child('path') : tree);
  const whole = parts.at(-1) === 'self' ? parts.slice(0, -1) : parts;
  const name = whole.at(-1) ?? '';
  // Within one crate, the same item has many paths.
  const module = whole
    .slice(0, -1)
    .join('::')
    .replace(/^(?:(?:super|self|crate)(?:::|$))+/, 'crate::')
    .replace(/::$/, '');
  return [importOf(statement, tree.child('alias')?.text ?? name, module, name)];
}

function supportOf(node: Syntax): Support[] | undefined {
  if (node.type === 'use_declaration') return importsOf(node, node.child('argument') as Syntax, []);
  if (node.type === 'extern_crate_declaration' || node.type === 'inner_attribute_item') return [];
  if (node.type === 'mod_item' && !node.child('body')) return [];
  if (node.childrenAt('attribute').some((each) => /^(?:ctor|dtor)\b/.test(contentOf(each))))
    return [{ role: 'runner', node, names: [] }];
  if (node.type === 'impl_item') {
    const type = node
      .child('type')
      ?.all()
      .find((each) => each.type === 'type_identifier');
    return [{ role: 'addition', node, names: [type?.text ?? pathOf(node.child('type'))] }];
  }
  return node.type === 'function_item'
    ? [{ role: 'definition', node, names: declaredBy(node) }]
    : undefined;
}

export const rustTests: TestRules = {
  tidy,
  caseOf,
  supportOf,
  marksBy: (statement) =>
    statement.type === 'inner_attribute_item'
      ? markOf(statement).filter(({ effect }) => effect === 'gate')
      : [],
  conventions: [/^(?!(?:.*\/)?(?:examples|benches)\/)/],
  signs: /#!?\[\s*(?:cfg\(.*\btest\b|(?:\w+::)*\w*test)|\bmod tests?\b/,
  isTestOnly,
  moduleToDeclare(path) {
    const { name, dir } = posix.parse(path);
    if (name === 'mod') return posix.basename(dir);
    return CRATE_ROOT.test(path) ? undefined : name;
  },
  tampers: (node) =>
    node.type === 'macro_definition' && /^assert(?:_eq|_ne)?$/.test(node.child('name')?.text ?? ''),
  skips: /^skip(?:_if\w*)?$/,
  exits: /^(?:std\.)?(?:process\.)?exit$|^libc\._?exit$/,
  mocks: /(?:^|\.)(?:set_hook|set_var)$/,
};
