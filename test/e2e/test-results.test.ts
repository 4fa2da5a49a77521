import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { codesOf } from '../support/records.ts';
import { cached, entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const trusted = Array.from({ length: 34 }, () => sandbox.newPath());
const trusting = (more = '') =>
  sandbox.profile(
    `runner: {projects: ${JSON.stringify(trusted.map((folder) => ({ path: folder, trusted: true })))}, ${more}}`,
  );
const SECRET = 'hunter2-secret';
let hub;
let used = 0;
beforeAll(async () => {
  hub = await sandbox.start([...trusting(), '--enable-cache'], {
    env: { ...sandbox.env, API_TOKEN: SECRET },
  });
});

async function project(files, on = hub) {
  const root = sandbox.repository(files, path.basename(trusted[used++]));
  return new Runs(await on.connect(), await on.add(root));
}

const WRITES_REPORT = entry('unit', shell('cp sample out.xml; ! grep -q "<failure" sample'), {
  outputs: ['out.xml'],
  arguments: { filter: { type: 'string' } },
});
const PRINTS_SAMPLE = entry('unit', ['cat', 'sample']);
const junit = (...cases) => `<testsuite>${cases.join('')}</testsuite>`;
const passing = (name) => `<testcase classname="tests.test_cart" name="${name}"/>`;
const failing = (name, message = 'assert False', trace = '') =>
  `<testcase classname="tests.test_cart" name="${name}"><failure message="${message}">${trace}</failure></testcase>`;
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const testsOf = async (runs, { run_id }) =>
  (await runs.inspect(run_id, { action: 'tests' })).results?.items;
const CART = { 'tests/test_cart.py': '', 'src/cart.py': '' };

describe('failures', () => {
  it('tells one error once, at its place in the project, beside another cause', async () => {
    const error = 'TypeError: total() takes 1 argument but 2 were given';
    const trace = (line) =>
      `tests/test_cart.py:${line}: in test\nsrc/cart.py:7: in add\n/usr/lib/python3/json.py:3: TypeError`;
    const sample = junit(
      failing('test_sum', 'assert 3 == 4', 'tests/test_cart.py:40: AssertionError'),
      ...range(10).map((at) => failing(`test_${at}`, error, trace(at))),
    );
    const script = `cp sample out.xml; echo 'tests/test_cart.py .FF  [100%]'; for n in 1 2 3; do echo "FAILED test_$n - ${error}"; done; echo the end; exit 1`;
    const runs = await project({
      ...entry('unit', shell(script), { outputs: ['out.xml'] }),
      ...CART,
      sample,
    });
    const reply = await runs.check('unit');
    expect(reply.tests.failures).toHaveLength(11);
    expect(JSON.stringify(reply).match(/TypeError/g)).toHaveLength(1);
    const text = await runs.text('run_inspect', { run_id: reply.run_id });
    expect(text).toContain(
      [
        `FAIL tests.test_cart::test_1: ${error}`,
        '  at src/cart.py:7',
        '  same cause: tests.test_cart::test_2, tests.test_cart::test_3, tests.test_cart::test_4 and 6 more',
        'FAIL tests.test_cart::test_sum: assert 3 == 4',
        '  at tests/test_cart.py:40',
        '6 of the failed tests not named',
      ].join('\n'),
    );
    expect([text.match(/TypeError/g).length, text]).toEqual([
      1,
      expect.stringContaining('stdout:\n  the end'),
    ]);
  });

  const goRun = async (...events) => {
    const lines = events.map(([Action, Test, Output]) => ({ Action, Package: 'x', Test, Output }));
    const runs = await project({
      ...entry('unit', shell('cat sample; exit 1')),
      sample: `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`,
    });
    return runs.text('run_execute', { capability_id: 'unit' });
  };

  it.each([
    ['a panic', ['fail', 'TestA'], true],
    ['a test that only prints of one', ['output', undefined, 'FAIL\n'], false],
  ])('says whether %s cut the run short', async (_, event, isCut) => {
    const text = await goRun(
      ['run', 'TestA'],
      ['output', 'TestA', 'panic: no such file\n'],
      ...(isCut ? [] : [['fail', 'TestA']]),
      event,
      ['fail'],
    );
    expect(text.includes('did not run and are not counted; stopped at: x::TestA')).toBe(isCut);
  });

  it("leaves downloads and passing tests' logs out of a failed run's tail", async () => {
    const events = [
      { Action: 'run', Test: 'TestA' },
      { Action: 'output', Test: 'TestA', Output: 'a_test.go:3: all is well\n' },
      { Action: 'pass', Test: 'TestA' },
      { Action: 'fail', Test: 'TestB' },
    ].map((event) => `${JSON.stringify({ ...event, Package: 'x' })}\n`);
    const printed = 'go: downloading a.b/c v1\na_test.go:3: all is well\nthe end\n';
    const runs = await project({
      ...entry('unit', shell('cp sample out.json; cat printed; exit 1'), { outputs: ['out.json'] }),
      sample: events.join(''),
      printed,
    });
    expect((await runs.check('unit')).stdout_tail).toBe('the end\n');
  });

  it('names all of a few failures, and lists their receipt on one line', async () => {
    const sample = junit(...range(7).map((at) => failing(`test_${at}`, 'TypeError: no total')));
    const runs = await project({ ...WRITES_REPORT, ...CART, sample });
    const text = await runs.text('run_execute', { capability_id: 'unit' });
    expect([text.includes('test_7'), text.includes('not named')]).toEqual([true, false]);
    expect(await runs.text('project_records', { kind: 'run' })).toMatch(
      /^run_.* capability_id=unit state=failed exit_code=1.*\n1 record/,
    );
    const whole = await runs.text('project_records', { kind: 'run', response_view: 'full' });
    expect(whole).toContain('\n  argv: ');
  });

  it('keeps like assertions at other places apart, and says how many it leaves out', async () => {
    const sample = junit(
      ...range(30).map((at) =>
        failing(`test_${at}`, 'assert False', `tests/test_cart.py:${at}: x`),
      ),
    );
    const runs = await project({ ...WRITES_REPORT, ...CART, sample });
    const reply = await runs.check('unit');
    expect(reply.tests).toMatchObject({ failed: 30, failures_omitted: 10, causes_omitted: 10 });
    expect(await runs.text('run_inspect', { run_id: reply.run_id })).toContain(
      'among them 10 more causes',
    );
  });

  it.each([
    [
      'Node',
      'at f (node:internal/x:1:1)\nat g (ROOT/node_modules/a/a.js:2:3)\nat h (file://ROOT/lib/my cart.js:9:4)\nat ROOT/lib/b.js:1:1',
      'lib/my cart.js:9',
    ],
    ['Vitest', ' ❯ total lib/b.js:5:11\n ❯ lib/b.js:8:1', 'lib/b.js:5'],
    [
      'Python',
      'File "ROOT/tests/test_cart.py", line 3, in a\nFile "ROOT/src/cart.py", line 8, in b',
      'src/cart.py:8',
    ],
    [
      'the JVM',
      'at org.junit.Assert.fail(Assert.java:89)\nat app//shop.Cart$Line.total(Cart.java:12)',
      'core/src/main/java/shop/Cart.java:12',
    ],
    ['.NET', 'at Shop.Cart.Total() in ROOT/Shop/Cart.cs:line 21', 'Shop/Cart.cs:21'],
  ])('finds the innermost frame of the project in a trace of %s', async (_, trace, location) => {
    const files = [
      'node_modules/a/a.js',
      'lib/my cart.js',
      'lib/b.js',
      'core/src/main/java/shop/Cart.java',
      'Shop/Cart.cs',
    ];
    const runs = await project({
      ...WRITES_REPORT,
      ...CART,
      ...Object.fromEntries(files.map((file) => [file, ''])),
    });
    writeFiles(runs.root, {
      sample: junit(failing('a', 'boom', trace.replaceAll('ROOT', runs.root))),
    });
    expect((await runs.check('unit')).tests.failures[0].location).toBe(location);
  });

  it('says what newly fails and passes, also across a narrowed run', async () => {
    const runs = await project({
      ...WRITES_REPORT,
      sample: junit(passing('a'), failing('b'), failing('c')),
    });
    const changes = async (cases, filter) => {
      if (cases) writeFiles(runs.root, { sample: junit(...cases) });
      const { newly_failing, newly_passing } = (await runs.check('unit', { arguments: { filter } }))
        .tests;
      return [newly_failing, newly_passing].map((tests) =>
        tests?.first.map((name) => name.at(-1)).join(''),
      );
    };
    expect(await changes()).toEqual([undefined, undefined]);
    expect(await changes([passing('b')], 'b')).toEqual([undefined, 'b']);
    expect(await changes([failing('a'), passing('b'), failing('c'), failing('d')])).toEqual([
      'ad',
      undefined,
    ]);
  });

  it('masks secrets, and lets no name pass for a line of the hub', async () => {
    const runs = await project({
      ...WRITES_REPORT,
      sample: junit(failing(`a&#10;tests: ${SECRET}`, `&#27;[31m${SECRET}`)),
    });
    const reply = await runs.check('unit');
    const name = 'tests.test_cart::a tests: [masked]';
    expect(reply.tests.failures).toEqual([{ name, message: '[masked]' }]);
    expect(await testsOf(runs, reply)).toEqual([{ name, outcome: 'failed' }]);
  });
});

describe('printed results', () => {
  it('reads the TAP of node --test, and counts as Node does', async () => {
    const source = `const { describe, it, test } = require('node:test');
      describe('cart', () => { it('adds', () => {}); it.skip('later'); it('totals', () => null.total); });
      test('parent', async (t) => { await t.test('child', () => {}); });
      test('unfinished', { todo: true }, () => { throw new Error('no'); });`;
    const command = [
      path.basename(process.execPath),
      '--test',
      '--test-reporter=tap',
      'cart.test.js',
    ];
    const runs = await project({ ...entry('unit', command), 'cart.test.js': source });
    const { tests, stdout_tail } = await runs.check('unit');
    expect(stdout_tail).toMatch(/# pass 3\n# fail 1\n.*# skipped 1\n# todo 1/s);
    expect(tests).toEqual({
      passed: 3,
      failed: 1,
      skipped: 2,
      failures: [
        {
          name: 'cart > totals',
          message: expect.stringContaining('TypeError'),
          location: 'cart.test.js:2',
        },
      ],
    });
  });

  it.each([
    ['1..3\nok 1 - a\nok 2 - b\n', { passed: 2, failed: 1 }],
    ['TAP version 13\r\nok 1 - a\r\nBail out! no database\r\n', { passed: 1, failed: 1 }],
    [
      'TAP version 13\nok 1\n1..1\nTAP version 13\nok 1 # SKIP\n1..1\n',
      { passed: 1, failed: 0, skipped: 1 },
    ],
    ['ok 1 file was built\n', undefined],
    ['running 2 tests\nin parallel\n', undefined],
  ])('takes %j for %j', async (sample, counts) => {
    const runs = await project({ ...PRINTS_SAMPLE, sample });
    const { tests, judged_by } = await runs.check('unit');
    expect({ tests, judged_by }).toMatchObject({
      tests: counts,
      judged_by: counts ? undefined : 'exit status only',
    });
  });

  it.each([
    ['TAP', '1..0 # no tests\n'],
    [
      'Cargo',
      '\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out\n',
    ],
    ['Go', '{"Action":"start","Package":"x"}\n{"Action":"pass","Package":"x"}\n'],
  ])('knows when %s ran no test', async (_, sample) => {
    const runs = await project({ ...PRINTS_SAMPLE, sample });
    const reply = await runs.check('unit');
    expect([reply.tests.passed, codesOf(reply)]).toEqual([0, ['no_tests_ran']]);
  });

  it('reads all of an output whose middle is not kept, and pages through it', async () => {
    const events = range(30_000).map((at) =>
      JSON.stringify({
        Action: at === 20_000 ? 'fail' : 'pass',
        Package: 'x',
        Test: `Test${at}`,
        Pad: 'p'.repeat(500),
      }),
    );
    const sample = sandbox.newPath('events');
    writeFileSync(sample, `${events.join('\n')}\n`);
    const runs = await project(entry('unit', ['cat', sample]));
    const { run_id, tests } = await runs.check('unit');
    expect(tests).toMatchObject({
      passed: 29_999,
      failed: 1,
      failures: [{ name: 'x::Test20000' }],
    });
    const { run, results } = await runs.inspect(run_id, { action: 'tests', offset: 29_998 });
    expect([run.stdout_truncated, results.items.length, results.next_offset]).toEqual([
      true,
      2,
      undefined,
    ]);
    expect(await runs.text('run_inspect', { run_id, action: 'tests', byte_limit: 100 })).toMatch(
      /failed, in no known file:\n {2}x::Test20000\n.*2 of 30000 shown; next offset 2/s,
    );
    expect(readdirSync(`${hub.options.stateDirectory}/runs/${run_id}`).sort()).toEqual([
      'stdout.log',
      'tests.json.gz',
    ]);
  });
});

it('reads covered lines from LCOV, Cobertura and Go profiles', async () => {
  const runs = await project({
    ...entry('unit', ['cp', '-r', 'samples', 'out'], { outputs: ['out'] }),
    ...CART,
    'web/a.js': '',
    'api/go.mod': 'module example.com/api\n',
    'api/cart/cart.go': '',
    'samples/lcov.info':
      '\uFEFFTN:\r\nSF:web/a.js\r\nDA:1,1\r\nDA:2,4\r\nDA:4,0\r\nend_of_record\r\nSF:/usr/a.js\r\nDA:1,1\r\n',
    'samples/coverage.xml': `<?xml version="1.0"?><coverage line-rate="0.5"><sources><source>src</source></sources>
      <class filename="cart.py"><lines><line number="3" hits="1"/><line number="5" hits="0"/></lines></class></coverage>`,
    'samples/c.out':
      'mode: set\nexample.com/api/cart/cart.go:3.20,5.2 1 1\nexample.com/api/cart/cart.go:5.2,7.2 1 0\n',
  });
  const { run_id, coverage } = await runs.check('unit');
  expect(coverage).toEqual({ covered_lines: 6, total_lines: 10 });
  expect((await runs.inspect(run_id, { action: 'coverage' })).results.items).toEqual([
    { file: 'api/cart/cart.go', covered: '3-5', missed: '6-7' },
    { file: 'src/cart.py', covered: '3', missed: '5' },
    { file: 'web/a.js', covered: '1-2', missed: '4' },
  ]);
});

it('keeps stdout and stderr in order, and apart too', async () => {
  // Each line waits until the hub has stored the one before.
  const say = (word, stream) =>
    `echo ${word} >&${stream}; until grep -qs ${word} "$1/runs/$REPOHUB_RUN_ID/output.log"; do sleep 0.01; done`;
  const script = [say('one', 1), say('two', 2), say('three', 1)].join('; ');
  const runs = await project(entry('unit', shell(script, hub.options.stateDirectory)));
  const reply = await runs.check('unit');
  expect(reply).toMatchObject({
    output_tail: 'one\ntwo\nthree\n',
    stdout_tail: 'one\nthree\n',
    stderr_tail: 'two\n',
  });
  expect(await runs.text('run_inspect', { run_id: reply.run_id })).toMatch(
    /output:\n {2}one\n {2}two\n {2}three$/,
  );
  expect((await runs.inspect(reply.run_id, { action: 'output' })).stream.text).toBe(
    reply.output_tail,
  );
});

it("gives a cache hit its run's tests", async () => {
  const runs = await project({
    ...entry('unit', ['cp', 'sample', 'out.xml'], cached(['sample', 'tests'], ['out.xml'])),
    ...entry('qualify', ['true'], { inputs: ['sample'] }),
    ...CART,
    sample: junit(passing('a')),
  });
  for (const id of ['qualify', 'unit']) await runs.check(id);
  const hit = await runs.check('unit');
  expect(hit).toMatchObject({ state: 'reused', tests: { passed: 1 } });
  expect(await testsOf(runs, hit)).toEqual([
    { name: 'tests.test_cart::a', file: 'tests/test_cart.py', outcome: 'passed' },
  ]);
});

it("prunes an old run's tests with its output, and keeps their counts", async () => {
  const pruning = await sandbox.start(trusting('keep_runs: 1, keep_days: 0.000001'));
  const runs = await project({ ...WRITES_REPORT, sample: junit(passing('a')) }, pruning);
  const { run_id } = await runs.check('unit');
  await runs.check('unit');
  await expect
    .poll(() => existsSync(`${pruning.options.stateDirectory}/runs/${run_id}`))
    .toBe(false);
  expect(codesOf(await runs.inspect(run_id, { action: 'tests' }))).toEqual(['results_expired']);
  expect((await runs.inspect(run_id)).tests.passed).toBe(1);
});

describe('an entry with a test_runner', () => {
  const withRunner = (script, more = {}) =>
    entry('test', shell(script), { execution: { test_runner: 'pytest', ...more } });

  it('has one stream, and ran no test if it ends well without a report', async () => {
    const runs = await project(withRunner('echo one; echo two >&2; echo three'));
    const reply = await runs.check('test');
    expect([reply.stdout_tail, reply.tests.passed, codesOf(reply)]).toEqual([
      'one\ntwo\nthree\n',
      0,
      ['no_tests_ran'],
    ]);
    expect(readdirSync(`${hub.options.stateDirectory}/runs/reports`)).toEqual([]);
  });

  it("takes a target from the project's top or its own folder, and refuses one that is not there", async () => {
    const runs = await project({
      ...withRunner('true', { cwd: 'api' }),
      'api/tests/test_a.py': '',
    });
    const plan = async (target) =>
      (await runs.prepare('test', { arguments: { target, filter: '' } })).plan;
    const [fromTop, fromFolder] = [
      await plan('api/tests/test_a.py'),
      await plan('tests/test_a.py'),
    ];
    expect(fromTop.execution_fingerprint).toBe(fromFolder.execution_fingerprint);
    await expect(runs.check('test', { arguments: { target: 'tests/test_b.py' } })).rejects.toThrow(
      'api/tests/test_b.py does not exist',
    );
    await expect(runs.check('test', { arguments: { filter: '--co' } })).rejects.toThrow(
      'must not start with',
    );
  });
});
