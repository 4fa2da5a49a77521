import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { ADDS, CART, EMPTY, FIXED, TESTS, testFile, Work } from '../support/proving.ts';
import { Records } from '../support/records.ts';
import { Sandbox, WITHOUT_SEARCH } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const trusted = Array.from({ length: 15 }, () => sandbox.newPath());
let hub;
let client;
let used = 0;
beforeAll(async () => {
  const projects = trusted.map((folder) => ({ path: folder, trusted: true }));
  hub = await sandbox.start(sandbox.profile(`runner: {projects: ${JSON.stringify(projects)}}`));
  client = await hub.connect();
});

async function project(files = {}) {
  const root = sandbox.repository({ ...CART, ...files }, path.basename(trusted[used++]));
  return new Work(sandbox, hub, client, await hub.add(root));
}
const expecting = (total, ...more) => ({
  [TESTS]: testFile(EMPTY, ADDS.replace('3);', `${total});`), ...more),
});

describe('accepting', () => {
  it('clears a doubt for the whole plan and that content only, and the report says who did', async () => {
    const work = await (await project()).plan(['test'], ['test']);
    work.edit(expecting(0));
    await work.complete('T-001', { reason: 'The total is now zero' });
    await work.complete('T-002');
    const before = await work.cli('plan', 'report', '--check');
    expect([before.status, before.stdout]).toEqual([
      1,
      expect.stringMatching(
        /Not proven.*### Doubts\n\n- `tests_changed`: .*adds up.*The agent says, of T-001: The total.*### Tasks/s,
      ),
    ]);

    expect((await work.cli('plan', 'accept')).stderr).toMatch(/adds up.*pass --yes/s);
    await work.cli('plan', 'accept', '--yes', '--reason', 'As agreed');
    expect((await work.plans.read()).evidence).toEqual({ proven: 2, claimed: 0, stale: 0 });
    const after = await work.cli('plan', 'report', '--check');
    expect([after.status, after.stdout]).toEqual([
      0,
      expect.stringMatching(/Proven.*Accepted by \S+: As agreed/s),
    ]);

    work.edit(expecting(0, "test('loads', () => { assert.ok(cart); });"));
    await work.runs.check('test');
    expect(await work.standing()).toEqual(['proven']);
    work.edit(expecting('0 * 1'));
    await work.runs.check('test');
    expect(await work.standing()).toEqual(['doubtful', 'tests_changed']);
  });

  it("takes neither an agent's token nor a doubt that has changed since it was shown", async () => {
    const work = await (await project()).plan(['test']);
    work.edit(expecting(0));
    await work.complete();
    const { planID, concerns } = await work.report();
    const input = { planID, keys: concerns.map(({ key }) => key) };
    const asAgent = await hub.post('/admin/plan.accept', input, {
      authorization: `Bearer ${hub.secret()}`,
    });
    work.edit(expecting('0 * 1'));
    const late = await hub.post('/admin/plan.accept', input);
    expect([asAgent.status, (await late.json()).code]).toEqual([403, 'source_changed']);
  });
});

describe('a protected file', () => {
  it('lets no task complete while it differs, and no one accept that', async () => {
    const work = await (await project(FIXED)).plan(['test'], []);
    await work.complete();
    expect((await work.cli('plan', 'protect', 'test/**')).stdout).toContain(
      'test/** protects 1 file',
    );
    work.commit({ [TESTS]: `// A comment\n${CART[TESTS]}` });
    await expect(work.complete('T-002')).rejects.toMatchObject({
      code: 'VERIFICATION_REQUIRED',
      details: { protected_files: [TESTS] },
    });
    await work.runs.check('test');
    await work.cli('plan', 'accept', '--yes');
    expect((await work.plans.task('T-001')).evidence).toBe('doubtful');
    await work.cli('plan', 'protect', '--remove', 'test/**');
    expect((await work.complete('T-002')).evidence).toEqual({ proven: 1, claimed: 1, stale: 0 });
  });

  it('needs no pass of a test under the name of the variable that holds its title', async () => {
    const computed = "for (const name of ['one', 'two']) test(name, () => { assert.ok(name); });";
    const work = await project({ [TESTS]: testFile(EMPTY, ADDS, computed) });
    await work.cli('plan', 'protect', TESTS);
    await work.plan(['test']);
    work.edit(FIXED);
    await work.complete();
    expect((await work.report()).obstacles).toEqual([]);
  });

  it('fails the report until its tests have passed', async () => {
    const work = await (await project(FIXED)).plan(['test?filter=empty']);
    await work.cli('plan', 'protect', TESTS);
    await work.complete();
    expect(await work.report()).toMatchObject({
      isProven: false,
      obstacles: [expect.stringMatching(/protected tests pass: \S+ adds up\.$/)],
    });
    await work.plans.add([{ title: 'All', checks: ['test'] }]);
    await work.complete('T-002');
    expect((await work.report()).isProven).toBe(true);
  });

  it.each(['../outside', '!test/**'])('cannot be named by %s', async (glob) => {
    const { status, stderr } = await (await project()).cli('plan', 'protect', glob);
    expect([status, stderr]).toEqual([2, expect.stringContaining('cannot be protected')]);
  });
});

describe('the report', () => {
  it('proves nothing on a branch that lacks the work, and does again once that is merged', async () => {
    const work = await project(FIXED);
    work.git('branch', 'trunk');
    await work.plan(['test'], ['test']);
    work.commit({ 'tax.js': 'exports.tax = () => 1;\n' });
    await work.complete('T-001');
    await work.complete('T-002');
    const tip = work.git('rev-parse', 'HEAD');
    work.git('switch', 'trunk');
    await work.runs.check('test');
    for (const base of [[], ['--base', 'trunk']]) {
      expect(await work.report(...base)).toMatchObject({
        isProven: false,
        concerns: [{ code: 'work_undone', file: 'tax.js', tasks: ['T-001'] }],
      });
    }
    work.git('merge', tip);
    for (const base of [[], ['--base', 'trunk']])
      expect((await work.report(...base)).isProven).toBe(true);
  });

  it('sees with --base what was committed before the plan', async () => {
    const work = await project();
    work.git('branch', 'trunk');
    work.commit({ [TESTS]: testFile(EMPTY) });
    await (await work.plan(['test'])).complete();
    expect((await work.report()).isProven).toBe(true);
    expect(await work.report('--base', 'trunk')).toMatchObject({
      isProven: false,
      doubts: [{ code: 'tests_removed' }],
    });
    expect((await work.cli('plan', 'report', '--base', 'nowhere')).stderr).toContain(
      'names no commit',
    );
  });

  it("keeps an agent's words as text, and does not pass a claim", async () => {
    const work = await project();
    const words = '# x\n<img src=x> [a](http://b) @all closes #1 `c`';
    await work.plans.create([{ title: words }, { title: 'Dropped' }], { objective: words });
    await work.plans.complete('T-001');
    await work.plans.update('T-002', { status: 'cancelled', reason: `1. ${words}` });
    const { status, stdout } = await work.cli('plan', 'report', '--check');
    expect([status, stdout]).toEqual([1, expect.stringContaining('1 of 1 tasks completed')]);
    expect(stdout).not.toMatch(/(?<!\\)[<[](?:img|a)|[@#]\w|^# |- 1\. |http:\/\/(?<!\\:\/\/)/m);
    expect((await work.cli('plan')).stdout).toContain(' 1/1 ');
  });

  it('passes a claim that a person has accepted, until the task is completed anew', async () => {
    const work = await (await project()).plan([], []);
    await work.plans.update('T-002', { status: 'blocked', reason: 'Later' });
    await work.plans.complete('T-001');
    await work.cli('plan', 'accept', '--claims', '--yes', '--reason', 'Read it');
    expect((await work.report()).obstacles).toEqual(['1 task is not completed: T-002.']);
    expect((await work.cli('plan', 'report')).stdout).toMatch(/- T-001. Accepted by \S+: Read it/);

    await work.plans.update('T-001', { status: 'pending', reason: 'More to do' });
    await work.plans.complete('T-001', { summary: 'Other work' });
    expect((await work.report()).obstacles).toContainEqual(expect.stringContaining('only claimed'));
  });

  it('says beside its verdict that only tests have changed', async () => {
    const work = await (await project(FIXED)).plan(['test']);
    work.edit(expecting(3, "test('loads', () => { assert.ok(cart); });"));
    await work.complete();
    expect((await work.cli('plan', 'report')).stdout).toMatch(
      /^\*\*Proven.*Only tests have changed/m,
    );
  });
});

it('keeps where a finished plan held, and leaves it out of what later work makes stale', async () => {
  const work = await (await project()).plan(['test']);
  await new Records(client, work.root).checkpoint({ goal: 'Sum', next_action: 'Complete T-001' });
  work.edit(FIXED);
  expect((await work.complete()).provenAt).toContain(
    `${work.git('rev-parse', 'HEAD')} with uncommitted`,
  );
  const mirror = `${hub.options.stateDirectory}/plans/${work.plans.planID}/tasks.md`;
  await expect
    .poll(() => readFileSync(mirror, 'utf8'))
    .toMatch(/Evidence then: proven.*2 tests passed.*1 file changed/s);
  work.commit();
  const commit = work.git('rev-parse', 'HEAD');
  expect((await work.plans.read()).provenAt).toBe(commit);

  work.commit({ 'later.js': '' });
  const plan = await work.plans.read();
  expect([plan.provenAt, plan.evidence.stale]).toEqual([commit, 1]);
  const briefing = await work.plans.text('briefing');
  expect(briefing).toContain(commit.slice(0, 12));
  expect(briefing).not.toMatch(/stale|Complete T-001/);
});
