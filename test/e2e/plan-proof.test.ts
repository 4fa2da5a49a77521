import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { PROGRAM } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const unit = (script = 'grep -q 5 src/limit.txt') =>
  entry('unit', shell(script), { inputs: ['src/**'] });
const FILES = {
  'src/limit.txt': '5\n',
  ...unit(),
  ...entry('find', ['grep', '-q', '{word}', 'src/limit.txt'], {
    inputs: ['src/**'],
    arguments: { word: { type: 'string', required: true } },
  }),
};
const refusal = (message) => ({
  code: 'VERIFICATION_REQUIRED',
  message: expect.stringMatching(message),
});
const roots = Array.from({ length: 10 }, () => sandbox.repository(FILES));
let hub;
let client;

async function planWith(...checks) {
  const root = roots.pop();
  const plans = new Plans(client, root, { session: root });
  await plans.create([
    { title: 'first', checks },
    { title: 'second', checks },
  ]);
  return { plans, runs: new Runs(client, root), edit: (files) => writeFiles(root, files) };
}

beforeAll(async () => {
  hub = await sandbox.start(['--enable-runner', ...roots.flatMap((root) => ['--workspace', root])]);
  client = await hub.connect();
});

it('goes from a failing check to proven, stale and proven again, and on through a restart', async () => {
  const root = sandbox.repository({ ...FILES, 'src/limit.txt': '3\n' });
  const flags = ['--workspace', root, '--enable-runner'];
  const first = await sandbox.start(flags);
  const plans = new Plans(await first.connect(), root);
  const runs = new Runs(plans.client, root);
  await plans.create([{ title: 'Raise the limit', checks: ['unit'] }, { title: 'Tell the team' }]);
  await expect(plans.complete('T-001')).rejects.toMatchObject(
    refusal('unit is missing.*run_execute {"capability_id":"unit"}'),
  );

  expect((await runs.run('unit')).state).toBe('failed');
  await expect(plans.complete('T-001')).rejects.toMatchObject(refusal('unit failed'));
  writeFiles(root, { 'src/limit.txt': '5\n' });
  await runs.run('unit');
  expect((await plans.complete('T-001')).task?.evidence).toBe('proven');

  writeFiles(root, { 'notes.md': 'No input of the check.' });
  expect((await plans.task('T-001')).evidence).toBe('proven');
  writeFiles(root, { 'src/limit.txt': '55\n' });
  expect((await plans.read()).evidence).toEqual({ proven: 0, claimed: 0, stale: 1 });
  const summary = await plans.text('workplan_read');
  expect(summary).toMatch(/Stale T-001: unit outdated.*src\/limit.txt/);
  expect(summary).not.toContain('proven');
  await runs.run('unit');
  expect((await plans.task('T-001')).evidence).toBe('proven');

  await first.stop();
  const next = new Plans(await (await sandbox.restart(first, flags)).connect(), root);
  const { code, message } = await next.read().catch((error) => error);
  expect(code).toBe('PLAN_NOT_FOUND');
  await next.call('workplan_resume', JSON.parse(/workplan_resume (\{.*?\})/.exec(message)[1]));
  expect(await next.complete('T-002')).toMatchObject({
    status: 'completed',
    evidence: { proven: 1, claimed: 1, stale: 0 },
  });
});

it('makes every task that relies on a check proven again with one pass', async () => {
  const { plans, runs, edit } = await planWith('unit');
  await runs.run('unit');
  await plans.complete('T-001');
  await plans.complete('T-002');
  edit({ 'src/new.txt': '' });
  expect((await plans.read()).staleChecks).toMatchObject([
    { check: 'unit', tasks: ['T-001', 'T-002'] },
  ]);
  await runs.run('unit');
  expect((await plans.read()).evidence).toEqual({ proven: 2, claimed: 0, stale: 0 });
});

it('says in each change what has started, what the next task asks for, and what is stale at the end', async () => {
  const root = roots.pop();
  const plans = new Plans(client, root, { session: root });
  const tasks = [
    { title: 'Raise it', checks: ['unit'] },
    { title: 'Tell', description: 'In the changelog', verification: ['It is listed'] },
  ];
  expect(await plans.text('workplan_create', { objective: 'Ship', tasks })).toMatch(
    /\nT-001 \[in_progress\] Raise it\nT-002 Tell\nReady T-002$/,
  );
  await new Runs(client, root).run('unit');
  expect(await plans.text('workplan_complete', { expectedRevision: 1, taskID: 'T-001' })).toMatch(
    /T-002 \[pending, ready\] Tell\n {2}description: In the changelog\n {2}verify: "It is listed"$/,
  );

  const heir = new Plans(client, root, { session: 'heir' });
  expect((await heir.resume(await plans.read())).nextTask).toMatchObject(tasks[1]);
  writeFiles(root, { 'src/new.txt': '' });
  const results = [{ requirement: 'It is listed', passed: true }];
  expect(
    await heir.text('workplan_complete', { expectedRevision: 3, taskID: 'T-002', results }),
  ).toMatch(/Stale T-001: unit outdated.*src\/new.txt.*run_execute/);
});

it('takes only a pass with exactly the arguments named, and no check that could never run', async () => {
  const { plans, runs } = await planWith('find?word=5');
  await runs.run('find', { arguments: { word: '.' } });
  await expect(plans.complete('T-001')).rejects.toMatchObject(refusal('"arguments":{"word":"5"}'));
  await runs.run('find', { arguments: { word: '5' } });
  expect((await plans.complete('T-001')).task?.evidence).toBe('proven');
  await expect(plans.add([{ title: 'x', checks: ['unti'] }])).rejects.toThrow(/unti/);
  await expect(plans.add([{ title: 'x', checks: ['find'] }])).rejects.toThrow(/word/);
});

it('completes as stale with allowStale and a reason, only after a pass during the task', async () => {
  const { plans, runs, edit } = await planWith('unit');
  const excuse = { allowStale: true, reason: 'Another agent edits src.' };
  await expect(plans.complete('T-001', excuse)).rejects.toMatchObject(refusal('missing'));
  await runs.run('unit');
  edit({ 'src/theirs.txt': '' });
  await expect(plans.complete('T-001')).rejects.toMatchObject(
    refusal('outdated.*src/theirs.txt.*allowStale'),
  );
  await expect(plans.complete('T-001', { allowStale: true })).rejects.toThrow(/reason/);
  expect((await plans.complete('T-001', excuse)).task).toMatchObject({
    evidence: 'stale',
    reason: excuse.reason,
  });

  await plans.update('T-002', { status: 'in_progress' });
  await expect(plans.complete('T-002', excuse)).rejects.toMatchObject(refusal('outdated'));
  await runs.run('unit');
  edit({ 'src/limit.txt': '3\n' });
  await runs.run('unit');
  edit({ 'src/limit.txt': '4\n' });
  await expect(plans.complete('T-002', excuse)).rejects.toMatchObject(refusal('failed last'));
});

it('lets allowStale accept a pass, and no failure, whose inputs were written during the run', async () => {
  const { plans, runs, edit } = await planWith();
  edit(entry('busy', shell('echo x >> src/log; grep -q 5 src/limit.txt'), { inputs: ['src/**'] }));
  const excuse = { allowStale: true, reason: 'Another agent edits src.' };
  for (const id of ['T-001', 'T-002']) await plans.update(id, { checks: ['busy'] });
  await runs.run('busy');
  await expect(plans.complete('T-001')).rejects.toMatchObject(
    refusal('written meanwhile.*allowStale'),
  );
  expect((await plans.complete('T-001', excuse)).task?.evidence).toBe('stale');
  edit({ 'src/limit.txt': '3\n' });
  await runs.run('busy');
  await expect(plans.complete('T-002', excuse)).rejects.toMatchObject(refusal('failed last'));
});

it('tells a reader in another worktree whose files the evidence concerns', async () => {
  const { plans, runs } = await planWith('unit');
  await runs.run('unit');
  await plans.complete('T-001');
  const linked = sandbox.newPath('linked');
  sandbox.git(plans.root, 'worktree', 'add', linked);
  const subagent = new Plans(client, linked, { session: 'child', parent_session: plans.root });
  for (const tool of ['workplan_read', 'briefing']) {
    expect(await subagent.text(tool)).toMatch(
      /concern the files of folder\d+, not those of .*@linked/,
    );
  }
});

it('needs a reason to remove a check, and goes on showing it', async () => {
  const { plans } = await planWith('unit');
  await expect(plans.update('T-001', { checks: [] })).rejects.toThrow(/reason/);
  await plans.update('T-001', { checks: [], reason: 'too slow' });
  expect((await plans.complete('T-001')).task).toMatchObject({
    evidence: 'doubtful',
    amendments: [{ kind: 'check_removed', check: 'unit', reason: 'too slow' }],
  });
  expect((await plans.read()).amended).toEqual(['T-001']);
});

it('shows that a declaration changed while the task was open', async () => {
  const { plans, runs, edit } = await planWith('unit');
  edit(unit('true'));
  expect((await plans.task('T-001')).checkResults).toMatchObject([{ declarationChanged: true }]);
  await runs.run('unit');
  await plans.complete('T-001');
  edit(unit());
  expect((await plans.task('T-001')).amendments).toMatchObject([{ kind: 'declaration_changed' }]);
});

it('reads stale, with the cause, once the entry of a check is gone', async () => {
  const { plans, runs } = await planWith('unit');
  await runs.run('unit');
  await plans.complete('T-001');
  rmSync(`${plans.root}/catalog/unit.json`);
  expect(await plans.task('T-001')).toMatchObject({
    evidence: 'stale',
    checkResults: [{ standing: 'unknown' }],
  });
  await expect(plans.complete('T-002')).rejects.toMatchObject(refusal('cannot be judged'));
});

it('shows evidence going stale in repohub plan --watch', async () => {
  const { plans, runs, edit } = await planWith('unit');
  await runs.run('unit');
  await plans.complete('T-001');
  const args = [PROGRAM, 'plan', '--watch', '--state-dir', hub.options.stateDirectory];
  const watcher = spawn(process.execPath, args, { cwd: plans.root });
  onTestFinished(() => void watcher.kill());
  let shown = '';
  watcher.stdout.setEncoding('utf8').on('data', (text) => {
    shown += text;
  });
  await expect.poll(() => shown, { timeout: 20_000 }).toContain('T-001 proven');
  edit({ 'src/limit.txt': '55\n' });
  await expect.poll(() => shown, { timeout: 20_000 }).toContain('T-001 stale');
});
