/** Vitest, Jest, Mocha, `node:test` and the runners that look like them. */
import { posix } from 'node:path';
import { isTestPath } from '@repohub/core';
import {
  alwaysSkipped,
  type Case,
  importOf,
  type Mark,
  neverCollected,
  type Place,
  type Support,
  type TestRules,
} from '../tests/reading/test-rules.ts';
import {
  argumentsOf,
  calleeOf,
  changedBy,
  declaredAfter,
  pathOf,
  rootOf,
} from '../tests/syntax/names.ts';
import { ASSERTION_COUNT, CLOSURES } from '../tests/syntax/node-types.ts';
import { firstPartOf, withPlainQuotes } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const MODIFIERS =
  'each|for|skip|only|todo|skipIf|runIf|if|fails|failing|fail|fixme|expectFailure|concurrent|sequential|serial|parallel|shuffle';
/** What declares a test or a group, as in `t.test` and `xdescribe.each`. */
const DECLARER = `(?:(?:t|tt|t\\d|ctx|context|tap|Deno|QUnit|test)\\.)?([xf]?)(it|test|specify|describe|suite|context)((?:\\.(?:${MODIFIERS}))*)`;
const DECLARES = new RegExp(`^${DECLARER}$`);
const HOOK =
  /^(?:\w+\.)?(?:(?:before|after)(?:Each|All)?|aroundEach|setup|teardown|suiteSetup|suiteTeardown)$/;
const TYPES =
  /^(?:type_annotation|type_arguments|type_parameters|type_alias_declaration|interface_declaration|ambient_declaration|function_signature|accessibility_modifier|type_predicate_annotation|asserts_annotation)$/;
const PART_OF_RUNNER =
  /^global(?:This)?\.(?:expect|it|test|describe)$|^(?:assert|require)\.(?:ok|\w*[eE]qual)$|^expect\.to(?:Be|(?:Strict)?Equal)$/;
const COUNTS_ASSERTIONS = /^(?:(?:t|tt|t\d|ctx|context|tap)\.plan|expect\.assertions)$/;
const SKIP_OPTION = /^(?:skip|todo|fails|failing|expectFailure|ignore)$/;

function tidy(node: Syntax): Syntax | undefined {
  const { type } = node;
  if (TYPES.test(type) || (type === 'token' && /^(?:const|let|var)$/.test(node.value)))
    return undefined;
  if (/^(?:as|satisfies|non_null)_expression$/.test(type)) return firstPartOf(node);
  if (/^(?:required|optional)_parameter$/.test(type) && node.parts.length === 1)
    return firstPartOf(node);
  if (type === 'export_statement' && node.parts.length === 0) return undefined;
  if (type === 'subscript_expression' && /^['"]\w+['"]$/.test(node.child('index')?.text ?? ''))
    return asMember(node);
  if (type === 'member_expression') return node.holding(node.parts);
  if (type === 'variable_declaration') node.type = 'lexical_declaration';
  if (type === 'number') node.value = String(Number(node.text.replaceAll('_', '')) || node.text);
  if (COUNTS_ASSERTIONS.test(calleeOf(node)))
    for (const each of argumentsOf(node)) if (each.type === 'number') each.type = ASSERTION_COUNT;
  if (type === 'arguments' || type === 'formal_parameters') node.value = '';
  if (type === 'jsx_text')
    return node.text.trim() ? node.remade(type, node.text.trim().replace(/\s+/g, ' ')) : undefined;
  if (
    type === 'string' ||
    (type === 'template_string' &&
      node.field !== 'arguments' &&
      !node.childOfType('template_substitution'))
  ) {
    const value = withPlainQuotes(node.text.slice(1, -1));
    return node.remade(node.field === 'key' ? 'property_identifier' : 'string', value);
  }
  if (type === 'new_expression')
    node.holding(
      node.children.filter((each) => each.type !== 'arguments' || each.children.length > 0),
    );
  if (type !== 'arrow_function' && type !== 'function_expression') return node;
  // Both ways to write a function, with or without brackets around a lone parameter, are one.
  const lone = node.child('parameter');
  const parameters = lone
    ? lone.remade('formal_parameters').holding([lone])
    : node.child('parameters');
  if (parameters) parameters.field = 'parameters';
  node.type = 'arrow_function';
  return node.holding([parameters, node.child('body')].flatMap((each) => each ?? []));
}

/** `it['skip']` is `it.skip`. */
function asMember(node: Syntax): Syntax {
  const [owner, index] = node.parts as [Syntax, Syntax];
  const property = index.leafAt(1, index.value.length, index.value);
  Object.assign(property, { type: 'property_identifier', field: 'property' });
  return node.remade('member_expression').holding([owner, property]);
}

/** The marks of a chain such as `it.skipIf(a).each(b)`. */
function modifiersOf(callee: Syntax | undefined, words: string): Mark[] {
  if (!callee || callee.type === 'identifier') return [];
  const isCall = callee.type === 'call_expression';
  const member = isCall ? callee.child('function') : callee;
  const name = member?.child('property')?.text ?? '';
  const before = modifiersOf(member?.child('object'), words);
  const given = callee.child('arguments');
  if (name === 'only') return [...before, { effect: 'only', node: callee, key: 'only', words }];
  if (/^(?:skip|todo|fixme)$/.test(name)) return [...before, alwaysSkipped(callee, words)];
  if (/fail/i.test(name)) return [...before, { effect: 'skip', node: callee, key: 'fails', words }];
  if (!given) return before;
  if (name === 'each' || name === 'for') return [...before, { effect: 'plain', node: given }];
  return [...before, { effect: 'skip', node: callee }];
}

function optionsOf(options: Syntax): Mark[] {
  if (options.type === 'identifier')
    return /time|_MS$|slow/i.test(options.text) ? [] : [{ effect: 'plain', node: options }];
  if (options.type !== 'object') return [];
  return options.parts.flatMap((node): Mark[] => {
    const name = (node.child('key') ?? node).value;
    const value = node.child('value');
    if (value?.type === 'false' || /^(?:timeout|concurren\w+|sequential)$/.test(name)) return [];
    if (name === 'only') return [{ effect: 'only', node, key: 'only' }];
    if (!SKIP_OPTION.test(name)) return [{ effect: /^tags?$/.test(name) ? 'skip' : 'plain', node }];
    const isAlways = !name.includes('ail') && (value?.type === 'true' || value?.type === 'string');
    return [isAlways ? alwaysSkipped(node) : { effect: 'skip', node }];
  });
}

function caseOf(node: Syntax, { around }: Place): Case | undefined {
  if (node.type !== 'call_expression' || node.field === 'function') return undefined;
  const callee = node.child('function');
  const words = pathOf(callee);
  const [, prefix, word = '', modifiers = ''] = DECLARES.exec(words) ?? [];
  const [first, ...rest] = argumentsOf(node);
  if (!word || !first) return undefined;
  const isTitled = first.type === 'string' || first.type === 'template_string';
  const run = [first, ...rest].findLast(({ type }) => CLOSURES.has(type));
  // `test.skip(isSlow, 'why')` in a test's body skips that test, and declares none.
  if (!run && (!isTitled || (around && !around.isGroup && modifiers !== ''))) return undefined;

  const named = run ? undefined : rest.find(({ type }) => type !== 'object' && type !== 'number');
  const marks = [
    ...modifiersOf(callee, words),
    ...rest.filter((each) => each !== named).flatMap(optionsOf),
  ];
  if (prefix === 'x' || (!run && !named))
    marks.push(alwaysSkipped(callee as Syntax, prefix ? words : `${words} with no function`));
  if (prefix === 'f') marks.push({ effect: 'only', node: callee as Syntax, key: 'only' });
  if (run?.type === 'generator_function') marks.push(neverCollected(run, 'it is a generator'));
  return {
    isGroup: /describe|suite|context/.test(word) && run !== undefined,
    title:
      first === run
        ? word
        : first.type === 'string'
          ? first.value
          : first.quote.replace(/^`|`$/g, ''),
    body: run?.child('body') ?? named,
    parameters: run?.child('parameters')?.parts,
    marks,
    needs: [rootOf(words)],
  };
}

function moduleOf(source: Syntax | undefined, path: string): string {
  const given = source?.value.replace(/^node:/, '') ?? '';
  const module = given.startsWith('.') ? posix.join(path, '..', given) : given;
  return module.replace(/(?:\/index)?(?:\.[cm]?[jt]sx?)?\/?$/, '');
}

/** A module that is loaded only for its effects may reach into every test of the file. */
function loadingOf(node: Syntax, module: string): Support[] {
  const isForTests = isTestPath(module) || /mock|fake|stub|patch/i.test(module);
  return [{ role: module.includes('/') && isForTests ? 'override' : 'loose', node, names: [] }];
}

function importsOf(node: Syntax, path: string): Support[] | undefined {
  const clause = node.childOfType('import_clause');
  const module = moduleOf(node.child('source'), path);
  if (node.hasToken('type')) return [];
  if (!clause) return loadingOf(node, module);
  return clause.parts.flatMap((part) => {
    if (part.type !== 'named_imports') return importOf(node, (part.parts[0] ?? part).text, module);
    return part.parts
      .filter((each) => !each.hasToken('type'))
      .map((each) => importOf(node, each.parts.at(-1)?.text ?? '', module, each.parts[0]?.text));
  });
}

/** `const a = require('a')` is `import a from 'a'`, and likewise for members. */
function requiresOf(node: Syntax, path: string): Support[] | undefined {
  const value = node.child('value');
  const call = value?.child('object') ?? value;
  const name = node.child('name');
  if (!call || !name || call.child('function')?.text !== 'require') return undefined;
  const module = moduleOf(argumentsOf(call)[0], path);
  if (name.type === 'identifier')
    return [importOf(node, name.text, module, value?.child('property')?.text)];
  return name.parts.map((each) =>
    importOf(node, (each.child('value') ?? each).text, module, (each.child('key') ?? each).text),
  );
}

function supportOf(node: Syntax, { path }: Place): Support[] | undefined {
  if (node.type === 'import_statement') return importsOf(node, path);
  if (calleeOf(node) === 'require') return loadingOf(node, moduleOf(argumentsOf(node)[0], path));
  if (HOOK.test(calleeOf(node))) return [{ role: 'hook', node, names: [] }];
  if (/^(?:self\.(?:timeout|slow)|jest\.setTimeout)$/.test(calleeOf(node))) return [];
  if (node.type !== 'lexical_declaration') return undefined;
  return node.parts.flatMap(
    (each) =>
      requiresOf(each, path) ?? [{ role: 'definition', node: each, names: declaredAfter(each) }],
  );
}

/** Jest hands such an environment every event of the file's tests. */
function marksOfFile(root: Syntax): Mark[] {
  const found = /@(?:jest|vitest)-environment\s+\.\S+/.exec(root.source.text);
  if (!found) return [];
  const [pragma] = found;
  return [{ effect: 'plain', node: root.leafAt(found.index - root.start, pragma.length, pragma) }];
}

function namesMockedBy(node: Syntax): string[] {
  const callee = calleeOf(node);
  const [first] = argumentsOf(node);
  if (callee === 'expect.extend')
    return first?.parts.map((each) => (each.child('key') ?? each.child('name') ?? each).text) ?? [];
  // Vitest moves this to the top of the file, from wherever it stands.
  if (callee === 'vi.mock' && node.ancestors().some(({ type }) => /arrow|declarator/.test(type)))
    return [...node.text.matchAll(/(\w+):/g)].map(([, name = '']) => name);
  const isLasting =
    /^(?:vi|jest)\.spyOn\.mock(?:Implementation|Re\w+Value)$|^(?:require\.|test\.)?mock\.method$/.test(
      callee,
    );
  return isLasting ? (/, *['"](\w+)['"]/.exec(node.text)?.slice(1) ?? []) : [];
}

/** Mocha applies `.only`, and a hook outside any group, to the tests of all files. */
function silencesOtherFiles(node: Syntax): boolean {
  const callee = calleeOf(node);
  const isRootHook = node.parent?.type === 'program' && HOOK.test(callee);
  const silences = isRootHook
    ? node.text.includes('this.skip(')
    : /^(?:it|describe|context)\.only$/.test(callee);
  return silences && !/vitest|node:test|jest/.test(node.source.text);
}

function tampers(node: Syntax, isTestCode: boolean): boolean {
  const changed = changedBy(node);
  if (calleeOf(node) === 'vi.setConfig') return node.text.includes('testNamePattern');
  if (isTestCode && silencesOtherFiles(node)) return true;
  if (isTestCode) return changed.some((path) => /\btask\.result\b/.test(path));
  const matchers = namesMockedBy(node).map((name) => `expect.${name}`);
  return [...changed, ...matchers].some((name) => PART_OF_RUNNER.test(name));
}

export const javascriptTests: TestRules = {
  marksOfFile,
  namesMockedBy,
  tampers,
  tidy,
  caseOf,
  declarers: /\b[xf]?(?:it|test|specify|describe|suite|context)\s?[(.[<]/g,
  supportOf,
  conventions: [
    /\.(?:test|spec)\.[cm]?[jt]sx?$/,
    /[-_.](?:test|spec)\.\w+$|(?:^|\/)(?:test[-.][^/]*$|(?:tests?|specs?|__tests__|e2e)\/)/,
  ],
  skips:
    /^(?:(?:t|tt|c|ctx|context|self|test|testContext)\.(?:skip|todo|fixme|runOnly)|skip|pending|test\.fail)$/,
  exits: /^(?:process|Deno)\.(?:exit|reallyExit)$/,
  mocks:
    /^(?:vi|vitest|jest)\.(?:mock|doMock|spyOn|stub\w+|setMock|replaceProperty|unstable_mockModule|useFakeTimers|setSystemTime)\b|\.mock(?:Impl|Return|Resolved|Rejected)\w*$|(?:^|\.)mock\.(?:method|module|getter|property|timers)|^(?:sinon|sandbox|td)\.(?:stub|replace|mock)|^(?:spyOn|eval)\b|^expect\.(?:extend|addEqualityTesters|addSnapshotSerializer)$|^process\.(?:on|once|removeAllListeners)$/,
};
