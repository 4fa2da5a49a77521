// @module-tag stress
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { Code } from '../support/code.ts';
import { PROGRAM } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { isAlive, kernelWatches, lineIn, waitAt } from '../support/processes.ts';
import { Records } from '../support/records.ts';
import { places, searchAll } from '../support/ripgrep-oracle.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const CRASHER = fileURLToPath(new URL('../support/crash-thread.mjs', import.meta.url));
const order = sandbox.newPath();
const gate = sandbox.newPath();
const root = sandbox.repository({
  'src/a.ts': 'function needle() {}\n',
  'rows.jsonl': '{"n":1}\n',
  ...entry('slow', shell(waitAt(gate)), { inputs: ['rows.jsonl'] }),
});
let hub;
let client;

beforeAll(async () => {
  writeFileSync(order, '');
  // A save of usage counts must not take a crash that is meant for a call.
  const profile = sandbox.profile('usage: {save_seconds: 3600}');
  hub = await sandbox.start([...profile, '--workspace', root, '--enable-runner'], {
    command: [process.execPath, '--import', CRASHER, PROGRAM],
    env: { ...sandbox.env, CRASH_ORDER: order },
  });
  client = await hub.connect();
  await new Code(client, root).ready();
});

async function expectCrash(thread, call, more = {}) {
  writeFileSync(order, thread);
  await expect(call()).rejects.toMatchObject({
    code: 'internal_error',
    message: expect.stringContaining('Try again'),
    ...more,
  });
}

async function crashInBackground(thread, files) {
  writeFileSync(order, thread);
  writeFiles(root, files);
  await expect.poll(() => readFileSync(order, 'utf8')).toBe('');
}

it('replaces the index thread, which then sees edits and holds no more watches', async () => {
  const search = () => searchAll(client, { pattern: 'needle' });
  const watches = kernelWatches(hub.pid);
  await expectCrash('index', search);
  writeFiles(root, { 'src/b.ts': 'needle();' });
  expect(places(await search())).toEqual(['src/a.ts:1', 'src/b.ts:1']);
  await expect.poll(() => kernelWatches(hub.pid)).toBe(watches);
});

it('replaces a scan thread, and gives no short answer meanwhile', async () => {
  const search = () => searchAll(client, { pattern: 'function \\w+', mode: 'regex' });
  await search();
  await expectCrash('scan', search);
  expect(places(await search())).toEqual(['src/a.ts:1']);
});

it.each(['build', 'code'])('indexes again what a %s thread took with it', async (thread) => {
  const code = new Code(client, root);
  await code.ready();
  await crashInBackground(thread, {
    [`src/${thread}.ts`]: `function ${thread}Survivor() {}`,
    // The text of a smaller edit is indexed on a scan thread.
    ...(thread === 'build' && { 'large.log': 'padding\n'.repeat(300_000) }),
  });
  await expect
    .poll(() => code.call('status', {}))
    .toMatchObject({
      status: 'ready',
      warnings: [],
      progress: { text: { done: 6 + (thread === 'code') } },
    });
  expect((await code.search(`${thread}Survivor`)).results[0].path).toBe(`src/${thread}.ts`);
});

it('answers although a thread died as it started, and replaces one that dies later', async () => {
  const query = () => new Code(client, root).call('data_query', { path: 'rows.jsonl' });
  writeFileSync(order, 'inspect');
  expect((await query()).items).toHaveLength(1);
  expect(readFileSync(order, 'utf8')).toBe('');
  await expectCrash('inspect', query);
  expect((await query()).items).toHaveLength(1);
});

it('says that a write may or may not have been made, and keeps the earlier ones', async () => {
  const records = new Records(client, root);
  const first = await records.save('first');
  await expectCrash('state', () => records.save('lost'), { mutation_state: 'unknown' });
  const second = await records.save('second');
  expect(await records.ids({ mode: 'list' })).toEqual([second, first]);
});

it('keeps a plan, and ends a run that its thread left, without proof', async () => {
  const [plans, runs] = [new Plans(client, root), new Runs(client, root)];
  await plans.create([{ title: 'Wait', checks: ['slow'] }]);
  await expectCrash('state', () => plans.update('T-001', { notes: 'lost' }));
  const runId = await runs.start('slow');
  const pid = Number(await lineIn(`${gate}.reached`));

  await expectCrash('state', () => runs.inspect(runId));
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect((await runs.end(runId)).state).toBe('interrupted');
  await expect(plans.complete('T-001')).rejects.toMatchObject({ code: 'VERIFICATION_REQUIRED' });

  writeFileSync(gate, '');
  await runs.run('slow');
  expect((await plans.complete('T-001')).task.evidence).toBe('proven');
});
