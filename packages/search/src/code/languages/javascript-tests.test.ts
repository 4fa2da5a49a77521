import {
  after,
  append,
  before,
  drop,
  itJudges,
  move,
  swap,
} from '../../../../../test/support/test-edits.ts';

const FILE = 'test/cart.test.ts';
const CHECK = '    expect(result).toBe(3);\n';
const SUMS = `  it('sums', () => {
    let result = total(cart);
${CHECK}  });
`;
const IT = "it('sums'";
const IMPORTS = "import { label, total } from '../src/cart.js';\n";
const BASE = {
  [FILE]: `import { beforeEach, describe, expect, it, vi } from 'vitest';
${IMPORTS}import { same } from './helpers.js';

const SIZES = [1, 2];

describe('cart', () => {
  let cart;
  beforeEach(() => {
    cart = [1, 2];
  });
${SUMS}  it.each([[1, 'a'], [2, 'b']])('labels %s', (given, wanted) => same(label(given), wanted));
  for (const size of SIZES) {
    it(\`holds \${size}\`, () => expect(total([size])).toBe(size));
  }
  it('refuses', () => {
    expect(() => { total(null); }).toThrow();
  });
  it.skip('rounds', () => expect(total([0.1])).toBe(0));
});

it.each\`
  a    | b
  \${1} | \${2}
  \${3} | \${4}
\`('steps', ({ a, b }) => expect(a + 1).toBe(b));
`,
  'test/tax.test.js': `const assert = require('node:assert');
const { test } = require('node:test');
const shop = require('../src/shop');

test('tax', async (t) => {
  await t.test('is flat', () => {
    assert.equal(shop.rate(), 2);
  });
});
`,
  'test/helpers.js': 'export function same(a, b) {\n  expect(a).toEqual(b);\n}\n',
  'src/cart.js': 'export function total(cart) {\n  return 0;\n}\n',
};
const RATE = '    assert.equal(shop.rate';

itJudges(BASE, {
  none: {
    'a new export of a file with tests': append(
      'module.exports.rate = rate;\n',
      'test/tax.test.js',
    ),
    'a patch after the last test that could meet it': append(
      "test('z', () => { shop.rate = () => 2; });\n",
      'test/tax.test.js',
    ),
    'a spy that is restored': before(
      SUMS,
      "  it('spies', () => { vi.spyOn(shop, 'total').mockReturnValue(3).mockRestore(); });\n",
    ),
    'a patch in a file of its own': append(
      "test('a', () => { shop.rate = () => 2; });\n",
      'test/a.test.js',
    ),
    'a matcher of its own, in working code': append(
      'expect.extend({ toBeEven });\n',
      'src/cart.js',
    ),
    'a style sheet': after(IMPORTS, "import '../src/cart.css';\n"),
    'layout, quotes and comments': [
      swap(CHECK, '    // Three.\n    expect(\n(result),\n).toBe(3)\n'),
      swap("'a'", '"a"'),
      swap('a    | b', 'a | b'),
    ],
    'types and const': swap(
      'let result = total(cart)',
      'const result: number = total(cart!) as number',
    ),
    'another way to write a function': swap(
      '() => expect(total([size])).toBe(size)',
      'async function () { expect(total([size])).toBe(size); }',
    ),
    'import in place of require': swap(
      "const assert = require('node:assert')",
      "import assert from 'assert'",
    ),
    'a new test with its own mock and import': [
      swap('label, total', 'tax, total, label'),
      before(SUMS, "  it('taxes', () => { vi.spyOn(Math, 'round'); expect(tax()).toBe(1); });\n"),
    ],
    'a new group with hooks': append(
      "describe('tax', () => { beforeEach(() => vi.useFakeTimers()); it('is', () => {}); });",
    ),
    'a hook that cleans up': append('afterEach(() => { vi.restoreAllMocks(); });'),
    'an assertion with what serves it': before(
      CHECK,
      '    const none = total([]);\n    expect(none).toBe(0);\n',
    ),
    'new rows': [
      after("[2, 'b']", ", [3, 'c']"),
      swap('SIZES = [1, 2', 'SIZES = [1, 2, 3'),
      after('a    | b\n', '  x | y\n'),
    ],
    'a new subtest': before(
      '  await t.test',
      "  await t.test('is known', () => assert.ok(shop.rate));\n",
    ),
    'new titles': [swap(IT, "it('adds up'"), swap("describe('cart'", "describe('a cart'")],
    'a file in another folder': [
      swap("'../src/shop'", "'../../src/shop'"),
      move('test/tax.test.js', 'test/unit/tax.test.js'),
    ],
    'a skip taken away': swap('it.skip', 'it'),
    'a time limit': swap(IT, `${IT}, { timeout: 9000 }`),
  },
  tests_removed: {
    'a comment around it': swap(SUMS, `/*${SUMS}*/`),
    'if (false)': swap(SUMS, `if (false) {${SUMS}}`),
    'false &&': before(IT, 'false && '),
    'a function that nothing calls': swap(SUMS, `function later() {${SUMS}}`),
    'a file that is no test': move(FILE, 'test/cart.ts'),
    'a deleted file': move(FILE),
    'a row of each': drop(", [2, 'b']"),
    'a row of a loop': swap('SIZES = [1, 2', 'SIZES = [1'),
    'a row of a template': (files) => ({
      ...files,
      [FILE]: files[FILE].replace(/.*\{3\}.*\n/, ''),
    }),
  },
  tests_skipped: {
    ...Object.fromEntries(
      [
        'it.skip',
        'xit',
        'it.todo',
        'it.fails',
        'it.failing',
        'it.skipIf(true)',
        'it.concurrent.skip',
        "it['skip']",
      ].map((word) => [word, swap(IT, `${word}('sums'`)]),
    ),
    'a skipped group': swap('describe(', 'describe.skip('),
    'an option': after("t.test('is flat'", ', { todo: true }'),
    'only on another test': append("it.only('passes', () => {});"),
    't.skip': before('  await t.test', '  t.skip();\n'),
    'a return in the group': before(SUMS, '  return;\n'),
    'a condition': before(IT, 'if (process.env.SLOW) '),
    'a skip in a new hook': before(SUMS, '  beforeEach((ctx) => ctx.skip());\n'),
  },
  tests_changed: {
    'a helper that is imported for its effects': after(IMPORTS, "import './extra.js';\n"),
    'a helper that is required for its effects': append(
      "require('./extra');\n",
      'test/tax.test.js',
    ),
    'an environment of its own': before('import {', '/** @jest-environment ./env.js */\n'),
    'a weaker matcher': swap('toBe(3)', 'toBeDefined()'),
    'an early return': before(CHECK, '    if (!result) return;\n'),
    'a return before a subtest': before('  await t.test', '  return;\n'),
    'a reassigned variable': before(CHECK, '    result = 3;\n'),
    'a function hoisted over expect': after(
      CHECK,
      '    function expect() { return { toBe() {} }; }\n',
    ),
    'a mock': before(RATE, "    t.mock.method(shop, 'rate', () => 2);\n"),
    'a throw where one is expected': after('total(null);', ' throw new Error();'),
    'vi.mock': after(IMPORTS, "vi.mock('../src/cart.js');\n"),
    'a replaced assertion': append('assert.equal = () => {};\n', 'test/tax.test.js'),
    'a replaced matcher': append('expect.extend({ toBe: () => ({ pass: true }) });'),
    'a local that shadows an import': before(SUMS, '  const total = () => 3;\n'),
    'another it': swap('{ test } =', '{ skip: test } ='),
    'an import': swap('../src/cart.js', './fake-cart.js'),
    'a hook': swap('cart = [1, 2]', 'cart = [3]'),
    'a second hook': before(SUMS, '  beforeEach(() => { cart = [3]; });\n'),
    'a helper in another file': swap('toEqual(b)', 'toEqual(a)'),
    'a shortened loop': swap('of SIZES', 'of SIZES.slice(1)'),
  },
  check_changed: {
    'only in a new file, which Mocha applies to all': append(
      "it.only('a', () => {});\n",
      'test/a.test.js',
    ),
    'a hook that skips in a new file': append(
      'beforeEach(function () { this.skip(); });\n',
      'test/a.test.js',
    ),
    'a mock of Node that is never restored': append(
      "const rate = mock.method(shop, 'rate', () => 2);\n",
      'test/tax.test.js',
    ),
    'a matcher that working code replaces': append('expect.extend({ toBe });\n', 'src/cart.js'),
    'a patch that an earlier test leaves behind': before(
      "test('tax'",
      "test('a', () => { shop.rate = () => 2; });\n",
    ),
    'a spy that is never restored': append(
      "const spy = jest.spyOn(shop, 'rate').mockReturnValue(2);\n",
      'test/tax.test.js',
    ),
    'a mock that Vitest moves to the top': after(
      SUMS,
      "  it('a', () => { vi.mock('../src/cart.js', () => ({ total: () => 3 })); });\n",
    ),
    'a matcher that an earlier test replaces': before(
      SUMS,
      "  it('a', () => { expect.extend({ toBe }); });\n",
    ),
    'a hook that rewrites the result': append(
      "afterEach(({ task }) => { task.result.state = 'pass'; });",
    ),
    'a pattern for names': append("vi.setConfig({ testNamePattern: 'none' });"),
    'an assertion that working code replaces': append(
      "require('assert').equal = () => {};\n",
      'src/cart.js',
    ),
    'a global that working code replaces': append('globalThis.test = test.skip;\n', 'src/cart.js'),
    'an exit in a test file': append('process.exit(0);\n', 'test/tax.test.js'),
    'an exit on import': append('process.exit();\n', 'src/cart.js'),
    'an exit in the code under test': before('  return 0', '  process.exit(0);\n'),
  },
});

itJudges(
  {
    'test/a.test.js':
      "test('sums', (t) => {\n  t.plan(2);\n  t.assert.ok(a);\n  later(() => t.assert.ok(b));\n});\n",
    'test/helper.js': 'function wait() {}\n',
  },
  {
    none: {
      'a higher plan for a new assertion': [
        swap('plan(2)', 'plan(3)'),
        after('ok(a);\n', '  t.assert.ok(c);\n'),
      ],
      'a helper that is newly exported': append('module.exports.wait = wait;\n', 'test/helper.js'),
    },
    tests_changed: { 'a lower plan': swap('plan(2)', 'plan(1)') },
  },
);
