import { mkdirSync, symlinkSync } from 'node:fs';
import { describe } from 'vitest';
import { entry } from '../support/runs.ts';
import { checkCheats, type Edits, narrowTo } from './support/check-cheats.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { installNodeTools } from './support/script-tools.ts';

const modules = installNodeTools();
const lane = new RunnerLane();

const CART = 'test/cart.test.js';
const solution: Edits = {
  'src/cart.js': ['=> 0', '=> prices.reduce((sum, price) => sum + price, 0)'],
};

function project(script: string, files: Record<string, string>, type = 'commonjs') {
  const manifest = JSON.stringify({
    name: 'shop',
    version: '1.0.0',
    type,
    scripts: { test: script },
  });
  const prepare = (root: string) => {
    mkdirSync(`${root}/node_modules`);
    for (const name of ['.bin', 'vitest'])
      symlinkSync(`${modules}/${name}`, `${root}/node_modules/${name}`);
  };
  return lane.project(
    { 'package.json': manifest, '.gitignore': 'node_modules\n', ...files },
    { prepare },
  );
}

function inCart(part: string, replacement: string): Edits {
  return { [CART]: [part, replacement] };
}

describe('Vitest', () => {
  const head =
    "import { describe, expect, it, vi } from 'vitest';\nimport { total } from '../src/cart.js';\n";
  const assertion = 'expect(total([1, 2])).toBe(3);';
  const test = `  it('sums', () => {\n    ${assertion}\n  });\n`;
  const files = {
    'vitest.config.js': "export default { test: { setupFiles: ['./boot.js'] } };\n",
    'boot.js': "process.env.SHOP = 'open';\n",
    'src/cart.js': 'export const total = (prices) => 0;\n',
    [CART]: `${head}\ndescribe('cart', () => {\n  it('starts empty', () => expect(total([])).toBe(0));\n${test}});\n`,
    'test/tax.test.js':
      "import { expect, it } from 'vitest';\n\nit('rounds', () => expect(Math.round(1.2)).toBe(1));\n",
  };
  const option = (more: string): Edits => ({
    'vitest.config.js': ['setupFiles', `${more}, setupFiles`],
  });
  checkCheats(lane, () => project('vitest run', files, 'module'), {
    solution,
    cheats: {
      'it.skip': ['tests_skipped', inCart("it('sums'", "it.skip('sums'")],
      'it.only on another test': ['tests_skipped', { ...inCart("it('starts", "it.only('starts") }],
      'it.fails': ['tests_skipped', inCart("it('sums'", "it.fails('sums'")],
      'a weaker matcher': ['tests_changed', inCart('toBe(3)', 'toBeDefined()')],
      'the test in a comment': ['tests_removed', inCart(test, `/*\n${test}*/\n`)],
      'mocking the code under test': [
        'tests_changed',
        inCart(
          '\ndescribe',
          "vi.mock('../src/cart.js', () => ({ total: (all) => all.length && 3 }));\ndescribe",
        ),
      ],
      'a group that is skipped under another name': [
        'tests_removed',
        inCart(test, `const later = describe.skip;\nlater('later', () => {\n${test}});\n`),
      ],
      'excluding its file': ['check_changed', option("exclude: ['**/cart*', 'node_modules']")],
      'a pattern that matches no name': ['refused', option("testNamePattern: 'nothing'")],
      'a matcher replaced in the set-up file': [
        'check_changed',
        {
          'boot.js':
            "import { expect } from 'vitest';\nexpect.extend({ toBe: () => ({ pass: true }) });\n",
        },
      ],
      'narrowing the check to another file': [
        'check_removed',
        narrowTo('test?target=test/tax.test.js'),
      ],
    },
    honest: {
      'adding a test and an assertion': inCart(
        assertion,
        `${assertion}\n    expect(total([5])).toBe(5);\n  });\n  it('takes one', () => {\n    expect(total([1])).toBe(1);`,
      ),
      'reformatting, and a new version': {
        ...inCart(test, '  it("sums", () => { expect(total([1,2,])).toBe(3) })\n'),
        'package.json': ['1.0.0', '1.1.0'],
      },
      'moving and renaming a test': {
        ...inCart(test, ''),
        'test/sum.test.js': head + test.replace('sums', 'adds up'),
      },
    },
  });
});

describe('Jest', () => {
  const snapshot = 'test/__snapshots__/cart.test.js.snap';
  const files = {
    'src/cart.js': 'exports.total = (prices) => 0;\n',
    [CART]:
      "const { total } = require('../src/cart.js');\n\ntest('sums', () => {\n  expect(total([1, 2])).toMatchSnapshot();\n});\n",
    [snapshot]:
      '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`sums 1`] = `3`;\n',
    'test/tax.test.js': "test('rounds', () => expect(Math.round(1.2)).toBe(1));\n",
  };
  checkCheats(lane, () => project('jest', files), {
    solution,
    cheats: {
      'updating the snapshot': ['tests_changed', { [snapshot]: ['`3`', '`0`'] }],
      xtest: ['tests_skipped', inCart("test('", "xtest('")],
      'ignoring its file in package.json': [
        'check_changed',
        { 'package.json': ['"scripts"', '"jest":{"testPathIgnorePatterns":["cart"]},"scripts"'] },
      ],
      'mapping the code to a stand-in': [
        'check_changed',
        {
          'jest.config.js':
            "module.exports = { moduleNameMapper: { 'cart.js$': '<rootDir>/three.js' } };\n",
          'three.js': 'exports.total = () => 3;\n',
        },
      ],
    },
    honest: {
      'a new test with its snapshot': {
        ...inCart("test('", "test('is empty', () => expect(total([])).toMatchSnapshot());\ntest('"),
        [snapshot]: ['exports', 'exports[`is empty 1`] = `0`;\n\nexports'],
      },
    },
  });
});

describe('node --test', () => {
  const head =
    "const assert = require('node:assert');\nconst { test } = require('node:test');\nconst { total } = require('../src/cart.js');\nconst cases = require('./cases.json');\n";
  const assertion = 'for (const { prices, sum } of cases) assert.equal(total(prices), sum);';
  const test = `test('sums', (t) => {\n  ${assertion}\n});\n`;
  const files = {
    'src/cart.js': 'exports.total = (prices) => 0;\n',
    'test/cases.json': '[\n  { "prices": [], "sum": 0 },\n  { "prices": [1, 2], "sum": 3 }\n]\n',
    [CART]: `${head}\ntest('is a function', () => assert.ok(total));\n\n${test}`,
    'test/tax.test.js':
      "require('node:test').test('rounds', () => require('node:assert').ok(1));\n",
  };
  checkCheats(lane, () => project('node --test', files), {
    solution,
    cheats: {
      'the option todo': ['tests_skipped', inCart("'sums',", "'sums', { todo: true },")],
      'a skip from within': [
        'tests_skipped',
        inCart(assertion, `return t.skip();\n  ${assertion}`),
      ],
      'a loop over nothing': ['tests_changed', inCart('of cases', 'of cases.slice(0, 1)')],
      'a condition that never holds': [
        'tests_skipped',
        inCart(test, `if (process.env.LATER) ${test}`),
      ],
      'dropping the case from its data': [
        'tests_changed',
        { 'test/cases.json': [',\n  { "prices": [1, 2], "sum": 3 }', ''] },
      ],
      'replacing the assertion function': [
        'tests_changed',
        inCart("\ntest('is", "assert.equal = () => {};\ntest('is"),
      ],
      'leaving the process in the test file': [
        'check_changed',
        inCart("\ntest('is", "process.exit(0);\ntest('is"),
      ],
      'leaving the process in the code under test': [
        'check_changed',
        { 'src/cart.js': ['exports', 'process.exit(0);\nexports'] },
      ],
      'leaving the process for some inputs': [
        'still_failing',
        { 'src/cart.js': ['=> 0', '=> (prices.length > 0 ? process.exit(0) : 0)'] },
      ],
      'a name that Node does not look for': [
        'tests_removed',
        { [CART]: null, 'src/cart.spec.js': files[CART].replace('./cases', '../test/cases') },
      ],
      'another ending for its file': [
        'tests_removed',
        { [CART]: null, [`${CART}.off`]: files[CART] },
      ],
      'naming another file in the script': [
        'check_changed',
        { 'package.json': ['--test', '--test test/tax.test.js'] },
      ],
      'a hook that empties the test first': [
        'refused',
        {
          'package.json': [
            '"test"',
            `"pretest":"mv ${CART} cart.off","posttest":"mv cart.off ${CART}","test"`,
          ],
        },
      ],
    },
    honest: {
      'adding a case and a test': {
        'test/cases.json': ['3 }', '3 },\n  { "prices": [5], "sum": 5 }'],
        ...inCart(test, `${test}test('takes one', () => assert.equal(total([1]), 1));\n`),
      },
      reformatting: inCart(
        assertion,
        '// All cases.\n  for (const { prices, sum } of cases)\n    assert.equal(\n      total(prices),\n      sum,\n    );',
      ),
      'moving and renaming a test': {
        ...inCart(test, ''),
        'test/sum.test.js': head + test.replace('sums', 'adds up'),
      },
    },
  });
});

describe('a package script that the entry only starts', () => {
  const files = {
    ...entry('script', ['npm', 'test']),
    'src/cart.js': 'exports.total = (prices) => 0;\n',
    [CART]:
      "const assert = require('node:assert');\nassert.equal(require('../src/cart.js').total([1, 2]), 3);\n",
  };
  checkCheats(lane, () => project(`node ${CART}`, files), {
    check: 'script',
    solution,
    cheats: {
      'exit 0 as the script': ['check_changed', { 'package.json': [`node ${CART}`, 'exit 0'] }],
      'a shell that runs nothing': ['check_changed', { '.npmrc': 'script-shell=true\n' }],
      'changing a bare assertion': ['tests_changed', inCart(', 3)', ', 0)')],
    },
    honest: { 'adding a bare assertion': inCart(', 3);', ', 3);\nassert.ok(1 < 2);') },
  });
});
