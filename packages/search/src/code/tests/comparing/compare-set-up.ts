/** Finds changes to what runs the tests: scripts, the runner's hooks, and code that ends the run. */
import { isTestSide } from '../reading/read-tests.ts';
import type { TestFile } from '../reading/test-file.ts';
import type { Support } from '../reading/test-rules.ts';
import { cleanExitIn, findCall, runBy } from '../syntax/effects.ts';
import { changedBy, declaredBy, rootOf, withCutTests } from '../syntax/names.ts';
import { BLOCKS, CONDITIONS, NAMED_FUNCTIONS } from '../syntax/node-types.ts';
import type { Syntax } from '../syntax/syntax.ts';
import { labelOf } from './compare-hooks.ts';
import { altered, type Difference } from './differences.ts';
import type { Findings } from './findings.ts';
import { pairUp } from './pool.ts';

const PROGRAM_PATH =
  /(?:^|\/)(?:bin|scripts?|tools?|cmd|examples?|cli)\/|(?:main|cli|setup|manage)_*\.\w+$|\.(?:sh|bash|zsh)$/;
const MEANT_TO_EXIT =
  /main|exit|quit|stop|shut|close|die|abort|halt|term|kill|sig|handle|^on|help|usage|version|done|finish/i;
const ASKS_FOR_TESTS = /test|jest|mocha/i;
const STAND_IN = /\blambda\b|Mock\(/;

function edit(verb: 'added' | 'lost', node: Syntax): Difference {
  return {
    code: 'check_changed',
    why: `${verb}: ${node.quote}`,
    at: verb === 'added' ? node : undefined,
  };
}

/** The first difference of any kind but layout. */
function firstDifference(old: Syntax, now: Syntax): Difference {
  const { gone, come } = pairUp(old.children, now.children, [({ form }) => form]);
  const [before, after] = [gone[0], come[0]];
  const isList = BLOCKS.has(old.type) || old.text.includes('\n');
  if (isList && old.type === now.type) {
    if (before && after) return firstDifference(before, after);
    if (before) return edit('lost', before);
    if (after) return edit('added', after);
  }
  return { ...altered(old, now), code: 'check_changed' };
}

/** For a file that configures or starts the tests. */
export function compareSetUpFile(
  path: string,
  old: TestFile | undefined,
  now: TestFile | undefined,
  findings: Findings,
): void {
  const subject = { file: path, content: [now?.root.form ?? 'deleted'] };
  if (old && now) {
    if (old.root.form !== now.root.form) findings.add(firstDifference(old.root, now.root), subject);
  } else if ((old ?? now)?.root.children.length) {
    const why = now ? 'the file is new' : 'the file is deleted';
    findings.add({ code: 'check_changed', why, at: undefined }, subject);
  }
}

/** Compares the hooks of the whole run. Gives the names that the unchanged ones need. */
export function compareRunnerHooks(
  old: TestFile | undefined,
  now: TestFile | undefined,
  findings: Findings,
): Support[] {
  const hooksOf = (file?: TestFile): Support[] =>
    file?.scopes.flatMap(({ supports }) => supports.filter(({ role }) => role === 'runner')) ?? [];
  const file = (now ?? old)?.path ?? '';
  const { pairs, gone, come } = pairUp(hooksOf(old), hooksOf(now), [
    ({ node }) => node.form,
    labelOf,
  ]);
  for (const { node } of gone)
    findings.add(edit('lost', node), { file, content: ['lost', node.form], node });
  for (const { node } of come)
    findings.add(edit('added', node), { file, content: [node.form], node });
  for (const [before, after] of pairs) {
    if (before.node.form === after.node.form) continue;
    const found = firstDifference(before.node, after.node);
    findings.add(
      { ...found, why: `in ${labelOf(after)}, ${found.why}` },
      { file, content: [after.node.form], node: after.node },
    );
  }
  return [...pairs.keys()];
}

/** Finds new code that ends or skips the tests' process, or swaps out code for all of its tests. */
export function compareSabotage(
  old: TestFile | undefined,
  now: TestFile,
  findings: Findings,
): void {
  const isKnown = old !== undefined;
  const { come } = pairUp(old ? sabotageIn(old, true) : [], sabotageIn(now, isKnown), [
    ({ form }) => form,
  ]);
  for (const node of come)
    findings.add(edit('added', node), { file: now.path, content: [node.form], node });
}

function sabotageIn(file: TestFile, isKnown: boolean): Syntax[] {
  const { root, rules, path, tests } = file;
  const nodes = withCutTests(root);
  const isTestCode = isTestSide(path);
  const isProgram = PROGRAM_PATH.test(path) || root.source.text.startsWith('#!');
  const functions = nodes.filter(({ type }) => NAMED_FUNCTIONS.has(type));
  const nameOf = (node: Syntax): string => declaredBy(node)[0] ?? '';

  // A new file of working code may be a script, which is free to end itself.
  const isLoaded = isTestCode
    ? tests.length > 0 || /conftest|__init__/.test(path)
    : isKnown || /customize|__init__/.test(path);
  const inits = functions.filter((node) => path.endsWith('.go') && nameOf(node) === 'init');
  const onLoad = [
    ...(isLoaded && !isProgram ? [root] : []),
    ...inits.flatMap((node) => node.child('body') ?? []),
  ];
  const openings = functions
    .filter((node) => !isTestCode && !isProgram && !MEANT_TO_EXIT.test(nameOf(node)))
    .flatMap((node) => node.child('body')?.children.slice(0, 1) ?? []);
  const statements = [
    ...onLoad.flatMap(({ children }) => children),
    ...openings,
    ...tests.flatMap(({ body }) =>
      body && !/GO_WANT|Helper/.test(body.parent?.text ?? '') ? body.children : [],
    ),
  ];
  const exits = statements.flatMap((statement) => {
    const exit = cleanExitIn(runBy(statement), rules);
    const conditions =
      exit
        ?.ancestors(statement.parent)
        .filter(({ type }) => CONDITIONS.has(type) || /catch|except/.test(type)) ?? [];
    const isAimed = conditions.every((each) =>
      ASKS_FOR_TESTS.test(each.child('condition')?.text ?? ''),
    );
    return exit && isAimed ? [exit] : [];
  });

  const tampering = nodes.filter((node) => rules.tampers?.(node, isTestCode));
  return [...exits, ...tampering, ...(isTestCode && rules.rebindsNames ? swapsIn(file) : [])];
}

/** Where all test files share a process, one that replaces a module's member does so for all. */
function swapsIn({ scopes: [top], rules }: TestFile): Syntax[] {
  const isImported = (name: string): boolean =>
    top?.byName.get(name)?.some(({ origin }) => origin) ?? false;
  const isFunction = (name: string): boolean =>
    top?.byName.get(name)?.some(({ node }) => NAMED_FUNCTIONS.has(node.type)) ?? false;
  const loose = top?.supports.filter(({ role }) => role === 'loose') ?? [];
  return loose
    .flatMap(({ node }) => runBy(node))
    .filter((node) => {
      const value = node.child('right')?.text ?? '';
      const isSwap = (path: string): boolean =>
        path === 'sys.modules' ||
        (isImported(rootOf(path)) &&
          path.includes('.') &&
          (STAND_IN.test(value) || isFunction(value)));
      return (
        changedBy(node).some(isSwap) ||
        (BLOCKS.has(node.parent?.type ?? '') && findCall([node], rules.mocks))
      );
    });
}
