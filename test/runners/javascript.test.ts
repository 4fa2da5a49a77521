import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeFiles } from '../support/sandbox.ts';
import { checkRunner, expectCounts } from './support/check-runner.ts';
import { RunnerLane } from './support/drafted-project.ts';
import { installNodeTools } from './support/script-tools.ts';

const modules = installNodeTools();
const lane = new RunnerLane(() => ({ PATH: `${process.env.PATH}:${modules}/.bin` }));

/** The first line of a test file, by runner. */
const HEADS = {
  vitest: "import assert from 'node:assert'; import { describe, it, expect } from 'vitest';",
  jest: "const assert = require('node:assert');",
  mocha: "const assert = require('node:assert');",
  node: "const assert = require('node:assert'); const { describe, it } = require('node:test');",
  bun: "import assert from 'node:assert'; import { describe, it, expect } from 'bun:test';",
};

function testsFor(runner, folder = '') {
  const head = HEADS[runner];
  return {
    [`${folder}test/cart.test.js`]: `${head}
describe('cart', () => {
  it('adds [a|b] (1.5)', () => assert.equal(process.env.SHOP, 'open'));
  it('adds [a|b] (105)', () => {});
  it('has a total', () => {
    [1].sum();
  });
  it.skip('is for later', () => {});
});`,
    [`${folder}test/unit/tax.test.js`]: `${head}\nit('rounds', () => {});`,
    [`${folder}test/unit-more/tax.test.js`]: `${head}\nit('exempts', () => {});`,
  };
}

function expected(folder = '') {
  return {
    counts: [4, 1, 1],
    files: Object.keys(testsFor('jest', folder)),
    failure: {
      name: 'cart > has a total',
      message: 'sum',
      location: `${folder}test/cart.test.js:6`,
    },
    filter: 'cart > adds [a|b] (1.5)',
    targets: { [`${folder}test/unit`]: [1, 0, 0], [`${folder}test/cart.test.js`]: [2, 1, 1] },
  };
}

function project(scripts, files, fields = {}, installed = modules) {
  const prepare = (root) => {
    mkdirSync(`${root}/node_modules`);
    for (const name of ['.bin', 'vite', 'vitest'])
      symlinkSync(`${installed}/${name}`, `${root}/node_modules/${name}`);
  };
  const manifest = JSON.stringify({ name: 'shop', license: 'MIT', scripts, ...fields });
  return lane.project(
    { 'package.json': manifest, '.gitignore': 'node_modules', ...files },
    { prepare },
  );
}

describe('Vitest under pnpm, behind another script, in watch mode, with its own path', () => {
  const scripts = {
    test: 'pnpm run test:unit',
    'test:unit': 'SHOP=open NODE_OPTIONS=--no-warnings vitest --watch test',
  };
  const files = { ...testsFor('vitest'), 'pnpm-workspace.yaml': '' };
  checkRunner(() => project(scripts, files), expected());
});

it.each(['0.24.3', '2.1.9'])('selects tests of Vitest %s, and reports on them', async (vitest) => {
  const installed = installNodeTools(`vitest-${vitest}`, { vitest });
  const drafted = await project({ test: 'SHOP=open vitest' }, testsFor('vitest'), {}, installed);
  expectCounts(await drafted.run({ target: 'test/cart.test.js' }), [2, 1, 1]);
  expectCounts(await drafted.run({ filter: 'rounds' }), [1, 0, 0]);
  expect(drafted.leftovers()).toEqual([]);
});

describe('Jest under Yarn, with its own NODE_OPTIONS and a coverage limit', () => {
  const scripts = { test: 'cross-env SHOP=open NODE_OPTIONS=--no-warnings jest --coverage test' };
  const jest = { collectCoverageFrom: ['unused.js'], coverageThreshold: { global: { lines: 90 } } };
  const files = { ...testsFor('jest'), 'unused.js': 'exports.a = 1;', 'yarn.lock': '' };
  checkRunner(() => project(scripts, files, { jest }), expected());
});

describe('Mocha under npm, within a chain, with a glob and a set-up file in its configuration', () => {
  const scripts = {
    lint: 'node -e 0',
    test: 'npm run lint && mocha --no-warnings -R dot && echo done',
  };
  const files = {
    ...testsFor('mocha'),
    'test/setup.js': "before(() => { process.env.SHOP = 'open'; });",
    '.mocharc.json': '{ "spec": "test/**/*.js" }',
  };
  checkRunner(() => project(scripts, files), expected());
});

describe('node --test under c8, with globs', () => {
  const scripts = { test: 'SHOP=open c8 --100 --all node --test test/*.js test/*/*.js' };
  checkRunner(
    () => project(scripts, { ...testsFor('node'), 'unused.js': 'exports.a = 1;' }),
    expected(),
  );
});

describe('bun test, with its own path', () => {
  const scripts = { test: 'SHOP=open bun test --timeout 9000 ./test' };
  checkRunner(() => project(scripts, { ...testsFor('bun'), 'bun.lock': '' }), expected());
});

describe('a pnpm workspace whose members have different runners', () => {
  const member = (name, test) => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test } }),
  });
  const files = {
    'pnpm-workspace.yaml': 'packages: [packages/*]',
    ...member('api', 'SHOP=open node --test'),
    ...testsFor('node', 'packages/api/'),
    ...member('web', 'mocha'),
    'packages/web/test/page.js': "it('renders', () => {});",
  };
  const api = expected('packages/api/');
  checkRunner(() => project({}, files), {
    ...api,
    counts: [5, 1, 1],
    files: [...api.files, 'packages/web/test/page.js'],
    targets: { 'packages/api/test/unit': [1, 0, 0], packages: [5, 1, 1] },
  });
});

describe.each(Object.keys(HEADS))('%s with no script', (runner) => {
  it('names a file that cannot be loaded, and writes no snapshot', async () => {
    const hasSnapshots = ['vitest', 'jest', 'bun'].includes(runner);
    const body = hasSnapshots ? 'expect(1).toMatchSnapshot()' : 'assert(false)';
    const files = {
      'test/a.test.js': `${HEADS[runner]}\nit('is new', () => { ${body}; });`,
      'test/b.test.js': `${HEADS[runner]}\nthrow new RangeError('broken');\nit('never', () => {});`,
    };
    const drafted = await project({}, files, { devDependencies: { [runner]: '*' } });
    expectCounts(await drafted.run({ target: 'test/a.test.js' }), [0, 1, 0]);
    expect(drafted.leftovers()).toEqual([]);

    const reply = await drafted.run({ target: 'test/b.test.js' });
    expect(reply.state).toBe('failed');
    // Mocha stops before it has a reporter.
    if (runner === 'mocha') return expect(reply.stdout_tail).toContain('broken');
    expect(reply.tests.failures).toMatchObject([
      { message: expect.stringContaining('broken'), location: 'test/b.test.js:2' },
    ]);
  });
});

it('finds a subtest of node --test by its name, and runs the script as it is now', async () => {
  const drafted = await project(
    { test: 'node --test' },
    {
      'a.test.js':
        "require('node:test')('outer', async (t) => { await t.test('one'); await t.test('two'); });",
    },
  );
  expect((await drafted.run({ filter: 'two' })).tests.passes).toEqual(['outer > two']);
  const { plan } = await drafted.runs.prepare('test', { arguments: { filter: 'two' } });
  expect(plan.argv).toEqual(['run', 'test', '{filter=two}']);

  writeFiles(drafted.root, { 'package.json': '{ "scripts": { "test": "true" } }' });
  expectCounts(await drafted.run(), [0, 0, 0]);
});
