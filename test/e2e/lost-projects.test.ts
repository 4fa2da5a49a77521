// @module-tag stress
import { chmodSync, cpSync, renameSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { callTool, PROGRAM } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { asOwner } from '../support/processes.ts';
import { Records } from '../support/records.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const files = {
  'a.ts': 'function needle() {}\n',
  ...entry('unit', ['true'], { inputs: ['a.ts'] }),
};
const root = sandbox.repository(files, 'app');
const bystander = sandbox.repository({ 'b.ts': 'needle' }, 'bystander');
const away = `${root}-away`;
let client;
let plans;
let memoId;

beforeAll(async () => {
  const args = ['--workspace', root, '--workspace', bystander, '--enable-runner'];
  const hub = await sandbox.start(args, { command: asOwner([process.execPath, PROGRAM]) });
  client = await hub.connect();
  memoId = await new Records(client, root).save('why', { anchors: ['a.ts:1'] });
  plans = new Plans(client, root);
  await plans.create([{ title: 'Prove', checks: ['unit'] }, { title: 'Later' }]);
  await new Runs(client, root).run('unit');
  await plans.complete('T-001');
});

afterAll(() => chmodSync(root, 0o700));

const calls = {
  workspace_search: { pattern: 'needle' },
  search: { query: 'needle' },
  find: { symbol: 'needle' },
  explore: { target: 'a.ts' },
  path_explain: { path: 'a.ts' },
  data_query: { path: 'a.ts' },
  project_records: { mode: 'list' },
  memo_write: { mode: 'create', content: 'more' },
  catalog_query: {},
  run_prepare: { capability_id: 'unit' },
  briefing: {},
};

const faults = {
  deleted: {
    refusal: { code: 'source_not_found', message: expect.stringContaining('is gone') },
    cause() {
      cpSync(root, away, { recursive: true });
      rmSync(root, { recursive: true });
    },
    mend: () => renameSync(away, root),
  },
  'replaced by another repository': {
    refusal: { code: 'project_not_registered', message: expect.stringContaining('no longer') },
    cause() {
      renameSync(root, away);
      sandbox.repository(files, 'app');
    },
    mend() {
      rmSync(root, { recursive: true });
      renameSync(away, root);
    },
  },
  unreadable: {
    refusal: { code: 'source_not_found', message: expect.stringContaining('permission') },
    cause: () => chmodSync(root, 0o000),
    mend: () => chmodSync(root, 0o700),
  },
};

it.each(Object.keys(faults))('says that a project was %s, and serves it again', async (name) => {
  const { refusal, cause, mend } = faults[name];
  cause();
  for (const [tool, input] of Object.entries(calls)) {
    const call = callTool(client, tool, { project: 'app', ...input });
    await expect(call, tool).rejects.toMatchObject(refusal);
  }
  for (const input of [{}, { planID: plans.planID }]) {
    const call = callTool(client, 'workplan_read', input);
    await expect(call).rejects.toMatchObject({ ...refusal, code: 'source_not_found' });
  }
  const everywhere = await searchAll(client, { group: 'all', pattern: 'needle' });
  expect([everywhere.status, ...places(everywhere)]).toEqual(['partial', 'bystander/b.ts:1']);

  mend();
  writeFiles(root, { 'new.txt': name });
  expect(places(await searchAll(client, { project: 'app', pattern: name }))).toEqual(['new.txt:1']);
  expect((await new Records(client, root).get(memoId)).freshness).toBe('fresh');
  expect((await plans.task('T-001')).evidence).toBe('proven');
});

it('names project adopt after a fresh clone in the same place, until that is done', async () => {
  const root = sandbox.repository({ 'a.ts': '' }, 'cloned-again');
  const first = await sandbox.start(['--workspace', root]);
  const client = await first.connect();
  const id = await new Records(client, root).save('Kept');
  await new Plans(client, root).create([{ title: 'Go on' }]);
  rmSync(root, { recursive: true });
  sandbox.repository({ 'a.ts': '' }, 'cloned-again');
  expect(await new Records(client, root).text('briefing', {})).toContain('repohub project adopt');
  expect(await first.run(['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/fail projects .* repohub project add/),
  });

  await first.stop();
  const hub = await sandbox.restart(first, ['--workspace', root]);
  const records = new Records(await hub.connect(), root);
  const answers = () =>
    Promise.all([
      records.text('briefing', {}),
      records.text('status', {}),
      records.text('status', { kind: 'projects' }),
      records.text('project_records', { query: 'kept' }),
      records.text('project_records', { mode: 'get', id }),
      records.text('workplan_list', {}),
      records.text('workplan_read', {}),
      hub.run(['project', 'add', root]).then(({ stderr }) => stderr),
    ]);
  const hint = /1 record and 1 plan.* repohub (project adopt tree_\w+ --project cloned-again)/;
  for (const answer of [hub.stdout, ...(await answers())]) expect(answer).toMatch(hint);

  expect((await hub.run(hint.exec(hub.stdout)[1].split(' '))).stdout).toContain('Moved 1 record');
  for (const answer of await answers()) expect(answer).not.toContain('project adopt');
});
