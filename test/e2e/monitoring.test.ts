import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { callTool } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { cached, entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const dayAgo = (days: number): string =>
  `${new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10)}.jsonl`;

it('records who called and changed what, with no content, through a crash, and for as long as the profile says', async () => {
  const stateDirectory = sandbox.folder({
    [`audit/${dayAgo(9)}`]: '{}\n',
    [`audit/${dayAgo(2)}`]: '{"cut',
  });
  const project = sandbox.folder({ 'a.txt': 'private words' }, 'api');
  const hub = await sandbox.start(
    [...sandbox.profile('audit: {retention_days: 7}'), '--workspace', project],
    { stateDirectory },
  );
  const token = (
    await hub.run(['token', 'create', 'writer', '--scope', 'hub.read', 'hub.plan.write'])
  ).stdout.trim();
  const client = await hub.connect(token);
  await callTool(client, 'workspace_search', { pattern: 'private' });
  const plans = new Plans(client, project);
  await plans.create([{ title: 'private' }]);
  await plans.update('T-001', { status: 'blocked', reason: 'private' });
  await callTool(client, 'memo_write', { mode: 'create', content: 'private' }).catch(
    () => undefined,
  );
  await hub.post('/mcp', {}, { authorization: 'Bearer private' });
  await hub.stop('SIGKILL');

  const { stdout } = await hub.run(['audit', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([
    { action: 'hub.start' },
    { kind: 'admin', who: 'default-admin', action: 'token.create', subject: 'name=writer' },
    {
      kind: 'read',
      who: 'writer',
      address: '127.0.0.1',
      action: 'workspace_search',
      project: 'api',
      outcome: 'ok',
    },
    { kind: 'change', action: 'workplan_create' },
    { subject: `planID=${plans.planID} taskID=T-001 revision=2 status=blocked` },
    { action: 'memo_write', outcome: 'permission_denied' },
    { kind: 'access', outcome: 'unauthenticated' },
  ]);
  expect(stdout).not.toMatch(/private|rh_/);
  expect(readdirSync(path.join(stateDirectory, 'audit'))).toEqual(
    expect.not.arrayContaining([dayAgo(9)]),
  );
  expect(readdirSync(path.join(stateDirectory, 'audit'))).toContain(dayAgo(2));
  expect(
    (await hub.run(['audit', '--who', 'writer', '--kind', 'change', '--limit', '1'])).stdout,
  ).toMatch(/^TIME.*\n.*memo_write.*\n$/);
});

it('takes no calls and is not ready while a required audit log cannot be written, and then loses no line', async () => {
  const hub = await sandbox.start(sandbox.profile('audit: {required: true}'));
  const folder = path.join(hub.options.stateDirectory, 'audit');
  const ready = async () => (await fetch(new URL('/readyz', hub.url))).status;
  expect(await ready()).toBe(200);
  hub.whileSuspended(() => {
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
  });
  await hub.post('/tools/status', {});
  expect((await hub.post('/tools/status', {})).status).toBe(503);
  await expect.poll(ready).toBe(503);
  expect((await hub.run(['doctor', '--ready'])).status).toBe(1);

  rmSync(folder);
  expect((await hub.post('/tools/status', {})).status).toBe(200);
  expect(readFileSync(path.join(folder, dayAgo(0)), 'utf8').match(/"status"/g)).toHaveLength(2);
});

it('knows the project of a call that names only a run, for the audit log and for a caller elsewhere', async () => {
  const project = sandbox.repository(entry('unit', ['true']), 'shop');
  const hub = await sandbox.start(['--workspace', project]);
  const client = await hub.connect();
  const { plan } = await new Runs(client, project).prepare('unit');
  const execute = () => callTool(client, 'run_execute', { plan_id: plan.id, cwd: '/elsewhere' });
  await expect(execute()).rejects.toThrow(/repohub approve.*dashboard/);
  await hub.run(['approve', 'unit', '--always'], project);
  expect(await execute()).toMatchObject({ warnings: [{ code: 'other_checkout' }] });
  expect(await callTool(client, 'run_inspect', { run_id: plan.id })).toMatchObject({
    warnings: [],
  });

  const lines = JSON.parse((await hub.run(['audit', '--project', 'shop', '--json'])).stdout);
  expect(lines.map(({ action }) => action).filter((action) => /^run_/.test(action))).toEqual([
    'run_prepare',
    'run_execute',
    'run_execute',
    'run_inspect',
  ]);
});

it('counts approvals and reused runs, in usage and in the metrics', async () => {
  const project = sandbox.repository({ 'in.txt': 'a', '.gitignore': 'out.txt' });
  writeFiles(project, {
    ...entry('qualify', ['true'], { inputs: ['in.txt'] }),
    ...entry('build', shell('cp in.txt out.txt'), cached(['in.txt'], ['out.txt'])),
  });
  const hub = await sandbox.start(['--enable-cache', '--workspace', project]);
  for (const id of ['qualify', 'build']) await hub.run(['approve', id, '--always'], project);
  const runs = new Runs(await hub.connect(), project);
  const states = [];
  for (const id of ['qualify', 'build', 'build']) states.push((await runs.run(id)).state);
  expect(states.at(-1)).toBe('reused');

  await expect
    .poll(async () => (await hub.run(['usage'])).stdout)
    .toContain('Approvals: 2. Reused runs: 1.');
  const metrics = await (
    await fetch(new URL('/metrics', hub.url), {
      headers: { authorization: `Bearer ${hub.secret()}` },
    })
  ).text();
  for (const line of [
    'repohub_tool_calls_total{tool="run_execute",outcome="ok"} 3',
    'repohub_tool_duration_seconds_count{tool="run_prepare"} 3',
    'repohub_approvals_total{decision="until_changed"} 2',
    'repohub_runs_total{state="reused"} 1',
    'repohub_mcp_sessions 1',
  ])
    expect(metrics.split('\n')).toContain(line);
});
