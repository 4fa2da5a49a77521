import { expect, it } from 'vitest';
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
