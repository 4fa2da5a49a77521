/** Measures records against a bare ping and an empty store, in one run. See docs/benchmarks.md. */

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Command } from 'commander';
import type { BackupReply } from '../../apps/daemon/src/backup/backup-reply.ts';
import type { RecordsReply } from '../../packages/records/src/index.ts';
import { callTool, HubProcess } from '../support/hub-process.ts';
import {
  describeMachine,
  median,
  percentile,
  printTable,
  residentMemory,
  rounded,
  timed,
} from './measure.ts';
import { MemoSamples } from './memo-samples.ts';

const WRITERS = 8;
const SEARCHES = 500;
const WRITES = 300;
const WARM_UP_CALLS = 200;

const command = new Command('npm run bench:records --')
  .argument('<corpus>', 'a folder of source code, whose passages become the memos')
  .option('--memos <number>', 'how many memos to write', Number, 100_000)
  .parse();
const { memos } = command.opts();
const corpus = path.resolve(process.env.INIT_CWD ?? '.', command.args[0] as string);
const samples = new MemoSamples(corpus);
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const hubs: HubProcess[] = [];

async function start(name: string): Promise<HubProcess> {
  const profile = path.join(scratch, 'profile.yaml');
  // Indexing the corpus would only be noise here.
  writeFileSync(profile, 'capabilities: {search: false}\nlimits: {requests_per_minute: 1000000}');
  const args = ['--workspace', corpus, '--profile', profile];
  const hub = await HubProcess.start({ stateDirectory: path.join(scratch, name), args });
  hubs.push(hub);
  return hub;
}

async function fill(hub: HubProcess): Promise<void> {
  let written = 0;
  const writeUntilFull = async (): Promise<void> => {
    const client = await hub.connect();
    await callTool(client, 'checkpoint_write', { mode: 'create', goal: samples.query(6) });
    while (written++ < memos) await callTool(client, 'memo_write', samples.memo());
  };
  await Promise.all(Array.from({ length: WRITERS }, writeUntilFull));
}

/** Each search follows a ping, so that both meet the machine in the same state. */
async function searchRow(
  client: Client,
  kind: string,
  next: () => object,
): Promise<(string | number)[]> {
  const pings: number[] = [];
  const searches: number[] = [];
  for (let call = 0; call < SEARCHES; call++) {
    const input = next();
    pings.push(await timed(() => client.ping()));
    const search = async (): Promise<void> => {
      const reply = await callTool<RecordsReply>(client, 'project_records', input);
      assert.ok(reply.counts.relation === 'exact' || reply.counts.matched === 1000);
    };
    searches.push(await timed(search));
  }
  const [search, ping] = [percentile(searches, 0.95), percentile(pings, 0.95)];
  return [kind, median(searches), search, ping, `${rounded(search / ping)}x`];
}

async function measureSearches(client: Client): Promise<void> {
  let turn = 0;
  const mixed = (): object => ({ query: samples.query(1 + (turn++ % 4)) });
  for (let call = 0; call < WARM_UP_CALLS; call++)
    await callTool(client, 'project_records', mixed());
  const commonest = samples.commonestWords(4).join(' ');
  printTable([
    ['Search', 'Median ms', 'p95 ms', 'Ping p95 ms', 'Ratio of p95s'],
    await searchRow(client, '1 to 4 words', mixed),
    await searchRow(client, 'The same, all required', () => ({ ...mixed(), match_mode: 'all' })),
    await searchRow(client, 'The same, in a scope that no memo has', () => ({
      ...mixed(),
      scope: 'none',
    })),
    await searchRow(client, '8 words', () => ({ query: samples.query(8) })),
    await searchRow(client, 'The 4 commonest words', () => ({ query: commonest })),
  ]);
}

async function measureWrites(full: Client, empty: Client): Promise<void> {
  // The empty hub gets as warm as the other, by writes that save nothing.
  const repeated = { ...samples.memo(false), topic_key: 'warm-up', scope: 'bench' };
  for (let call = 0; call < WARM_UP_CALLS * 10; call++)
    await callTool(empty, 'memo_write', repeated);

  const rows: (string | number)[][] = [];
  for (const isAnchored of [false, true]) {
    const intoFull: number[] = [];
    const intoEmpty: number[] = [];
    for (let call = 0; call < WRITES; call++) {
      const input = samples.memo(isAnchored);
      intoFull.push(await timed(() => callTool(full, 'memo_write', input)));
      intoEmpty.push(await timed(() => callTool(empty, 'memo_write', input)));
    }
    const ratioAt = (share: number): string =>
      `${rounded(percentile(intoFull, share) / percentile(intoEmpty, share))}x`;
    const kind = isAnchored ? 'With an anchor' : 'Plain';
    rows.push([kind, median(intoFull), median(intoEmpty), ratioAt(0.5), ratioAt(0.95)]);
  }
  printTable([
    ['Write', 'Full store, median ms', 'Empty store', 'Ratio', 'Ratio of p95s'],
    ...rows,
  ]);
}

async function measureWholeStore(hub: HubProcess, client: Client): Promise<void> {
  const [destination, target] = [path.join(scratch, 'archives'), path.join(scratch, 'target')];
  for (const folder of [destination, target]) mkdirSync(folder);
  const memory = residentMemory(hub.pid).now;
  const databaseBytes = statSync(path.join(hub.options.stateDirectory, 'hub.db')).size;
  const stale = { freshness: 'stale', time_limit_ms: 30_000 };
  const staleMs = await timed(() => callTool(client, 'project_records', stale));

  let archive = '';
  const exportMs = await timed(async () => {
    const reply = await callTool<BackupReply>(client, 'memory_backup', { destination });
    archive = path.join(destination, reply.archive_name);
  });
  const project = await hub.add(target);
  const restoreMs = await timed(async () => {
    assert.ok((await hub.post('/admin/memory.restore', { project, archive })).ok);
  });
  printTable([
    ['Measure', 'Result'],
    [
      'Database; archive',
      `${rounded(databaseBytes / 1e6)} MB; ${rounded(statSync(archive).size / 1e6)} MB`,
    ],
    ['Resident memory', `${rounded(memory)} MB`],
    ['Judging every anchor, to list the stale', `${rounded(staleMs / 1000)} s`],
    ['Export; restore', `${rounded(exportMs / 1000)} s; ${rounded(restoreMs / 1000)} s`],
  ]);
}

const identityFolder = path.join(corpus, '.repohub');
const hadIdentity = existsSync(identityFolder);
try {
  console.log(`${describeMachine()}\n`);
  const hub = await start('full');
  await fill(hub);
  const client = await hub.connect(hub.secret('admin-token'));
  await measureSearches(client);
  await measureWrites(client, await (await start('empty')).connect());
  await measureWholeStore(hub, client);
} finally {
  await Promise.all(hubs.map((hub) => hub.stop()));
  rmSync(scratch, { recursive: true, force: true });
  if (!hadIdentity) rmSync(identityFolder, { recursive: true, force: true });
}
