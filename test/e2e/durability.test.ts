// @module-tag stress
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { connectSqlite, openDatabase } from '../../packages/core/src/database/index.ts';
import { IS_LONG_FORM, runs } from '../support/fuzzing.ts';
import { callTool, PROGRAM } from '../support/hub-process.ts';
import { Records } from '../support/records.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const MIGRATIONS = fileURLToPath(new URL('../../apps/daemon/migrations', import.meta.url));
const KILLER = fileURLToPath(new URL('../support/die-at-statement.mjs', import.meta.url));
const REPORT_BUSY = fileURLToPath(new URL('../support/report-busy.mjs', import.meta.url));
const PATIENCE = { timeout: 20_000 };

it('keeps each memo once, and retires none without its successor, through kills', {
  timeout: 180_000,
}, async () => {
  const root = sandbox.repository({ 'a.ts': 'one\n' });
  let hub = await sandbox.start(['--workspace', root]);
  const acknowledged = new Map();
  let interrupted = 0;

  const killPoints = fc.sample(fc.tuple(fc.integer({ min: 1, max: 180 }), fc.nat(4)), runs(2));
  for (const [round, [writesBeforeKill, delay]] of killPoints.entries()) {
    const target = acknowledged.size + writesBeforeKill;
    const clients = await Promise.all(Array.from({ length: 8 }, () => hub.connect()));
    let killed;
    const write = async (client, writer) => {
      const records = new Records(client, root);
      for (let n = 0, previous; n < 25; n++) {
        const content = `note r${round}w${writer}n${n}x`;
        const replaces = n % 5 === 4 ? { supersedes: previous, expected_revision: 1 } : {};
        previous = await records.save(content, replaces);
        acknowledged.set(content, previous);
        if (acknowledged.size === target) killed = sleep(delay).then(() => hub.stop('SIGKILL'));
      }
    };
    const outcomes = await Promise.allSettled(clients.map(write));
    interrupted += outcomes.filter(({ status }) => status === 'rejected').length;
    await killed;
    hub = await sandbox.restart(hub);
  }

  const records = new Records(await hub.connect(), root);
  const stored = await records.all({ mode: 'list', item_limit: 500, byte_limit: 1e6 });
  const idsByContent = new Map(stored.map(({ id, payload }) => [payload.content, id]));
  expect(interrupted).toBeGreaterThan(0);
  expect(idsByContent.size).toBe(stored.length);
  expect([...acknowledged].filter(([content, id]) => idsByContent.get(content) !== id)).toEqual([]);
  expect(stored.filter((memo) => memo.validity === 'superseded' && !memo.superseded_by)).toEqual(
    [],
  );
  expect((await records.query({ query: 'note' })).counts.matched).toBe(stored.length);
});

// A limit on the size of files stands in for a full disk, which only root could make.
it.runIf(process.platform === 'linux')(
  'says storage_failure while the disk is full, and recovers',
  async () => {
    const root = sandbox.folder({ 'a.ts': 'needle\n' });
    const hub = await sandbox.start(['--workspace', root]);
    const records = new Records(await hub.connect(), root);
    const limitFiles = (bytes) =>
      execFileSync('prlimit', [`--pid=${hub.pid}`, `--fsize=${bytes}:`]);
    const id = await records.save('before', { anchors: ['a.ts'] });

    limitFiles(1);
    const failure = await records
      .save('lost', { supersedes: id, expected_revision: 1 })
      .catch((error) => error);
    expect(failure).toMatchObject({ code: 'storage_failure', mutation_state: 'unknown' });
    expect(failure.message).not.toMatch(/SQLITE|\//);
    await expect
      .poll(() => hub.stderr)
      .toMatch(new RegExp(`"writeMemo: SQLITE_\\w+","correlation_id":"${failure.correlation_id}`));
    expect(await records.all()).toMatchObject([{ id, validity: 'current' }]);
    expect(await records.text('workspace_search', { pattern: 'needle' })).toContain(id);

    limitFiles('unlimited');
    const after = await records.save('after');
    await hub.stop('SIGKILL');
    const restarted = new Records(await (await sandbox.restart(hub)).connect(), root);
    expect(await restarted.ids({ mode: 'list' })).toEqual([after, id]);
  },
);

it('reports every call while the write lock is held, logs nothing of it, and saves later', async () => {
  const profile = sandbox.profile('usage: {save_seconds: 0.1}');
  const hub = await sandbox.start(
    [...profile, '--workspace', sandbox.folder({ 'a.ts': 'needle\n' })],
    { command: [process.execPath, '--import', REPORT_BUSY, PROGRAM] },
  );
  const client = await hub.connect();
  const usageOf = async (running) => JSON.parse((await running.run(['usage', '--json'])).stdout);
  const holder = connectSqlite(`${hub.options.stateDirectory}/hub.db`);
  const savedCalls = () => holder.prepare('SELECT sum(calls) FROM usage').pluck().get();
  await callTool(client, 'workspace_search', { pattern: 'needle' });
  await expect.poll(savedCalls, PATIENCE).toBe(1);

  holder.exec('BEGIN IMMEDIATE');
  const logged = hub.stderr.length;
  await callTool(client, 'workspace_search', { pattern: 'needle' });
  await expect.poll(() => hub.stderr.slice(logged), PATIENCE).toContain('met the write lock');
  const usage = await usageOf(hub);
  expect(usage).toMatchObject([{ tool: 'workspace_search', calls: 2 }]);
  holder.exec('ROLLBACK');
  await expect.poll(savedCalls, PATIENCE).toBe(2);
  holder.close();

  await hub.stop();
  expect(hub.stderr).not.toContain('usage counts');
  expect(await usageOf(await sandbox.restart(hub))).toEqual(usage);
});

/** Turns a stopped hub's database into one with the same rows and only the first migration. */
function downgrade(file) {
  const first = sandbox.newPath();
  cpSync(MIGRATIONS, first, { recursive: true });
  const journal = JSON.parse(readFileSync(`${first}/meta/_journal.json`, 'utf8'));
  writeFileSync(
    `${first}/meta/_journal.json`,
    JSON.stringify({ ...journal, entries: journal.entries.slice(0, 1) }),
  );

  renameSync(file, `${file}.new`);
  const { $client: old } = openDatabase(file, first);
  old.prepare('ATTACH ? AS new').run(`${file}.new`);
  for (const table of ['tokens', 'projects', 'group_members', 'usage']) {
    const columns = old.pragma(`main.table_info(${table})`).map(({ name }) => `"${name}"`);
    old.exec(`INSERT INTO ${table} SELECT ${columns} FROM new.${table}`);
  }
  old.close();
}

function contentsOf(file) {
  const database = connectSqlite(file);
  const tables = database
    .prepare("SELECT name FROM sqlite_master WHERE type = 'table'")
    .pluck()
    .all();
  const contents = tables.map((table) => [
    table,
    database.prepare(`SELECT * FROM "${table}"`).all(),
  ]);
  database.close();
  return contents;
}

it('shows everything after an upgrade that was interrupted at one step after another', {
  timeout: 180_000,
}, async () => {
  const root = sandbox.folder({}, 'kept');
  const first = await sandbox.start(['--workspace', root]);
  await first.post('/admin/group.add', { name: 'team', projects: ['kept'] });
  const token = first.secret();
  await first.stop();
  const { stateDirectory } = first.options;
  downgrade(`${stateDirectory}/hub.db`);
  const before = contentsOf(`${stateDirectory}/hub.db`);

  let hub;
  let step = 0;
  while (!hub) {
    expect(contentsOf(`${stateDirectory}/hub.db`)).toEqual(before);
    const command = [process.execPath, '--import', KILLER, PROGRAM];
    step += IS_LONG_FORM ? 1 : 7;
    const env = { ...sandbox.env, DIE_AT: String(step) };
    hub = await sandbox.start([], { stateDirectory, command, env }).catch((error) => {
      expect(error.message).toBe('The hub did not start: ');
    });
  }
  expect(step).toBeGreaterThan(10);

  const records = new Records(await hub.connect(token), root);
  expect((await records.call('status', { kind: 'projects' })).groups).toEqual({ team: ['kept'] });
  const id = await records.save('works');
  expect(await records.ids({ query: 'works' })).toEqual([id]);
});
