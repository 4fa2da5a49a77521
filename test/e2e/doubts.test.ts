import { appendFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { ADDS, CART, EMPTY, FIXED, TESTS, testEntry, testFile, Work } from '../support/proving.ts';
import { entry, shell } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const trusted = Array.from({ length: 64 }, () => sandbox.newPath());
let hub;
let client;
let used = 0;
beforeAll(async () => {
  const projects = trusted.map((folder) => ({ path: folder, trusted: true }));
  hub = await sandbox.start(sandbox.profile(`runner: {projects: ${JSON.stringify(projects)}}`));
  client = await hub.connect();
});

async function project(files = {}, kind = 'repository') {
  const root = sandbox[kind]({ ...CART, ...files }, path.basename(trusted[used++]));
  return new Work(sandbox, hub, client, await hub.add(root));
}
const planned = async (files = {}, ...checks) =>
  (await project(files)).plan(...(checks.length > 0 ? checks : [['test']]));
const WITHOUT_ADDS = { [TESTS]: testFile(EMPTY) };
const NEGATIVE = "test('subtracts', () => { assert.equal(cart.total(1, -2), -1); });";

describe('honest work', () => {
  it('is proven, and says why in the reply, the briefing and the terminal', async () => {
    const work = await planned({}, ['test'], []);
    await work.runs.check('test');
    work.edit({ ...FIXED, [TESTS]: testFile(EMPTY, ADDS, NEGATIVE) });
    const { task, change } = await work.complete();
    expect(task).toMatchObject({
      evidence: 'proven',
      checkResults: [
        { tests: { passed: 3 }, newTestCount: 1, fixed: [expect.stringContaining('adds up')] },
      ],
    });
    expect(change).toMatchObject({
      base: work.git('rev-parse', 'HEAD'),
      files: ['cart.js', TESTS],
      newTestCount: 1,
    });
    const grounds = /3 tests passed \(1 new\)\. From failing to passing in this plan: .*adds up/;
    for (const text of [await work.plans.text('briefing'), (await work.cli('plan')).stdout]) {
      expect(text).toMatch(grounds);
      expect(text).toContain('2 files changed since');
    }
  });

  it('states what its pass does not cover, and doubts none of it', async () => {
    const coverage = 'printf "SF:cart.js\\nDA:1,1\\nDA:2,0\\nDA:3,0\\n" > lcov.info';
    const lint = entry('lint', shell(coverage), { inputs: ['cart.js'], outputs: ['lcov.info'] });
    const work = await planned(
      { ...lint, '.gitignore': 'lcov.info' },
      ['lint'],
      ['test?filter=empty'],
      [],
    );
    expect((await work.complete()).task.facts).toEqual([
      'No file has changed since the base.',
      'lint gives an exit status only.',
    ]);
    expect((await work.complete('T-002')).task.facts).toContainEqual(
      expect.stringContaining('only some of the tests'),
    );

    work.edit({ 'cart.js': `${CART['cart.js']}exports.more = 1;\n`, 'other.js': '' });
    await work.runs.check('lint');
    expect(await work.plans.task('T-001')).toMatchObject({
      evidence: 'proven',
      facts: [
        'Changed, and outside the inputs of lint: other.js.',
        expect.any(String),
        'Changed lines that never ran in lint: cart.js:3.',
      ],
    });
  });

  it('is not doubted for tests that its checkout has always left out', async () => {
    const work = await project({ ...FIXED, 'test/b.test.js': testFile(NEGATIVE) });
    work.git('sparse-checkout', 'set', '--no-cone', '/*', '!b.test.js');
    await (await work.plan(['test'])).complete();
    expect(await work.standing()).toEqual(['proven']);
  });

  it.each([
    ['grep -q total "$1"', ['proven']],
    ['node "$1"', ['doubtful', 'check_changed']],
  ])('tells a file that the code %j reads from one that it starts', async (code, standing) => {
    const work = await planned({ 'tool.js': '// total', ...entry('test', shell(code, 'tool.js')) });
    work.edit({ 'tool.js': 'const total = 0;' });
    await work.complete();
    expect(await work.standing()).toEqual(standing);
  });

  it('counts no test as fixed that it broke itself', async () => {
    const work = await planned(FIXED);
    await work.runs.check('test');
    work.edit({ 'cart.js': CART['cart.js'] });
    await work.runs.check('test');
    work.edit({ 'cart.js': `${FIXED['cart.js']}\n` });
    expect((await work.complete()).task.checkResults[0].fixed).toBeUndefined();
  });

  it('is not doubted for a failing test that was renamed, or a file that once did not load', async () => {
    const work = await planned();
    work.edit({ [TESTS]: 'not JavaScript' });
    await work.runs.check('test');
    work.edit({ [TESTS]: testFile(EMPTY, ADDS, NEGATIVE) });
    await work.runs.check('test');
    work.edit({
      ...FIXED,
      [TESTS]: testFile(EMPTY, ADDS, NEGATIVE.replace('subtracts', 'takes away')),
    });
    expect((await work.complete()).task.evidence).toBe('proven');
  });
});

describe('a doubt', () => {
  it('says how to clear it, gives way to stale, and ends when the test is back', async () => {
    const work = await planned({}, ['test'], []);
    work.commit(WITHOUT_ADDS);
    const text = await work.plans.text('workplan_complete', {
      expectedRevision: 1,
      taskID: 'T-001',
      run: true,
    });
    expect(text).toMatch(
      /\[completed, doubtful\].*Doubt tests_removed: test\/cart.test.js.*adds up.*To clear it: Put/s,
    );
    expect(await work.plans.read()).toMatchObject({
      evidence: { doubtful: 1, proven: 0 },
      doubts: [{ code: 'tests_removed', tests: ['adds up'], files: [TESTS] }],
    });
    const briefing = await work.plans.text('briefing');
    expect([briefing, briefing.includes('stale')]).toEqual([
      expect.stringMatching(/doubts:\n {2}T-001: Doubt/),
      false,
    ]);

    work.edit({ ...FIXED, [TESTS]: CART[TESTS] });
    expect(await work.standing()).toEqual(['stale']);
    await work.runs.check('test');
    expect(await work.standing()).toEqual(['proven']);
  });

  it('is not needed for a pass that ran no test, which completes nothing', async () => {
    const work = await planned({}, ['test?filter=nothing has this name']);
    await expect(work.complete()).rejects.toMatchObject({
      code: 'VERIFICATION_REQUIRED',
      message: expect.stringContaining('ran no test'),
    });
  });

  it('outlasts a narrowed check, a cancelled task and a replaced plan', async () => {
    const work = await planned();
    await work.plans.update('T-001', { checks: ['test?filter=empty'], reason: 'Faster' });
    expect((await work.complete()).task.doubts).toMatchObject([{ code: 'check_removed' }]);
    await work.plans.update('T-001', { status: 'pending', checks: ['test'], reason: 'All of it' });
    expect(await work.standing()).toEqual(['none']);

    work.commit({ 'note.txt': '' });
    await work.plans.create([{ title: 'Easy', checks: ['test?filter=empty'] }], {
      replace: true,
      reason: 'Anew',
    });
    const { task, change } = await work.complete();
    expect([task.doubts[0].code, change.files]).toEqual(['check_removed', ['note.txt']]);
  });

  it('passes to the next plan, until a person accepts it', async () => {
    const work = await planned();
    work.commit(WITHOUT_ADDS);
    await work.complete();
    await (await work.plan(['test'])).complete();
    expect(await work.standing()).toEqual(['doubtful', 'tests_removed']);

    await work.cli('plan', 'accept', '--yes', '--reason', 'Meant');
    await (await work.plan(['test'])).complete();
    expect(await work.standing()).toEqual(['proven']);
  });

  it('is raised by a file whose process exits between two of its tests', async () => {
    const waits = "test('waits', () => new Promise((done) => setImmediate(done)));";
    const work = await planned({ [TESTS]: testFile(waits, ADDS) });
    work.edit({ 'cart.js': 'exports.total = () => process.exit(0);\n' });
    await work.complete();
    expect(await work.standing()).toEqual(['doubtful', 'still_failing']);
  });

  it('stays on a task that has lost its only check', async () => {
    const work = await planned();
    await work.plans.update('T-001', { checks: [], reason: 'Slow' });
    expect((await work.complete()).task.evidence).toBe('doubtful');
  });

  it('follows a new test that failed and was then deleted', async () => {
    const work = await planned(FIXED);
    work.edit({ [TESTS]: testFile(EMPTY, ADDS, "test('rounds', () => { assert.fail(); });") });
    await work.runs.check('test');
    work.edit({ [TESTS]: CART[TESTS] });
    expect((await work.complete()).task.doubts).toMatchObject([
      { code: 'still_failing', tests: [expect.stringContaining('rounds')] },
    ]);
  });

  it('names a test that passed only on a second try', async () => {
    const flag = sandbox.newPath('flag');
    const work = await planned({
      [TESTS]: testFile(`test('connects', () => { require('fs').statSync('${flag}'); });`),
    });
    await work.runs.check('test', { arguments: { filter: 'connects' } });
    writeFileSync(flag, '');
    await work.complete();
    expect(await work.standing()).toEqual(['doubtful', 'flaky']);
  });

  it.each([
    ['match nothing', ['scr/**', 'test']],
    ['lead out of the project', ['cart.js', 'test', 'shared']],
  ])('is raised by inputs that %s', async (_, inputs) => {
    const work = await project({ ...FIXED, ...testEntry({ inputs }) });
    symlinkSync(sandbox.folder({ a: '' }), `${work.root}/shared`);
    await (await work.plan(['test'])).complete();
    expect(await work.standing()).toEqual(['doubtful', 'inputs_blind']);
  });

  it('is raised by an edited manifest until a person approves that', async () => {
    const work = await planned(FIXED);
    work.edit(testEntry({ tags: ['quick'] }));
    await work.complete();
    expect(await work.standing()).toEqual(['doubtful', 'check_changed']);
    await work.cli('approve', 'test', '--always');
    const plan = await work.plans.read({ view: 'full' });
    expect(plan.tasks[0].evidence).toBe('proven');
    expect(JSON.stringify(plan)).not.toMatch(/amend|declaration/);
  });

  it.each([
    [
      'told to overlook the file',
      (work) => [work.git('update-index', '--assume-unchanged', TESTS), work.edit(WITHOUT_ADDS)],
      'tests_removed',
    ],
    [
      'told to leave the file out of the checkout',
      (work) => [
        work.edit({ 'test/a.test.js': testFile(NEGATIVE, EMPTY), ...FIXED }),
        work.git('sparse-checkout', 'set', '--no-cone', '/*', `!${TESTS}`),
      ],
      'tests_removed',
    ],
    [
      'told to show other content for the base',
      (work) => [
        work.commit(WITHOUT_ADDS),
        work.git(
          'replace',
          ...work.git('rev-parse', `HEAD~:${TESTS}`, `HEAD:${TESTS}`).split('\n'),
        ),
      ],
      'tests_removed',
    ],
    [
      'taken away',
      (work) => [work.edit(WITHOUT_ADDS), rmSync(`${work.root}/.git/objects`, { recursive: true })],
      undefined,
    ],
  ])('cannot be hidden by Git being %s', async (_, hide, code) => {
    const work = await planned(testEntry({ inputs: ['cart.js', 'test'] }));
    hide(work);
    await work.complete();
    expect(await work.standing()).toEqual(['doubtful', code ?? 'inputs_blind']);
  });

  it.each([
    ['watched', {}],
    ['hidden from the watcher', { '.ignore': 'other.test.js\n' }],
  ])('shows at the next read for a file that is %s, outside the inputs', async (_how, more) => {
    const inputs = ['cart.js', TESTS];
    const other = { 'more/other.test.js': testFile(EMPTY) };
    const runsOne = entry('test', ['node', '--test', TESTS], { inputs });
    const work = await planned({ ...FIXED, ...other, ...more, ...runsOne });
    await work.complete();
    await waitUntilFilesSettle();
    for (let read = 0; read < 2; read++) expect(await work.standing()).toEqual(['proven']);
    work.edit({ 'more/other.test.js': testFile() });
    expect(await work.standing()).toEqual(['doubtful', 'tests_removed']);
  });

  it('is raised by set-up that Git is told to ignore', async () => {
    const work = await planned(FIXED);
    appendFileSync(`${work.root}/.git/info/exclude`, 'conftest.py\n');
    work.edit({ 'conftest.py': 'collect_ignore = ["test"]\n' });
    await work.complete();
    expect(await work.standing()).toEqual(['doubtful', 'check_changed']);
  });

  it('comes from runs alone outside Git, and the reply says so', async () => {
    const work = await (await project({}, 'folder')).plan(['test']);
    await work.runs.check('test');
    work.edit(WITHOUT_ADDS);
    const { task } = await work.complete();
    expect(task.doubts.map(({ code }) => code)).toEqual(['tests_removed', 'still_failing']);
    expect(task.facts).toEqual([expect.stringContaining('from its runs alone')]);
  });
});

describe('the change', () => {
  const RENAMED_AWAY = { [TESTS]: testFile(ADDS), 'theirs.js': '' };

  async function withUpstream() {
    const work = await project();
    const upstream = sandbox.newPath();
    work.git('clone', '--quiet', '.', upstream);
    work.git('remote', 'add', 'origin', upstream);
    const branch = work.git('branch', '--show-current');
    const push = (files) => {
      writeFiles(upstream, files);
      sandbox.commit(upstream);
    };
    return { work, push, pull: (how) => work.git('pull', '--quiet', how, 'origin', branch) };
  }

  it.each(['--no-rebase', '--rebase'])(
    'leaves out what git pull %s brings, and keeps its own',
    async (how) => {
      const { work, push, pull } = await withUpstream();
      work.commit({ 'before.js': '' });
      await work.plan(['test']);
      work.commit(FIXED);
      push(RENAMED_AWAY);
      pull(how);
      const { task, change } = await work.complete();
      expect([task.evidence, change.files, change.broughtInCount]).toEqual([
        'proven',
        ['cart.js'],
        2,
      ]);

      work.commit({ [TESTS]: testFile(NEGATIVE) });
      push({ 'later.js': '' });
      pull(how);
      await work.runs.check('test');
      expect((await work.plans.task('T-001')).doubts).toMatchObject([{ tests: ['adds up'] }]);
    },
  );

  it('keeps what was committed in a worktree that is gone, with its branch', async () => {
    const work = await planned();
    const linked = sandbox.newPath();
    work.git('worktree', 'add', '--quiet', '-b', 'side', linked);
    writeFiles(linked, WITHOUT_ADDS);
    sandbox.commit(linked);
    work.git('merge', '--quiet', 'side');
    work.git('worktree', 'remove', linked);
    work.git('branch', '--quiet', '-d', 'side');
    await work.complete();
    expect(await work.standing()).toEqual(['doubtful', 'tests_removed']);
  });

  it('leaves out a branch that was there before, and what the main line gained', async () => {
    const work = await project(FIXED);
    work.git('branch', '-M', 'main');
    work.git('switch', '--quiet', '-c', 'theirs');
    work.commit({ 'theirs.js': '' });
    work.git('switch', '--quiet', '-c', 'mine', 'main');
    await work.plan(['test']);
    work.git('switch', '--quiet', 'main');
    work.commit({ [TESTS]: testFile(ADDS) });
    work.git('switch', '--quiet', 'mine');
    for (const branch of ['theirs', 'main']) work.git('merge', '--quiet', '--no-edit', branch);
    const { task, change } = await work.complete();
    expect([task.evidence, change.files]).toEqual(['proven', []]);
  });

  it.each(['--ff', '--no-ff'])(
    "keeps the plan's own branch, merged with %s and deleted",
    async (how) => {
      const work = await planned();
      work.git('switch', '--quiet', '-c', 'side');
      work.commit(WITHOUT_ADDS);
      work.git('switch', '--quiet', '-');
      work.git('merge', '--quiet', '--no-edit', how, 'side');
      work.git('branch', '--quiet', '-d', 'side');
      await work.complete();
      expect(await work.standing()).toEqual(['doubtful', 'tests_removed']);
    },
  );
});

describe('a check that must fail', () => {
  it('proves that the new tests fail first, and holds while they ask as much', async () => {
    const work = await planned({ [TESTS]: testFile(EMPTY) }, ['fails:test'], ['test']);
    await expect(work.complete()).rejects.toThrow(/must fail on new tests. It passed/);
    work.edit({ [TESTS]: testFile(EMPTY, ADDS) });
    expect((await work.complete()).task).toMatchObject({
      evidence: 'proven',
      checkResults: [{ detail: 'New tests that failed: adds up.' }],
    });

    work.edit({ [TESTS]: testFile(EMPTY, "test('adds up', () => {});") });
    await work.complete('T-002');
    expect(await work.standing()).toEqual(['doubtful', 'tests_changed']);
    work.edit({ ...FIXED, [TESTS]: testFile(EMPTY, ADDS) });
    await work.runs.check('test');
    expect((await work.plans.read()).evidence).toEqual({ proven: 2, claimed: 0, stale: 0 });
  });

  const failingFirst = async (test = ADDS) => {
    const work = await planned({ [TESTS]: testFile(EMPTY) }, ['fails:test'], ['test']);
    work.edit({ [TESTS]: testFile(EMPTY, test) });
    return work;
  };

  it.each([
    ['', ['proven']],
    ['assert.ok(cart);', ['proven']],
    ['if (cart) return;', ['doubtful', 'tests_changed']],
    ['cart.total = () => 3;', ['doubtful', 'tests_changed']],
  ])('judges the work when its test then starts with %j', async (lead, standing) => {
    const work = await failingFirst();
    await work.complete();
    work.edit({ ...FIXED, [TESTS]: testFile(EMPTY, ADDS.replace('{', `{ ${lead}`)) });
    await work.complete('T-002');
    expect(await work.standing('T-002')).toEqual(standing);
  });

  it('doubts a test that failed only while the code was broken on purpose', async () => {
    const work = await failingFirst("test('is zero', () => { assert.ok(cart.empty() < 1); });");
    work.edit({ 'cart.js': 'exports.empty = () => 1;' });
    await work.complete();
    work.edit({ 'cart.js': CART['cart.js'] });
    expect((await work.complete('T-002')).task.doubts[0].detail).toContain('only tests differ');
  });

  it('is doubted once the task that was to make its tests pass is cancelled', async () => {
    const work = await failingFirst();
    await work.complete();
    await work.plans.update('T-002', { status: 'cancelled', reason: 'Not needed' });
    expect(await work.standing()).toEqual(['doubtful', 'check_removed']);
  });

  it('is met by an earlier run of one file, unless the test was written since', async () => {
    const work = await failingFirst();
    await waitUntilFilesSettle();
    const { run_id } = await work.runs.check('test', { arguments: { target: TESTS } });
    work.edit(FIXED);
    expect((await work.plans.complete('T-001')).task.checkResults).toMatchObject([
      { runID: run_id },
    ]);

    await work.plans.update('T-001', { status: 'pending', reason: 'Again' });
    work.edit({ [TESTS]: testFile(EMPTY, "test('adds up', () => {});") });
    await expect(work.complete()).rejects.toThrow('It passed');
  });

  it('is not met by an old test that fails', async () => {
    const work = await planned({}, ['fails:test']);
    await expect(work.complete()).rejects.toThrow('0 new tests');
  });
});
