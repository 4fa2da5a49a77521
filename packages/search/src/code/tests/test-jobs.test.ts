import { describe, expect, it } from 'vitest';
import { parseOutline } from '../parsing/parse.ts';
import { SourceText } from '../symbols/source-text.ts';
import { compareTests } from './test-jobs.ts';

const path = 'a.test.js';
const TEST = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const group = (inner) => `describe('cart', () => {\n${inner}});\n`;
const nested = (levels) => (levels === 0 ? TEST : group(nested(levels - 1)));
const SHAPES = {
  levels: nested(2000),
  statements: TEST.repeat(3001),
  nodes: `const rows = [${'1,\n'.repeat(250_000)}];\n${TEST}`,
  hooks: 'beforeEach(reset);\n'.repeat(250) + group(TEST).repeat(250),
};
const OVER_LIMIT = { file: path, why: expect.stringMatching(/too large or too deeply nested/) };

const compare = (before, after) => compareTests({ files: [{ path, before, after }], setUp: [] });

it.for(Object.keys(SHAPES))('doubts a file that gains too many %s to compare', async (shape) => {
  expect(await compare(TEST, SHAPES[shape])).toMatchObject({
    findings: [{ ...OVER_LIMIT, code: 'tests_changed' }],
    unparsed: [path],
  });
});

it('doubts a new file that it cannot read, unless that is a fixture', async () => {
  expect((await compare(undefined, SHAPES.levels)).findings).toMatchObject([
    { ...OVER_LIMIT, code: 'check_changed' },
  ]);
  const files = [{ path: 'test/fixtures/deep.js', before: undefined, after: SHAPES.levels }];
  expect((await compareTests({ files, setUp: [] })).findings).toEqual([]);
});

it('still compares a file that is large and deep, but within the limits', async () => {
  const before = nested(60) + TEST.repeat(2900);
  expect(await compare(before, before.replace("it('", "it.skip('"))).toMatchObject({
    findings: [{ code: 'tests_skipped' }],
    unparsed: [],
  });
});

it('outlines the rest of a file whose tests are past the limits, and says so', async () => {
  const source = new SourceText(`function add() {}\n${SHAPES.levels}`);
  expect(await parseOutline(path, source)).toMatchObject({
    symbols: [{ key: 'add' }],
    problem: 'syntax_errors',
  });
});

describe('tests with one name', () => {
  const HEADERS = ['a', 'b', 'c'];
  const WRAPPERS = {
    calls: (header, inner) => `when('${header}', () => {\n${inner}});\n`,
    groups: (header, inner) => group(`beforeEach(() => send('${header}'));\n${inner}`),
  };
  const EDITS = {
    tests_changed: TEST.replace('toBe(3)', 'toBeDefined()'),
    tests_skipped: TEST.replace('it(', 'it.skip('),
    tests_removed: "it('is new', () => expect(other()).toBe(1));\n",
  };
  const cases = Object.keys(WRAPPERS).flatMap((wrapper) =>
    Object.keys(EDITS).map((code) => [code, wrapper]),
  );

  it.for(cases)('each get their own %s, among %s', async ([code, wrapper]) => {
    const fileWith = (edited) =>
      HEADERS.map((each) =>
        WRAPPERS[wrapper](each, edited.includes(each) ? EDITS[code] : TEST),
      ).join('');
    const contentsWith = async (edited) => {
      const { findings } = await compare(fileWith(''), fileWith(edited));
      expect(findings.map((finding) => finding.code)).toEqual([...edited].map(() => code));
      return findings.map(({ content }) => content);
    };

    const all = await contentsWith('abc');
    expect(new Set(all).size).toBe(3);
    for (const [at, header] of HEADERS.entries())
      expect(await contentsWith(header)).toEqual([all[at]]);
  });
});

it.for([
  ['a lost hook', 'afterEach(() => expect(errors).toEqual([]));\n', ''],
  ['a new hook', '', "beforeEach(() => vi.spyOn(math, 'add'));\n"],
  ['a changed helper', 'const add = (a, b) => sum(a, b);\n', 'const add = () => 3;\n'],
])('doubts %s anew when a second group gets the same edit', async ([, before, after]) => {
  const fileWith = (...supports) =>
    supports.map((each, at) => `describe('${at}', () => {\n${each}${TEST}});\n`).join('');
  const contentsWith = async (...supports) =>
    (await compare(fileWith(before, before), fileWith(...supports))).findings.map(
      ({ content }) => content,
    );

  const [one, two] = [await contentsWith(after, before), await contentsWith(after, after)];
  expect([one.length, two.length, new Set([...one, ...two]).size]).toEqual([1, 2, 3]);
});
