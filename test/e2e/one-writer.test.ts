import { existsSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { connectSqlite } from '../../packages/core/src/database/index.ts';
import { callTool } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const FILES = { 'a.ts': 'needle\n', ...entry('unit', ['true'], { inputs: ['a.ts'] }) };
const [worked, heir, failing] = [1, 2, 3].map(() => sandbox.repository(FILES));
let hub;
let client;
/** Another program's connection to the hub's database. */
let outsider;

beforeAll(async () => {
  const workspaces = [worked, heir, failing].flatMap((root) => ['--workspace', root]);
  hub = await sandbox.start([...workspaces, '--enable-runner']);
  client = await hub.connect(hub.secret('admin-token'));
  outsider = connectSqlite(`${hub.options.stateDirectory}/hub.db`);
});
afterEach(() => {
  if (outsider.inTransaction) outsider.exec('ROLLBACK');
  outsider.exec('DROP TRIGGER IF EXISTS refusal');
});
afterAll(() => outsider.close());

const newProject = async () => new Records(client, await hub.add(sandbox.repository(FILES)));
const admin = async (name, body) => (await hub.post(`/admin/${name}`, body)).json();

function refuse(change) {
  outsider.exec(`CREATE TRIGGER refusal BEFORE ${change} BEGIN SELECT RAISE(ABORT, 'no'); END`);
}

it('answers reads while the database is locked, and makes every waiting write afterwards', async () => {
  const records = await newProject();
  const plans = new Plans(client, records.root);
  const first = await records.save('first');
  const folder = sandbox.folder();

  outsider.exec('BEGIN IMMEDIATE');
  let settled = 0;
  const writes = [
    records.save('second'),
    plans.create([{ title: 'Wait' }]),
    records.call('runtime_config', { action: 'select', values: [records.root] }),
    admin('token.create', { name: 'waiting', scopes: ['hub.read'], projects: [] }),
    admin('project.add', { path: folder, alias: 'waiting' }),
  ].map((write) => write.finally(() => settled++));
  await expect
    .poll(() => admin('token.list', {}))
    .toContainEqual(expect.objectContaining({ name: 'waiting' }));
  expect(await records.ids({ mode: 'list' })).toEqual([first]);
  expect(await records.text('workspace_search', { pattern: 'needle' })).toContain('a.ts');
  expect(settled).toBe(0);

  outsider.exec('ROLLBACK');
  expect(await Promise.all(writes)).toMatchObject([
    expect.stringMatching(/^memo_/),
    { revision: 1 },
    { changed: true },
    { token: expect.stringMatching(/^rh_/) },
    { alias: 'waiting' },
  ]);
});

it('lets a write wait its turn during a restore', async () => {
  const [source, target] = [await newProject(), await newProject()];
  const restored = await source.save('restored');
  const destination = sandbox.folder();
  const { archive_name } = await source.call('memory_backup', { destination });

  // The lock keeps the restore from ending. A memo that went first would make it refuse the project.
  outsider.exec('BEGIN IMMEDIATE');
  const archive = `${destination}/${archive_name}`;
  const restoring = admin('memory.restore', { project: target.root, archive });
  await expect.poll(() => existsSync(`${hub.options.stateDirectory}/scratch/records`)).toBe(true);
  const writing = target.save('written meanwhile');
  expect(await target.ids({ mode: 'list' })).toEqual([]);
  outsider.exec('ROLLBACK');

  expect(await restoring).toMatchObject({ records: 1 });
  const written = await writing;
  expect(await target.ids({ mode: 'list' })).toEqual([written, restored]);
});

it('forgets a project that could not be saved', async () => {
  refuse('INSERT ON projects');
  const response = await hub.post('/admin/project.add', { path: sandbox.folder(), alias: 'lost' });
  expect(response.ok).toBe(false);
  expect((await admin('project.list', {})).map(({ alias }) => alias)).not.toContain('lost');
});

it('adopts everything or nothing', async () => {
  const memo = await new Records(client, worked).save('kept');
  const plans = new Plans(client, worked);
  await plans.create([{ title: 'Kept' }]);
  const { run_id } = await new Runs(client, worked).run('unit');
  const holdings = async (root) => ({
    memos: await new Records(client, root).ids({ mode: 'list', kind: 'memo' }),
    plans: (await new Plans(client, root).list()).plans.map(({ revision }) => revision),
    run: (await new Runs(client, root).proof('unit')).run_id,
  });
  const adopt = () => hub.post('/admin/project.adopt', { project: heir, earlier: worked });

  refuse('UPDATE ON runs');
  expect((await adopt()).ok).toBe(false);
  expect(await holdings(worked)).toEqual({ memos: [memo], plans: [1], run: run_id });
  expect(await holdings(heir)).toEqual({ memos: [], plans: [], run: undefined });

  outsider.exec('DROP TRIGGER refusal');
  expect(await (await adopt()).json()).toMatchObject({
    moved: 2,
    counts: { records: 2, plans: 1 },
  });
  expect(await holdings(heir)).toEqual({ memos: [memo], plans: [2], run: run_id });

  await expect(plans.read()).rejects.toThrow(/went to another project.*has no owner/);
  const { warnings } = await callTool(client, 'run_inspect', { run_id, cwd: worked });
  expect(warnings).toMatchObject([{ code: 'other_project' }]);
});

it('saves a receipt and its verdict together or not at all', async () => {
  const runs = new Runs(client, failing);
  refuse("UPDATE OF verdict ON runs WHEN new.verdict = 'passed'");
  await runs.run('unit').catch(() => undefined);

  const completed = async () =>
    (await new Records(client, failing).all({ mode: 'list', kind: 'run' })).filter(
      ({ payload }) => payload.state === 'completed',
    );
  expect(await completed()).toEqual([]);
  expect(await runs.proof('unit')).toMatchObject({ standing: 'missing' });

  outsider.exec('DROP TRIGGER refusal');
  await expect
    .poll(() => runs.proof('unit'), { timeout: 30_000 })
    .toMatchObject({ standing: 'passed' });
  expect(await completed()).toHaveLength(1);
});
