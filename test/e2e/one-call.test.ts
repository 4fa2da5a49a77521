import { readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { textOf } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { lineIn, waitAt } from '../support/processes.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
let hub;
let client;
beforeAll(async () => {
  hub = await sandbox.start();
  client = await hub.connect();
});

async function project(files, approved = []) {
  const root = await hub.add(sandbox.repository({ a: 'one', ...files }));
  for (const id of approved) await hub.run(['approve', id, '--always', '--project', root]);
  return new Runs(client, root, { session: root });
}

async function planOf({ root }, checks, by = client) {
  const plans = new Plans(by, root, { session: root });
  await plans.create([{ title: 'Work', checks }]);
  return plans;
}

/** An entry that waits at a gate, and counts its starts. */
function slow(script = 'true') {
  const gate = sandbox.newPath('gate');
  return {
    files: entry('slow', shell(`echo >> ${gate}.starts; ${waitAt(gate)}; ${script}`)),
    reached: () => lineIn(`${gate}.reached`),
    open: () => writeFileSync(gate, ''),
    starts: () => readFileSync(`${gate}.starts`, 'utf8').length,
  };
}

describe('run_execute with a capability_id', () => {
  const GREET = entry('greet', ['echo', '{name}'], {
    arguments: { name: { type: 'string', default: 'you' } },
    inputs: ['a', 'scr/**'],
  });

  it('passes the same gate, and its pass is proof for those arguments', async () => {
    const runs = await project(GREET);
    const input = { arguments: { name: 'Ada' }, configuration: 'ci' };
    const { details } = await runs.check('greet', input).catch((error) => error);
    await hub.run(['approve', details.request_id, '--once']);
    expect(await runs.check('greet', input)).toMatchObject({
      state: 'completed',
      stdout_tail: 'Ada\n',
      judged_by: 'exit status only',
      warnings: [{ code: 'inputs_unmatched' }],
    });
    expect((await runs.prepare('greet', input)).plan.proof.standing).toBe('passed');
    expect((await runs.proof('greet')).standing).toBe('missing');
    await expect(runs.check('greet', input)).rejects.toMatchObject({ code: 'approval_required' });
  });

  it.each([
    [{}, 'Pass capability_id'],
    [{ capability_id: 'greet', plan_id: 'run_1' }, 'not both'],
    [{ arguments: { name: 'x' }, plan_id: 'run_1' }, 'not both'],
  ])('refuses %j', async (input, cause) => {
    await expect((await project(GREET)).call('run_execute', input)).rejects.toMatchObject({
      code: 'invalid_argument',
      message: expect.stringContaining(cause),
    });
  });

  it('joins a run of the same check on the same bytes, and no other', async () => {
    const check = slow();
    const runs = await project(check.files, ['slow']);
    const calls = await Promise.all([1, 2, 3].map(() => runs.check('slow', { wait_ms: 0 })));
    expect(new Set(calls.map(({ run_id }) => run_id)).size).toBe(1);
    await check.reached();
    const text = await runs.text('run_execute', { capability_id: 'slow', wait_ms: 0 });
    expect(text).toMatch(/already running.*To wait for it/s);

    writeFiles(runs.root, { a: 'two' });
    const later = await runs.check('slow', { wait_ms: 0 });
    expect(later.run_id).not.toBe(calls[0].run_id);
    check.open();
    await runs.end(later.run_id);
    expect(check.starts()).toBe(2);
  });

  it('says how to get a catalog, as the briefing does', async () => {
    const runs = await project({});
    await expect(runs.check('test')).rejects.toThrow('repohub catalog init');
    expect(await textOf(client, 'briefing', { project: runs.root })).toContain(
      'repohub catalog init',
    );
    writeFiles(runs.root, GREET);
    expect(await textOf(client, 'briefing', { project: runs.root })).not.toContain('catalog init');
  });
});

describe('workplan_complete with run', () => {
  it('runs only what lacks a pass, says why that failed, and completes once it passes', async () => {
    const starts = sandbox.newPath('starts');
    const tap =
      'grep -q two a || { printf "not ok 1 - reads a\\n# a lacks two\\n1..1\\n"; exit 1; }; printf "ok 1 - reads a\\n1..1\\n"';
    const runs = await project(
      {
        ...entry('lint', shell(`echo >> ${starts}`), { inputs: ['catalog'] }),
        ...entry('unit', shell(tap)),
      },
      ['lint', 'unit'],
    );
    const plans = await planOf(runs, ['unit', 'lint']);
    await expect(plans.complete('T-001')).rejects.toThrow('run: true');
    await expect(plans.complete('T-001', { run: true })).rejects.toMatchObject({
      code: 'VERIFICATION_REQUIRED',
      message: expect.stringMatching(
        /unit failed on the present files.*FAIL reads a: a lacks two/s,
      ),
    });
    writeFiles(runs.root, { a: 'two' });
    expect((await plans.complete('T-001', { run: true })).task.evidence).toBe('proven');
    expect(readFileSync(starts, 'utf8')).toBe('\n');
  });

  it('runs a failed check again, since the cause may lie outside its inputs', async () => {
    const service = sandbox.newPath('service');
    const runs = await project(entry('unit', ['test', '-e', service]), ['unit']);
    const plans = await planOf(runs, ['unit']);
    await runs.check('unit');
    writeFileSync(service, '');
    expect((await plans.complete('T-001', { run: true })).task.evidence).toBe('proven');
  });

  it('says to wait for a check that is running, and with run waits for that one', async () => {
    const check = slow();
    const runs = await project(check.files, ['slow']);
    const plans = await planOf(runs, ['slow']);
    const { run_id } = await runs.check('slow', { wait_ms: 0 });
    await expect(plans.complete('T-001')).rejects.toMatchObject({
      message: expect.stringMatching(`already running .*${run_id}.* Wait for it`),
      details: { checks: [{ check: 'slow', running: run_id }] },
    });
    const input = {
      project: runs.root,
      session: runs.root,
      taskID: 'T-001',
      expectedRevision: 1,
      run: true,
    };
    const reply = await client.callTool(
      { name: 'workplan_complete', arguments: input },
      undefined,
      {
        onprogress: check.open,
      },
    );
    expect(reply.structuredContent.task.checkResults).toMatchObject([{ runID: run_id }]);
    expect(check.starts()).toBe(1);
  });

  it('runs nothing without approval, the scope, or the right revision', async () => {
    const runs = await project(entry('unit', ['touch', 'ran']));
    const plans = await planOf(runs, ['unit']);
    await expect(plans.complete('T-001', { run: true })).rejects.toMatchObject({
      code: 'approval_required',
    });
    await hub.run(['approve', 'unit', '--always', '--project', runs.root]);
    await expect(plans.complete('T-001', { run: true, expectedRevision: 7 })).rejects.toMatchObject(
      {
        code: 'REVISION_CONFLICT',
      },
    );

    const scopes = ['--scope', 'hub.read', '--scope', 'hub.plan.write'];
    const token = (await hub.run(['token', 'create', 'planner', ...scopes])).stdout.trim();
    const planner = await planOf(runs, ['unit'], await hub.connect(token));
    await expect(planner.complete('T-001', { run: true })).rejects.toMatchObject({
      code: 'permission_denied',
    });
    expect(() => readFileSync(`${runs.root}/ran`)).toThrow('ENOENT');
  });
});
