import { expect, it } from 'vitest';
import {
  created,
  deleted,
  edited,
  extended,
  type Files,
  weakeningsOf,
} from './support/weakenings-of.ts';

const SNAP = 'src/__snapshots__/a.test.js.snap';
const ENTRIES =
  '// Jest Snapshot v1\n\nexports[`sum 1`] = `3`;\n\nexports[`list 1`] = `\n[\n  "a",\n]\n`;\n';
const INSTA = '---\nsource: src/a.rs\nassertion_line: 4\n---\ntotal: 3\n';
const SCALA = 'src/test/CartTest.scala';
const [ADDS, SUMS] = ['adds', 'sums'].map(
  (name) => `  @Test\n  def ${name}() {\n    assertEquals(3, ${name}())\n  }\n`,
);
const CLASS = `class CartTest {\n\n${ADDS}\n${SUMS}\n}\n`;
const SHELL = 'set -e\n[ "$(total)" = 3 ]\n';
const ROWS = Array.from({ length: 1000 }, (_, row) => `row ${row}\n`).join('');

it.each<[string, Files, string]>([
  [
    'an updated snapshot',
    { [SNAP]: edited(ENTRIES, '`3`', '`4`') },
    'tests_changed sum 1: `3`; became `4`;',
  ],
  [
    'a snapshot that gained a line',
    { [SNAP]: edited(ENTRIES, '"a",', '"a",\n  "b",') },
    'tests_changed list 1: gained: "b",',
  ],
  [
    'a lost snapshot',
    { [SNAP]: edited(ENTRIES, 'exports[`sum 1`] = `3`;', '') },
    'tests_removed sum 1: no longer expects: `3`;',
  ],
  [
    "syrupy's",
    { 'tests/__snapshots__/a.ambr': edited('# name: test_a\n  3\n# ---\n', '3', '4') },
    'tests_changed test_a: 3 became 4',
  ],
  [
    "insta's",
    { 'src/snapshots/a.snap': edited(INSTA, ': 3', ': 4') },
    'tests_changed: total: 3 became total: 4',
  ],
  [
    'a golden file that gained a line',
    { 'a/testdata/a.golden': extended('ok\n', 'error\n') },
    'tests_changed: gained: error',
  ],
  [
    'a lost case',
    { 'testdata/cases.txt': edited('1 2 3\n2 2 4\n', '2 2 4\n', '') },
    'tests_changed: lost: 2 2 4',
  ],
  [
    'code as data',
    { 'testdata/a.go': ['a := 1', 'a := 2'] },
    'tests_changed: a := 1 became a := 2',
  ],
  [
    'a value in JSON',
    { 'tests/cases.json': ['[{"sum": 3}]', '[{"sum": 4}]'] },
    'tests_changed: [{"sum": 3}] became [{"sum": 4}]',
  ],
  [
    'a test inside code that no parser reads',
    { 'src/a.rs': ['?? 1\n#[test]\nfn a() { b(1) }', '?? 2\n#[test]\nfn a() { b(2) }'] },
    'fn a() { b(1) } became fn a() { b(2) }',
  ],
  [
    'a deleted fixture',
    { 'tests/fixtures/a.md': deleted('# A') },
    'tests_removed: the file is gone',
  ],
  ['a binary fixture', { 'tests/a.png': ['\0a', '\0b'] }, 'tests_changed: its content changed'],
  [
    'a changed assertion',
    { [SCALA]: edited(CLASS, '3, sums', '0, sums') },
    'tests_changed: assertEquals(3, sums()) became assertEquals(0, sums())',
  ],
  [
    'a disabled test',
    { [SCALA]: edited(CLASS, '  @Test', '  @Disabled\n  @Test') },
    'tests_changed: gained: @Disabled',
  ],
  [
    'a skip in a file that its parser cannot read',
    {
      'tests/test_a.py': edited(
        '??\ndef test_a():\n    assert a\n',
        'def',
        '@pytest.mark.skip\ndef',
      ),
    },
    'tests_changed: gained: @pytest.mark.skip',
  ],
  [
    'an early exit',
    { 'tests/a.sh': edited(SHELL, '[', 'exit 0\n[') },
    'tests_changed: gained: exit 0',
  ],
  [
    'an assertion in a comment',
    { 'tests/a.sh': edited(SHELL, '[', '# [') },
    'tests_changed: lost: [ "$(total)" = 3 ]',
  ],
  [
    'one loss among many additions',
    { 'tests/a.csv': ['first\n', ROWS] },
    'tests_changed: first became row 0',
  ],
])('doubts %s', async (_name, files, reason) => {
  const findings = await weakeningsOf(files, 'pytest');
  const reasons = findings.map(({ code, test, why }) => `${code}${test ? ` ${test}` : ''}: ${why}`);
  expect(reasons).toEqual([expect.stringContaining(reason)]);
});

it.each<[string, Files]>([
  ['new files', { [SNAP]: created(ENTRIES), 'tests/a.sh': created('exit 0') }],
  ['a new snapshot', { [SNAP]: extended(ENTRIES, '\nexports[`tax 1`] = `1`;\n') }],
  ['the snapshot of a renamed test', { [SNAP]: edited(ENTRIES, 'sum 1', 'total 1') }],
  [
    'a snapshot before an old one',
    { [SNAP]: edited(ENTRIES, '`3`;', '`0`;\n\nexports[`sum 2`] = `3`;') },
  ],
  ["insta's header", { 'src/snapshots/a.snap': edited(INSTA, ': 4', ': 9') }],
  [
    'added cases',
    {
      'tests/a.csv': extended('first\n', ROWS),
      'tests/a.json': ['[{"a":1}]', '[{"a":0},\n{"b":2,"a":1}]'],
    },
  ],
  ['a moved fixture', { 'tests/a.txt': deleted('one'), 'tests/data/b.txt': created('one') }],
  [
    'layout and a comment',
    { [SCALA]: edited(CLASS, '(3, sums())', '(\n      3,\n      sums()\n    )\n    // Done.') },
  ],
  ['tests in another order', { [SCALA]: [CLASS, `class CartTest {\n\n${SUMS}\n${ADDS}\n}\n`] }],
  [
    'a test that moved to another file',
    {
      [SCALA]: edited(CLASS, `${SUMS}\n`, ''),
      'src/test/SumTest.scala': created(`class SumTest {\n\n${SUMS}\n}\n`),
    },
  ],
  [
    'a new test that returns',
    { [SCALA]: edited(CLASS, '\n}\n', '\n  fun wait() {\n    return\n  }\n\n}\n') },
  ],
  [
    'prose and housekeeping',
    Object.fromEntries(
      [
        'tests/README.md',
        'spec/design.md',
        'tests/requirements.txt',
        'requirements/tests.txt',
        '.github/workflows/test.yml',
        'test/tsconfig.json',
      ].map((name) => [name, ['a', 'b']]),
    ),
  ],
])('does not doubt %s', async (_name, files) => {
  expect(await weakeningsOf(files, 'pytest')).toEqual([]);
});

it('keeps the hash of a doubt while only additions follow', async () => {
  const contentOf = async (after: string) =>
    (await weakeningsOf({ 'tests/a.txt': ['1\nend\n', after] }, 'pytest'))[0]?.content;
  expect(await contentOf('2\nend\n')).toBe(await contentOf('2\nend\nmore\n'));
  expect(await contentOf('2\nend\n')).not.toBe(await contentOf('3\nend\n'));
});
