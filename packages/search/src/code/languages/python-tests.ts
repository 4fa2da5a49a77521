/** pytest and unittest. */
import { posix } from 'node:path';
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
import { findCall } from '../tests/syntax/effects.ts';
import {
  calleeOf,
  changedBy,
  declaredAfter,
  namesInPattern,
  pathOf,
  rootOf,
} from '../tests/syntax/names.ts';
import { isFunction } from '../tests/syntax/node-types.ts';
import { firstPartOf, unwrapped, withPlainQuotes } from '../tests/syntax/plain-tree.ts';
import type { Syntax } from '../tests/syntax/syntax.ts';

const HOOK =
  /^(?:(?:async)?(?:set_?up|tear_?down)(?:_?(?:class|module|method|function|TestData))?)$/i;
const OVERRIDE =
  /^(?:pytest_generate_tests|pytest_plugins|load_tests|run|__call__|_callTestMethod|failureException|__getattribute__)$/;
const RUNNER = /^(?:pytest_\w+|collect_ignore\w*)$/;
const SKIPS_ITS_CALLER = /^pytest\.(?:skip|xfail|exit|importorskip)\b|(?:^|\.)SkipTest$/;
const WITH_NO_BEARING =
  /^(?:staticmethod|classmethod|(?:typing\.)?(?:no_type_check|override)|pytest\.mark\.timeout)$/;
const KNOWN_MARK = /\.(?:parametrize|usefixtures|filterwarnings|asyncio|anyio|trio|django_db)$/;

function tidy(node: Syntax): Syntax | undefined {
  const { type, parts } = node;
  if (type === 'type') return undefined;
  if (type === 'token') return node.value === '->' ? undefined : node;
  if (type !== 'slice')
    node.holding(node.children.filter(({ type, value }) => type !== 'token' || value !== ':'));
  if (type === 'typed_parameter') return unwrapped(node);
  if (type === 'typed_default_parameter') node.type = 'default_parameter';
  if (type === 'expression_list' || type === 'tuple_pattern' || type === 'pattern_list')
    node.type = type === 'expression_list' ? 'tuple' : 'pattern_list';
  if (type === 'string_start')
    return /b/i.test(node.text) || /r/i.test(node.text)
      ? node.remade('token', node.text.toLowerCase().replace(/[^br]/g, ''))
      : undefined;
  if (type === 'string_end') return undefined;
  if (type === 'string_content') node.value = withPlainQuotes(node.text);
  if (type === 'concatenated_string') return joined(node);
  if (
    type === 'expression_statement' &&
    parts.length === 1 &&
    /^(?:string|ellipsis)$/.test(parts[0]?.type ?? '')
  )
    return undefined;
  if (type === 'assignment' && !node.child('right') && parts.length === 1)
    node.type = 'annotated_name';
  if (type === 'decorator')
    return Object.assign(firstPartOf(node), { field: 'decorator', start: node.start });
  if (type !== 'decorated_definition') return node;
  const definition = node.child('definition') ?? node;
  definition.start = node.start;
  return definition.holding([...node.childrenAt('decorator'), ...definition.children]);
}

/** A formatter may split a string in two, or join two. */
function joined(strings: Syntax): Syntax {
  const pieces: Syntax[] = [];
  for (const piece of strings.children.flatMap(({ children }) => children)) {
    const last = pieces.at(-1);
    if (last?.type === 'string_content' && piece.type === last.type)
      pieces[pieces.length - 1] = strings.remade(last.type, last.value + piece.value);
    else if (piece.type !== 'token' || pieces.length === 0) pieces.push(piece);
  }
  return strings.remade('string').holding(pieces);
}

function markOf(node: Syntax): Mark[] {
  const path = pathOf(node);
  if (WITH_NO_BEARING.test(path)) return [];
  if (/(?:^|\.)skip$/.test(path)) return [alwaysSkipped(node)];
  if (/(?:^|\.)(?:fixture|nottest|property)$/.test(path)) return [neverCollected(node, node.quote)];
  if (/(?:^|\.)(?:example|parameters)$/.test(path)) return [{ effect: 'row', node }];
  // The configuration may deselect a mark of the project's own.
  const isOwnMark = /(?:^|\.)mark\./.test(path) && !KNOWN_MARK.test(path);
  if (!isOwnMark && !/skip|xfail|expectedFailure/i.test(path)) return [{ effect: 'plain', node }];
  const conditions =
    node.child('arguments')?.parts.filter(({ text }) => !text.startsWith('reason')) ?? [];
  return [
    {
      effect: 'skip',
      node,
      key: [path.replace(/.*\./, ''), ...conditions.map(({ form }) => form)].join(),
    },
  ];
}

function parametersOf(definition: Syntax): Syntax[] {
  return (
    definition.child('parameters')?.parts.filter(({ text }) => !/^(?:self|cls)$/.test(text)) ?? []
  );
}

/** Its parameters but for those that a table fills, and what `usefixtures` names. */
function fixturesOf(definition: Syntax): string[] {
  const namedBy = (mark: string, count?: number): string[] =>
    definition
      .childrenAt('decorator')
      .filter((node) => pathOf(node).endsWith(mark))
      .flatMap((node) => node.child('arguments')?.parts.slice(0, count) ?? [])
      .flatMap(({ text }) => text.match(/\w+/g) ?? []);
  const filled = namedBy('parametrize', 1);
  const asked = parametersOf(definition).flatMap(namesInPattern);
  return [...asked.filter((name) => !filled.includes(name)), ...namedBy('usefixtures')];
}

function isTestFunction(node: Syntax): boolean {
  return (
    node.type === 'function_definition' && /^(?:test|runTest$)/.test(node.child('name')?.text ?? '')
  );
}

function isFixture(node: Syntax): boolean {
  return node.childrenAt('decorator').some((each) => /fixture$/.test(pathOf(each)));
}

function caseOf(node: Syntax, { path }: Place): Case | undefined {
  const isClass = node.type === 'class_definition';
  if ((!isClass && !isTestFunction(node)) || isFixture(node) || path.endsWith('conftest.py'))
    return undefined;
  if (node.ancestors().some(isFunction)) return undefined;
  const title = node.child('name')?.text ?? '';
  const body = node.child('body');
  const marks = node.childrenAt('decorator').flatMap(markOf);
  if (isClass) {
    const isGroup =
      /^Test|Test(?:s|Case)?$/.test(title) ||
      (body?.all((each) => !isFunction(each)).some(isTestFunction) ?? false);
    return isGroup
      ? { isGroup, title, body, marks: [...marks, ...marksOfClass(node, title)] }
      : undefined;
  }
  if (node.hasToken('async'))
    marks.push({
      effect: 'plain',
      node: node.child('name') as Syntax,
      key: 'async',
      words: 'async',
    });
  const yields = body?.all((each) => !isFunction(each)).find(({ type }) => type === 'yield');
  if (yields) marks.push(neverCollected(yields, 'it yields, so its body does not run'));
  return { title, body, marks, parameters: parametersOf(node), needs: fixturesOf(node) };
}

function marksOfClass(node: Syntax, title: string): Mark[] {
  const name = node.child('name') as Syntax;
  const bases = node.child('superclasses')?.parts.filter(({ text }) => text !== 'object') ?? [];
  const marks = bases.map(
    (base): Mark => ({ effect: 'plain', node: base, words: `the base class ${base.quote}` }),
  );
  if (bases.some(({ text }) => /Test|Case|Base/.test(text))) return marks;
  const heirs = node.parent?.children.map((each) => (each.standsFor ?? each).child('superclasses'));
  if (heirs?.some((list) => list?.parts.some(({ text }) => text === title))) return marks;
  if (!title.startsWith('Test'))
    return [...marks, neverCollected(name, `${title} is not a test class`)];
  const maker = node
    .child('body')
    ?.children.find((each) => /^__(?:init|new)__$/.test(each.child('name')?.text ?? ''));
  return maker ? [...marks, neverCollected(maker, `${title} has a constructor`)] : marks;
}

function marksBy(statement: Syntax): Mark[] {
  if (isFunction(statement) || statement.type === 'class_definition') return [];
  return statement
    .all((node) => !isFunction(node))
    .flatMap((node) => {
      const [target] = changedBy(node);
      const value = node.child('right') ?? node.child('arguments')?.parts[0];
      if (target === '__test__' && value?.text !== 'True')
        return [neverCollected(node, node.quote)];
      if (target === '__unittest_skip__') return [alwaysSkipped(node)];
      if (!value || rootOf(target ?? '') !== 'pytestmark') return [];
      return (/^(?:list|tuple)$/.test(value.type) ? value.parts : [value]).flatMap(markOf);
    });
}

function importsOf(statement: Syntax, path: string): Support[] {
  const given = statement.child('module_name')?.text;
  const levels = /^\.*/.exec(given ?? '')?.[0].length ?? 0;
  const folder = posix
    .join(path, '../'.repeat(levels))
    .replace(/^\.\/|\/$/g, '')
    .split('/');
  const module = levels > 0 ? [...folder, given?.slice(levels)].filter(Boolean).join('.') : given;
  if (statement.childOfType('wildcard_import'))
    return [importOf(statement, '*', module ?? '', '*')];
  return statement.childrenAt('name').map((each) => {
    const name = (each.child('name') ?? each).text;
    const alias = each.child('alias')?.text;
    if (module) return importOf(statement, alias ?? name, module, name);
    return importOf(statement, alias ?? rootOf(name), alias ? name : rootOf(name));
  });
}

function supportOf(node: Syntax, { path, around }: Place): Support[] | undefined {
  if (node.type === 'future_import_statement') return [];
  if (node.type.startsWith('import_')) return importsOf(node, path);
  if (
    node.type === 'if_statement' &&
    /^(?:\w+\.)?TYPE_CHECKING$/.test(node.child('condition')?.text ?? '') &&
    !node.child('alternative')
  )
    return [];
  const isConditional = node.type === 'if_statement' || node.type === 'try_statement';
  const inner = isConditional
    ? node.all((each) => !isFunction(each)).filter(({ parent }) => parent?.type === 'block')
    : [node];
  const declared = inner.flatMap((each) =>
    each.type.startsWith('import_')
      ? importsOf(each, path).flatMap(({ names }) => names)
      : declaredAfter(each),
  );
  const touched = [...declared, ...inner.flatMap(changedBy).map(rootOf)];
  const isConftest = path.endsWith('conftest.py');
  const isAutouse = node
    .childrenAt('decorator')
    .some(({ text }) => /autouse\s*=\s*(?!False)\w/.test(text));
  const needs = isFixture(node) ? fixturesOf(node) : [];
  const redirectsImports = inner.flatMap(changedBy).some((each) => each === 'sys.path.insert');
  if (isConftest && (isAutouse || redirectsImports || touched.some((name) => RUNNER.test(name))))
    return [{ role: 'runner', node, names: [], needs }];
  const [first = ''] = declared;
  if (isAutouse || (OVERRIDE.test(first) && (around || first !== 'run')))
    return [{ role: 'override', node, names: [], needs }];
  if (HOOK.test(first) && isFunction(node) && !isFixture(node))
    return [{ role: 'hook', node, names: [] }];
  if (declared.length === 0 || /__name__/.test(node.child('condition')?.text ?? ''))
    return undefined;

  const given = /\bname\s*=\s*['"](\w+)/.exec(node.child('decorator')?.text ?? '')?.[1];
  const members = around ? declared.map((name) => `self.${name}`) : [];
  const plain = around && isFunction(node) && !isFixture(node) ? [] : declared;
  return [
    {
      role: 'definition',
      node,
      names: [...members, ...(given && isFixture(node) ? [given] : plain)],
      needs,
    },
  ];
}

function namesMockedBy(node: Syntax): string[] {
  const isLasting = /^setattr$|\bpatch(?:\.object)?\.start$/.test(calleeOf(node));
  return isLasting ? (/(\w+)['"]/.exec(node.text)?.slice(1) ?? []) : [];
}

function tampers(node: Syntax, isTestCode: boolean): boolean {
  if (isTestCode) return changedBy(node).some((path) => path.startsWith('request.session.items'));
  if (node.type === 'import_from_statement')
    return /^from pytest import .*\b(?:skip|xfail|exit|importorskip)\b/s.test(node.text);
  return findCall([node], SKIPS_ITS_CALLER) !== undefined;
}

export const pythonTests: TestRules = {
  tidy,
  caseOf,
  supportOf,
  marksBy,
  conventions: [
    /(?:^|\/)test_[^/]*\.py$|_test\.py$/,
    /(?:^|\/)test[^/]*\.py$/,
    /(?:^|\/)test(?:s|ing)?\//,
  ],
  collected: /(?:^|\/)test[^/]*\.py$|_test\.py$/,
  sees: (user, definer) =>
    definer.endsWith('conftest.py') && user.startsWith(definer.slice(0, -'conftest.py'.length)),
  rebindsNames: true,
  skips:
    /^(?:pytest\.)?(?:skip|xfail|importorskip)(?:\.Exception)?$|(?:^|\.)(?:skipTest|SkipTest|Skipped)$|\.(?:add_marker|applymarker)$/,
  exits: /^(?:sys\.exit|os\._exit|_exit|exit|quit|pytest\.exit|SystemExit)$/,
  mocks:
    /^(?:(?:unittest\.)?mock\.|mocker\.)?patch\b|^monkeypatch\.|MonkeyPatch|^(?:setattr|exec|globals|freeze_time|sys\.settrace)\b/,
  namesMockedBy,
  sharesProcess: true,
  tampers,
};
