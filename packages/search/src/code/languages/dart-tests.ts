/** `package:test`, `flutter_test`, and the helpers that are built like them. */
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
import { asBlock, unwrapped, withPlainQuotes } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';
import { callOf, recast, shaped, titleIn } from './usual-shapes.ts';

const DECLARER = '(?:group|test|test[A-Z]\\w*|(?:bloc|golden|patrol)Test)';
const DECLARES = new RegExp(`^${DECLARER}$`);
const HOOK = /^(?:setUp|tearDown)(?:All)?$/;
const SUFFIX = /^(?:selector|(?:un)?conditional_assignable_selector)$/;

/** The grammar has `a.b(c)` as a row of siblings. */
function withChains(children: Syntax[]): Syntax[] {
  const chains: Syntax[] = [];
  for (const child of children) {
    const head = SUFFIX.test(child.type) ? chains.pop() : undefined;
    const field = head?.field;
    const chain = head ? extended(head, child) : child;
    if (head) chain.field = field;
    chains.push(chain);
  }
  return chains;
}

function extended(head: Syntax, suffix: Syntax): Syntax {
  const inner = suffix.type === 'selector' ? suffix.parts[0] : suffix;
  const [part] = inner?.parts ?? [];
  // What is left is `!`, or a list of types.
  if (!inner || !part) return head;
  if (inner.type === 'argument_part') return callOf(head, suffix, part.parts);
  const type = part.type === 'index_selector' ? 'subscript_expression' : 'member_expression';
  return shaped(type, { object: head, property: part });
}

/** The grammar has a function's body beside its signature. */
function withFunctions(children: Syntax[]): Syntax[] {
  return children.flatMap((child, at) => {
    if (children[at + 1]?.type === 'function_body') return [];
    const head = children[at - 1];
    if (child.type !== 'function_body' || !head) return child;
    const signature = head.type === 'method_signature' ? (head.parts[0] as Syntax) : head;
    const name = signature.child('name');
    const others = signature.children.filter((each) => each !== name && each.type !== 'void_type');
    const made = shaped('function_declaration', { name, body: bodyOf(child) }, others);
    made.start = head.start;
    return made;
  });
}

function bodyOf(node: Syntax): Syntax {
  return asBlock(node.parts[0] ?? node.remade('block'));
}

function tidy(node: Syntax): Syntax | undefined {
  const { type } = node;
  if (type === 'token') return /^(?:async|=>|var|late)$/.test(node.value) ? undefined : node;
  if (/^(?:type_arguments|final_builtin|const_builtin|inferred_type)$/.test(type)) return undefined;
  if (type === 'string_literal') return node.remade('string', withPlainQuotes(titleIn(node)));
  if (node.children.length === 0) return node;
  node.holding(withChains(node.children));
  switch (type) {
    case 'program':
    case 'class_body':
    case 'lambda_expression':
      return node.holding(withFunctions(node.children));
    case 'argument':
    case 'label':
    case 'assignable_expression':
    case 'local_variable_declaration':
      return unwrapped(node);
    case 'unary_expression':
      return node.children.length === 1 ? unwrapped(node) : node;
    case 'local_function_declaration':
      return node.parts[0]?.parts[0] ?? node;
    case 'function_expression_body':
      return Object.assign(bodyOf(node), { field: node.field });
    case 'named_argument':
      return recast(node, 'keyword_argument');
    case 'initialized_variable_definition':
      return recast(node, 'variable_declarator').holding(
        node.children.filter(({ field }) => field),
      );
    case 'initialized_identifier':
    case 'static_final_declaration':
      return recast(node, 'variable_declarator', { name: node.parts[0], value: node.parts[1] });
    case 'list_literal':
      return recast(node, 'array');
    case 'for_statement':
      return withLoopHead(node);
    case 'try_statement':
      return recast(node, type, { handler: node.childOfType('catch_clause') });
    default:
      return node;
  }
}

function withLoopHead(node: Syntax): Syntax {
  const head = node.childOfType('for_loop_parts');
  if (!head?.hasToken('in')) return node;
  recast(head, head.type, { left: head.child('name'), right: head.child('value') });
  return node.holding(node.children.flatMap((child) => (child === head ? head.children : child)));
}

function marksBy(setting: Syntax): Mark[] {
  const [label, value] = setting.parts;
  const name = setting.type === 'keyword_argument' ? label?.text : undefined;
  if (!name || !value || /^(?:timeout|semanticsEnabled)$/.test(name)) return [];
  if (/^(?:skip|solo)$/.test(name) && /^(?:false|null)$/.test(value.text)) return [];
  if (name === 'solo') return [{ effect: 'only', node: setting, key: 'only' }];
  if (name === 'skip' && /^(?:true|string)$/.test(value.type)) return [alwaysSkipped(setting)];
  return [
    { effect: /^(?:skip|tags|testOn|onPlatform)$/.test(name) ? 'skip' : 'plain', node: setting },
  ];
}

function caseOf(node: Syntax, { around }: Place): Case | undefined {
  const callee = calleeOf(node);
  if (!DECLARES.test(callee) || node.child('function')?.type !== 'identifier') return undefined;
  const [first, ...rest] = argumentsOf(node);
  const closure = rest.find(({ type }) => type !== 'keyword_argument');
  const isOwn = callee === 'test' || callee === 'group' || first?.type === 'string';
  if (!first || rest.length === 0 || !isOwn || (around && !around.isGroup)) return undefined;
  // A test such as `blocTest` has its steps in named arguments.
  const steps =
    closure?.child('body') ??
    node
      .remade('block')
      .holding(closure ? [closure] : rest.filter((each) => marksBy(each)[0]?.effect === 'plain'));
  const marks = rest.flatMap(marksBy).filter(({ effect }) => closure || effect !== 'plain');
  const title = first.type === 'string' ? first.value : first.quote;
  return {
    isGroup: callee === 'group',
    title,
    body: steps,
    marks,
    parameters: closure?.child('parameters')?.parts,
  };
}

function supportOf(node: Syntax): Support[] | undefined {
  if (HOOK.test(calleeOf(node))) return [{ role: 'hook', node, names: [] }];
  if (/^(?:library_name|annotation|(?:void_)?type(?:_identifier)?)$/.test(node.type)) return [];
  if (node.type !== 'import_or_export') return undefined;
  const [, module = '', alias = '*'] = /['"](.+?)['"](?:[\s\S]*\bas (\w+))?/.exec(node.text) ?? [];
  return [importOf(node, alias, module, '*')];
}

/** Tests stand in `main`, or in the public functions of a file without one. Those are read like the file itself. */
function withoutMain(root: Syntax): Syntax {
  const functions = root.children.filter(({ type }) => type === 'function_declaration');
  const main = functions.find((node) => node.child('name')?.text === 'main');
  const isSuite = (node: Syntax): boolean =>
    !node.child('name')?.text.startsWith('_') &&
    !!node.child('body')?.children.some((statement) => DECLARES.test(calleeOf(statement)));
  const suites = main ? [main] : functions.filter(isSuite);
  return root.holding(
    root.children.flatMap((node) =>
      suites.includes(node) ? (node.child('body')?.children ?? []) : node,
    ),
  );
}

export const dartTests: TestRules = {
  tidy(node) {
    const tidied = tidy(node);
    return tidied?.type === 'program' ? withoutMain(tidied) : tidied;
  },
  caseOf,
  // A body is copied only beside its signature, so `main` counts too.
  declarers: new RegExp(`\\b(?:${DECLARER}|main)(?:<[^()\\n]{1,200}>)?\\(`, 'g'),
  supportOf,
  marksOfFile: (root) =>
    root
      .all(({ type }) => /^(?:program|library_name|import_or_export|library_import)$/.test(type))
      .filter(
        ({ type, text }) =>
          type === 'annotation' && /^@(?:Skip|TestOn|Tags|OnPlatform)\b/.test(text),
      )
      .map((node) =>
        node.text.startsWith('@Skip') ? alwaysSkipped(node) : { effect: 'skip', node },
      ),
  conventions: [/_test\.dart$/, /(?:^|\/)(?:integration_)?test\//],
  skips: /^markTestSkipped$/,
  exits: /^exit$/,
  mocks: /^when\b/,
};
