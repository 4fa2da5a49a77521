/** RSpec, Minitest with its specs, and test-unit. */
import {
  alwaysSkipped,
  type Case,
  type Mark,
  neverCollected,
  type Place,
  type Support,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import { argumentsOf, calleeOf, declaredAfter } from '../tests/syntax/names.ts';
import { unwrapped, withPlainQuotes } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const DECLARER =
  '(?:RSpec\\.)?([xf]?)(it|test|specify|example|scenario|its|skip|pending|describe|context|feature|shared_examples(?:_for)?)';
const DECLARES = new RegExp(`^${DECLARER}$`);
const HOOK = /^(?:before|after|around|setup|teardown|let!|subject!)$/;

function tidy(node: Syntax): Syntax | undefined {
  const { type } = node;
  if (type === 'token') return /^(?:do|end|then|=>|:)$/.test(node.value) ? undefined : node;
  if (type === 'parenthesized_statements') return unwrapped(node);
  if (type === 'module') node.type = 'class';
  if (type === 'begin' || (type === 'body_statement' && node.childOfType('rescue')))
    return withTry(node);
  if (type === 'block_body') node.type = 'body_statement';
  if (type === 'block') node.type = 'do_block';
  if (type === 'hash_key_symbol') return node.remade('simple_symbol', `:${node.text}`);
  if (type === 'argument_list' && node.children.length === 0) return undefined;
  if (type !== 'string' || node.childOfType('interpolation')) return node;
  return node.remade('string', withPlainQuotes(node.children.map(({ text }) => text).join('')));
}

/** A `rescue` guards the statements before it, though the grammar has it beside them. */
function withTry(node: Syntax): Syntax {
  const isClause = ({ type }: Syntax): boolean => /^(?:rescue|else|ensure)$/.test(type);
  const body = node.remade('block').holding(node.parts.filter((each) => !isClause(each)));
  body.field = 'body';
  const attempt = node.remade('try_statement').holding([body, ...node.parts.filter(isClause)]);
  return node.type === 'begin' ? attempt : node.holding([attempt]);
}

/** Metadata, such as `skip: true` or `:slow`, by which a run may leave a test out. */
function metadataOf(node: Syntax): Mark[] {
  if (node.type !== 'pair' && node.type !== 'simple_symbol') return [];
  const name = (node.child('key') ?? node).value;
  if (name === ':aggregate_failures' || node.child('value')?.type === 'false') return [];
  return [name === ':focus' ? { effect: 'only', node, key: 'only' } : { effect: 'skip', node }];
}

function isTestMethod(node: Syntax): boolean {
  return node.type === 'method' && /^test_/.test(node.child('name')?.text ?? '');
}

function blockCaseOf(node: Syntax, around: Case | undefined): Case | undefined {
  const [words, prefix, word = ''] = DECLARES.exec(calleeOf(node)) ?? [];
  const [first, ...rest] = argumentsOf(node);
  const block = node.child('block');
  const isGroup = /describe|context|feature|shared/.test(word);
  const isSkip = word === 'skip' || word === 'pending';
  if (
    !words ||
    (around && !around.isGroup) ||
    (!block && (isGroup || isSkip || first?.type !== 'string'))
  )
    return undefined;
  const marks = rest.flatMap(metadataOf);
  if (prefix === 'x' || isSkip || !block)
    marks.push(alwaysSkipped(node, block ? words : `${words} with no block`));
  if (prefix === 'f') marks.push({ effect: 'only', node, key: 'only', words });
  const body = block && (block.child('body') ?? block.remade('body_statement'));
  const title = first
    ? first.value || first.quote.replace(/^"|"$/g, '')
    : (block?.quote.replace(/^(?:\{|do) ?| ?(?:\}|end)$/g, '') ?? word);
  return { isGroup, title, body, marks, isUnreported: !first };
}

function caseOf(node: Syntax, { path, around }: Place): Case | undefined {
  if (node.type === 'call') return blockCaseOf(node, around);
  const title = node.child('name')?.text ?? '';
  const body = node.child('body');
  if (isTestMethod(node)) {
    const hider = node.parent?.children.findLast(
      (each) => each.start < node.start && /^(?:private|protected|public)$/.test(each.value),
    );
    return {
      title,
      body,
      marks:
        hider && hider.value !== 'public' ? [neverCollected(hider, `it is ${hider.value}`)] : [],
    };
  }
  if (node.type !== 'class') return undefined;
  const base = node.child('superclass');
  const members = body?.children ?? [];
  const isOwn = members.some(isTestMethod);
  const holdsTests = isOwn || members.some((member) => caseOf(member, { path, around }));
  if (!holdsTests && !/Test|Spec/.test(base?.text ?? '')) return undefined;
  const marks: Mark[] = base ? [{ effect: 'plain', node: base }] : [];
  // A module's tests run in the classes that include it.
  if (isOwn && !base && node.hasToken('class'))
    marks.push(neverCollected(node, `${title} is not a test class`));
  return { isGroup: true, title, body, marks };
}

function supportOf(node: Syntax): Support[] | undefined {
  const callee = calleeOf(node);
  if (/^(?:require|require_relative|private|public|protected)$/.test(callee)) return [];
  if (callee === 'RSpec.configure' || callee === 'at_exit')
    return [{ role: 'runner', node, names: [] }];
  if (HOOK.test(callee) || (node.type === 'method' && HOOK.test(declaredAfter(node)[0] ?? '')))
    return [{ role: 'hook', node, names: [] }];
  if (callee !== 'let' && callee !== 'subject') return undefined;
  const given = argumentsOf(node)[0]?.value.replace(':', '');
  const names = [
    ...(given ? [given] : []),
    ...(callee === 'subject' ? [callee, 'is_expected'] : []),
  ];
  return [{ role: 'definition', node, names }];
}

export const rubyTests: TestRules = {
  tidy,
  caseOf,
  declarers: new RegExp(`\\b${DECLARER}\\b`, 'g'),
  supportOf,
  conventions: [/_(?:spec|test)\.rb$|(?:^|\/)(?:test|spec)_[^/]*\.rb$/, /(?:^|\/)(?:test|spec)\//],
  sees: (_user, definer) => /helper|support/.test(definer),
  rebindsNames: true,
  skips: /^(?:skip|pending|pend|omit(?:_if|_unless)?)$/,
  exits: /^(?:(?:Kernel|Process)\.)?exit!?$/,
  mocks:
    /^(?:allow|allow_any_instance_of|stub_const)\b|\.(?:stubs?|define_method|define_singleton_method|class_eval)\b/,
};
