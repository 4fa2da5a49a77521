// @module-tag stress

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { Code } from '../support/code.ts';
import { PROGRAM } from '../support/hub-process.ts';
import { Plans, tasksNamed } from '../support/plans.ts';
import { lineIn, waitAt } from '../support/processes.ts';
import { codesOf, Records } from '../support/records.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const NAMESPACE = ['unshare', '--map-root-user', '--mount'];
const canMount = spawnSync(NAMESPACE[0], [...NAMESPACE.slice(1), 'true']).status === 0;

/** Only the hub sees the small file system, so the test reaches it through the hub's own root. */
async function hubOnSmallDisk(args) {
  const stateDirectory = sandbox.folder();
  const mounting = shell('mount -t tmpfs -o size=12m tmpfs "$1" && shift && exec "$@"');
  const command = [...NAMESPACE, ...mounting, stateDirectory, process.execPath, PROGRAM];
  const hub = await sandbox.start(args, { stateDirectory, command });
  const state = `/proc/${hub.pid}/root${stateDirectory}`;
  return { hub, state, client: await hub.connect(readFileSync(`${state}/token`, 'utf8').trim()) };
}

it.runIf(canMount)('refuses writes on a full disk, still answers, and recovers', async () => {
  const root = sandbox.repository({
    'a.ts': 'function needle() {}\n',
    ...entry('unit', ['echo', 'fine'], { inputs: ['a.ts'] }),
  });
  const { hub, state, client } = await hubOnSmallDisk(['--workspace', root, '--enable-runner']);
  const [code, records] = [new Code(client, root), new Records(client, root)];
  const [plans, runs] = [new Plans(client, root), new Runs(client, root)];
  const before = await records.save('before');
  await plans.create([{ title: 'Prove', checks: ['unit'] }]);
  await runs.run('unit');
  await code.ready();

  expect(() => appendFileSync(`${state}/filler`, Buffer.alloc(13e6))).toThrow(/ENOSPC/);
  writeFiles(root, { 'a.ts': '\nfunction needle() {}\n' });
  const refused = { code: 'storage_failure', message: expect.stringContaining('full') };
  await expect(records.save('lost')).rejects.toMatchObject(refused);
  await expect(plans.add(tasksNamed('Lost'))).rejects.toMatchObject(refused);
  await expect(runs.run('unit')).rejects.toMatchObject(refused);
  await expect(plans.complete('T-001')).rejects.toMatchObject({ code: 'VERIFICATION_REQUIRED' });
  expect(places(await searchAll(client, { pattern: 'needle' }))).toEqual(['a.ts:2']);
  expect((await code.search('needle')).results[0].start_line).toBe(2);
  expect(await records.ids({ mode: 'list', kind: 'memo' })).toEqual([before]);
  expect(await code.text('briefing', {})).toContain('Prove');

  rmSync(`${state}/filler`);
  const after = await records.save('after');
  expect(await records.ids({ mode: 'list', kind: 'memo' })).toEqual([after, before]);
  expect((await runs.run('unit')).stdout_tail).toContain('fine');
  expect(await plans.complete('T-001')).toMatchObject({
    revision: 2,
    task: { evidence: 'proven' },
  });
  const events = readFileSync(`${state}/plans/${plans.planID}/events.jsonl`, 'utf8');
  expect(events.trim().split('\n')).toHaveLength(2);
  expect(hub.stderr).not.toContain('unexpected failure');
});

/** The small file system outlasts each hub, since a process of its own holds it. */
async function lastingSmallDisk() {
  const stateDirectory = sandbox.folder();
  const mounting = shell('mount -t tmpfs -o size=12m tmpfs "$1" && echo && exec cat');
  const holder = spawn(NAMESPACE[0], [...NAMESPACE.slice(1), ...mounting, stateDirectory]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const enter = [
    'nsenter',
    `--target=${holder.pid}`,
    '--user',
    '--mount',
    '--preserve-credentials',
  ];
  const state = `/proc/${holder.pid}/root${stateDirectory}`;
  const command = [...enter, process.execPath, PROGRAM];
  const start = async (args) => {
    const hub = await sandbox.start(args, { stateDirectory, command });
    return { hub, client: await hub.connect(readFileSync(`${state}/token`, 'utf8').trim()) };
  };
  const fill = () =>
    expect(() => appendFileSync(`${state}/filler`, Buffer.alloc(13e6))).toThrow(/ENOSPC/);
  return { state, start, fill };
}

it.runIf(canMount)('starts on a full disk, again and again, and serves reads', async () => {
  const root = sandbox.repository({
    'a.ts': 'function needle() {}\n',
    ...entry('slow', ['sleep', '600'], { inputs: ['a.ts'] }),
  });
  const args = ['--workspace', root, '--enable-runner'];
  const { state, start, fill } = await lastingSmallDisk();
  let { hub, client } = await start(args);
  const memo = await new Records(client, root).save('before', { anchors: ['a.ts'] });
  await new Plans(client, root).create(tasksNamed('Kept'));
  await new Runs(client, root).start('slow');

  for (const signal of ['SIGKILL', 'SIGTERM', 'SIGTERM', 'SIGKILL']) {
    await hub.stop(signal);
    fill();
    ({ hub, client } = await start([...args, '--workspace', sandbox.folder()]));
    fill();
    const records = new Records(client, root);
    expect(await records.ids({ query: 'before' })).toEqual([memo]);
    expect(await records.text('workplan_list', {})).toContain('plan_');
    expect(await records.text('briefing', {})).toContain('workplan_resume');
    expect((await hub.run(['grep', '--project', root, 'needle'])).stdout).toContain('a.ts');
  }

  rmSync(`${state}/filler`);
  expect(await new Records(client, root).save('after')).toMatch(/^memo_/);
  expect(hub.stderr).not.toContain('unexpected failure');
});

it.runIf(canMount)(
  'remembers a failure whose receipt found no room, also after a crash',
  async () => {
    const { state, start, fill } = await lastingSmallDisk();
    const gate = sandbox.newPath('gate');
    const root = sandbox.repository(
      entry('unit', shell(`test ! -e ${gate}.armed || { ${waitAt(gate)}; exit 1; }`)),
    );
    const args = ['--workspace', root, '--enable-runner'];
    const { hub, client } = await start(args);
    const runs = new Runs(client, root);
    await runs.check('unit');
    writeFileSync(`${gate}.armed`, '');
    const run_id = await runs.start('unit');
    await lineIn(`${gate}.reached`);
    fill();
    writeFileSync(gate, '');
    expect(codesOf(await runs.end(run_id))).toContain('receipt_unsaved');
    expect(await runs.proof('unit')).toMatchObject({ standing: 'failed', run_id });

    await hub.stop('SIGKILL');
    rmSync(`${state}/filler`);
    expect(await new Runs((await start(args)).client, root).proof('unit')).toMatchObject({
      standing: 'failed',
      run_id,
    });
  },
);
