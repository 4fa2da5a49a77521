/** Finds new test code that replaces a function and never puts it back, so that other tests meet the stand-in. */
import type { Test, TestFile } from '../reading/test-file.ts';
import { changedBy, declaredBy, rootOf, withCutTests } from '../syntax/names.ts';
import { ASSIGNMENTS } from '../syntax/node-types.ts';
import type { Syntax } from '../syntax/syntax.ts';
import type { Findings } from './findings.ts';
import { pairUp } from './pool.ts';

const UNDOES_MOCKS = /restore|resetAllMocks|mockReset|\.stop(?:all)?\b|delattr|reload\(/i;
const HOISTED = /^vi\.mock\b/;
const OWN_MEMBER = /^(?:self|(?:module\.)?exports)\b/;
const PLAIN_VALUE = /^(?:[-\d'"`[{]|(?:true|false|none|nil|null|undefined)$)/i;

interface Swap {
  node: Syntax;
  /** The function that is replaced. */
  name: string;
}

export function compareSwaps(old: TestFile | undefined, now: TestFile, findings: Findings): void {
  const { come } = pairUp(old ? swapsIn(old) : [], swapsIn(now), [({ node }) => node.form]);
  const oldNames = new Set(old?.tests.map(({ name }) => name));
  const oldTests = now.tests.filter(({ name }) => oldNames.has(name));
  for (const swap of come) {
    const { node, name } = swap;
    // The comparison of that test has judged it.
    if (oldTests.some((test) => holds(test, node))) continue;
    const isMet = oldTests.some((test) => meets(test, swap));
    if (!isMet && !now.rules.sharesProcess) continue;
    findings.add(
      { code: 'check_changed', why: `replaces ${name} for other tests: ${node.quote}`, at: node },
      {
        file: now.path,
        content: [node.form],
        node,
        ifCalled: isMet ? undefined : name,
      },
    );
  }
}

function holds({ node: { start, end } }: Test, node: Syntax): boolean {
  return start <= node.start && node.end <= end;
}

/** What a test does reaches only the tests after it. */
function meets({ node: own, scope }: Test, { node, name }: Swap): boolean {
  const isLater =
    own.start > node.start ||
    HOISTED.test(node.text) ||
    !scope.file.tests.some((test) => holds(test, node));
  return isLater && new RegExp(`\\b${name}\\(`).test(own.text);
}

function swapsIn(file: TestFile): Swap[] {
  const { root, rules } = file;
  const nodes = withCutTests(root);
  const mocked = UNDOES_MOCKS.test(root.text)
    ? []
    : nodes.flatMap((node) => rules.namesMockedBy?.(node).map((name) => ({ node, name })) ?? []);
  return [...assignedOnce(nodes), ...mocked].filter(({ name }) => /^\w+$/.test(name));
}

/** A second assignment may put the first value back. */
function assignedOnce(nodes: Syntax[]): Swap[] {
  const own = new Set(
    nodes.flatMap((node) => {
      const isImport = /^require\(|^await import\(/.test(node.child('value')?.text ?? '');
      const parameters = node.child('parameters') ?? node.child('receiver');
      return [...(isImport ? [] : declaredBy(node)), ...(parameters?.text.match(/\w+/g) ?? [])];
    }),
  );
  const byPath = new Map<string, Syntax[]>();
  for (const node of nodes.filter(({ type }) => ASSIGNMENTS.has(type))) {
    const [path = ''] = node.parts[0]?.text.endsWith(']') ? [] : changedBy(node);
    if (!byPath.get(path)?.push(node)) byPath.set(path, [node]);
  }
  return [...byPath].flatMap(([path, [node, again]]) =>
    node &&
    !again &&
    !PLAIN_VALUE.test(node.child('right')?.text ?? '0') &&
    !own.has(rootOf(path)) &&
    !OWN_MEMBER.test(path)
      ? { node, name: path.slice(path.lastIndexOf('.') + 1) }
      : [],
  );
}
