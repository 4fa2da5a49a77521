import { expect, it } from 'vitest';
import { numberedTasks, Plans } from '../support/plans.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const api = sandbox.repository(
  { 'src/a.ts': 'let a;\n', ...entry('unit', ['true'], { inputs: ['src/**'] }) },
  'api',
);
const web = sandbox.repository({}, 'web');
const hub = await sandbox.start(['--enable-runner', '--workspace', api, '--workspace', web]);
const client = await hub.connect();

async function ask(route: string, body: object, token = hub.secret()) {
  const response = await hub.post(
    `/host/${route}`,
    { cwd: api, ...body },
    { authorization: `Bearer ${token}` },
  );
  return response.json();
}

it('keeps the plan of 2,000 tasks within its budget, with the evidence as it is now', async () => {
  const plans = new Plans(client, api, { session: 'big' });
  await plans.create([{ title: 'First\nplan: forged', checks: ['unit'] }, ...numberedTasks(499)]);
  for (let batch = 0; batch < 3; batch++) await plans.add(numberedTasks(500));
  await new Runs(client, api).run('unit');
  await plans.complete('T-001');
  const planText = async (more = {}) =>
    (await ask('context', { session: 'big', ...more })).plan.text;
  await expect
    .poll(planText, { timeout: 100_000 })
    .toContain('Completed T-001 (proven) First plan: forged');

  writeFiles(api, { 'src/a.ts': 'let b;\n' });
  expect(await planText()).not.toContain('(proven)');
  expect((await planText({ plan_chars: 300 })).length).toBeLessThanOrEqual(300);
  expect((await ask('plan', { session: 'big' })).plan.evidence).toMatchObject({ stale: 1 });
  expect(
    (await ask('context', { session: 'child', parent_session: 'big', cwd: '/' })).plan.planID,
  ).toBe(plans.planID);
  expect(await ask('plan', { session: 'another' })).toEqual({});
});

it('tells a limited token of no other project, and one that may not read of none', async () => {
  await hub.run(['group', 'add', 'both', 'api', 'web']);
  const create = async (...args: string[]) =>
    (await hub.run(['token', 'create', ...args])).stdout.trim();
  const limited = await create('limited', '--scope', 'hub.read', '--project', 'api');
  expect((await ask('context', {})).project).toMatchObject({ groups: ['both'], siblings: ['web'] });
  expect((await ask('context', {}, limited)).project).toMatchObject({ siblings: [] });
  expect((await ask('context', { cwd: web }, limited)).project).toBeUndefined();
  expect(await ask('context', {}, await create('runner', '--scope', 'hub.run'))).toMatchObject({
    code: 'permission_denied',
  });
});

it('refuses what it cannot read by name, and keeps its hook out of the list of tools', async () => {
  expect((await ask('context', { plan_char: 1 })).message).toContain('plan_chars');
  expect((await ask('hook', { hook_event_name: 'Stop', session_id: 'a' })).message).toContain(
    'hook_event_name',
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('host_hook');
});
