import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { runs } from '../support/fuzzing.ts';
import { numberedTasks, Plans, tasksNamed } from '../support/plans.ts';
import { kernelWatches } from '../support/processes.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, WITHOUT_SEARCH } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const PATIENCE = { timeout: 20_000 };
const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
const folderOf = (hub, { planID }) => `${hub.options.stateDirectory}/plans/${planID}`;
const keptIn = (folder) => readdirSync(folder).filter((name) => name.includes('.corrupt-'));
const eventsIn = (folder) =>
  read(`${folder}/events.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

it('loses no acknowledged event through kills at random points', {
  tags: 'stress',
  timeout: 180_000,
}, async () => {
  const root = sandbox.repository();
  let hub = await sandbox.start(['--workspace', root]);
  const sessions = ['a', 'b', 'c', 'd'];
  const connect = async (session) => new Plans(await hub.connect(), root, { session });
  const acknowledged = new Map(sessions.map((session) => [session, new Map()]));
  for (const session of sessions) await (await connect(session)).create(tasksNamed('task'));

  const killPoints = fc.tuple(fc.integer({ min: 1, max: 120 }), fc.nat(4));
  for (const [round, [target, delay]] of fc.sample(killPoints, runs(2)).entries()) {
    let count = 0;
    let killed;
    const write = async (session) => {
      const plans = await connect(session);
      await plans.read();
      for (;;) {
        const notes = `${round} ${plans.revision}`;
        acknowledged.get(session).set((await plans.update('T-001', { notes })).revision, notes);
        if (++count === target) killed = sleep(delay).then(() => hub.stop('SIGKILL'));
      }
    };
    await Promise.allSettled(sessions.map(write));
    await killed;
    expect(count).toBeGreaterThanOrEqual(target);
    hub = await sandbox.restart(hub);
  }

  for (const session of sessions) {
    const reply = await (await connect(session)).read({ view: 'task' });
    const folder = folderOf(hub, reply);
    await expect
      .poll(() => JSON.parse(read(`${folder}/state.json`) || '{}').revision, PATIENCE)
      .toBe(reply.revision);
    const events = eventsIn(folder);
    expect(events).toHaveLength(reply.revision);
    const lost = [...acknowledged.get(session)].filter(
      ([revision, notes]) => events[revision - 1].fields.notes !== notes,
    );
    expect([lost, keptIn(folder)]).toEqual([[], []]);
  }
});

describe('mirrors', () => {
  let hub;
  beforeAll(async () => {
    hub = await sandbox.start();
  });

  async function mirrored(tasks = tasksNamed('a', 'b')) {
    const plans = new Plans(await hub.connect(), await hub.add(sandbox.folder()));
    const folder = folderOf(hub, await plans.create(tasks));
    await expect.poll(() => read(`${folder}/tasks.md`), PATIENCE).toContain('T-001');
    return { plans, folder };
  }

  it('have the event before the reply, and the snapshots a moment later', async () => {
    const { plans, folder } = await mirrored();
    await plans.complete('T-001');
    expect(eventsIn(folder).map((event) => event.type)).toEqual(['plan.created', 'task.completed']);
    await expect.poll(() => read(`${folder}/tasks.md`), PATIENCE).toContain('- [x] **T-001**');
    expect(JSON.parse(read(`${folder}/state.json`)).revision).toBe(2);
    expect(readdirSync(folder).map((name) => lstatSync(`${folder}/${name}`).mode & 0o777)).toEqual([
      0o600, 0o600, 0o600,
    ]);
  });

  it.each(['state.json', 'events.jsonl', 'tasks.md'])(
    'restore %s, and keep an altered copy',
    async (name) => {
      const { folder } = await mirrored();
      const file = `${folder}/${name}`;
      const original = read(file);
      rmSync(file);
      await expect.poll(() => read(file), PATIENCE).toBe(original);
      expect(keptIn(folder)).toEqual([]);
      hub.whileSuspended(() => writeFileSync(file, 'my edit'));
      await expect.poll(() => read(file), PATIENCE).toBe(original);
      expect(keptIn(folder).map((kept) => read(`${folder}/${kept}`))).toEqual(['my edit']);
    },
  );

  it('come back after their whole folder is deleted', async () => {
    const { folder } = await mirrored();
    hub.whileSuspended(() => rmSync(`${hub.options.stateDirectory}/plans`, { recursive: true }));
    await expect.poll(() => read(`${folder}/tasks.md`), PATIENCE).toContain('T-002');
  });

  it.each([
    ['their folder', (folder) => folder],
    ['the folder of all plans', path.dirname],
  ])('are watched again after %s was moved and replaced by a link', async (_, choose) => {
    const { folder } = await mirrored();
    hub.whileSuspended(() => {
      renameSync(choose(folder), sandbox.newPath());
      symlinkSync(sandbox.folder(), choose(folder));
    });
    await expect.poll(() => read(`${folder}/tasks.md`), PATIENCE).toContain('T-002');
    rmSync(`${folder}/tasks.md`);
    await expect.poll(() => read(`${folder}/tasks.md`), PATIENCE).toContain('T-002');
  });

  it('are never written through a link', async () => {
    const { plans, folder } = await mirrored();
    const outside = `${sandbox.folder({ 'mine.txt': 'mine' })}/mine.txt`;
    hub.whileSuspended(() => {
      for (const name of readdirSync(folder)) {
        rmSync(`${folder}/${name}`);
        symlinkSync(outside, `${folder}/${name}`);
      }
    });
    await plans.complete('T-001');
    await expect.poll(() => read(`${folder}/tasks.md`), PATIENCE).toContain('[x]');
    expect([read(outside), eventsIn(folder).length]).toEqual(['mine', 2]);
  });

  it("keep users' text as text in Markdown", async () => {
    const { folder } = await mirrored(tasksNamed('<b>x</b> [a](b)\n- [x] **T-009**'));
    expect(read(`${folder}/tasks.md`)).toContain(
      '\\<b\\>x\\</b\\> \\[a\\](b) - \\[x\\] \\*\\*T-009\\*\\*',
    );
  });
});

describe('a finished plan', () => {
  const root = sandbox.folder();
  const isDone = (folder) => read(`${folder}/tasks.md`).includes('completed, 1 of 1');

  async function finished(hub) {
    const plans = new Plans(await hub.connect(), root);
    const folder = folderOf(hub, await plans.create(tasksNamed('a')));
    await plans.complete('T-001');
    return { plans, folder };
  }

  it.runIf(process.platform === 'linux')('holds no watch, until it is reopened', async () => {
    let hub = await sandbox.start(['--workspace', root]);
    const watches = () => expect.poll(() => kernelWatches(hub.pid), PATIENCE);
    const idle = kernelWatches(hub.pid);
    const { plans, folder } = await finished(hub);
    const others = [await finished(hub), await finished(hub)].map((other) => other.folder);
    await expect.poll(() => [folder, ...others].every(isDone), PATIENCE).toBe(true);
    await watches().toBe(idle);

    // One watch is on the plan's folder, and one on the folder of all plans.
    await plans.update('T-001', { status: 'pending', reason: 'Not done' });
    await watches().toBe(idle + 2);
    await hub.stop();
    // A start goes from the newest plan to the oldest, so this file is the last that it writes.
    rmSync(`${others[0]}/tasks.md`);
    hub = await sandbox.restart(hub);
    await expect.poll(() => isDone(others[0]), PATIENCE).toBe(true);
    expect(kernelWatches(hub.pid)).toBe(idle + 2);
    expect([folder, ...others].flatMap(keptIn)).toEqual([]);
  });

  it('has its mirrors mended when it is read', async () => {
    const { plans, folder } = await finished(await sandbox.start(['--workspace', root]));
    await expect.poll(() => isDone(folder), PATIENCE).toBe(true);
    writeFileSync(`${folder}/tasks.md`, 'my edit');
    await plans.read();
    await expect.poll(() => isDone(folder), PATIENCE).toBe(true);
    expect(keptIn(folder).map((kept) => read(`${folder}/${kept}`))).toEqual(['my edit']);
  });

  it('has its mirrors mended at a start, which leaves intact ones alone', async () => {
    const hub = await sandbox.start(['--workspace', root]);
    const edited = (await finished(hub)).folder;
    const intact = (await finished(hub)).folder;
    await expect.poll(() => [edited, intact].every(isDone), PATIENCE).toBe(true);
    const crashed = (await finished(hub)).folder;
    await hub.stop('SIGKILL');
    writeFileSync(`${edited}/tasks.md`, 'my edit');
    const { ctimeMs } = lstatSync(`${intact}/tasks.md`);

    await sandbox.restart(hub);
    await expect.poll(() => [edited, crashed].every(isDone), PATIENCE).toBe(true);
    expect([edited, crashed].map((folder) => keptIn(folder).length)).toEqual([1, 0]);
    expect(lstatSync(`${intact}/tasks.md`).ctimeMs).toBe(ctimeMs);
  });
});

describe('with the database lost', { tags: 'stress' }, () => {
  const root = sandbox.repository();
  let source;
  let ledger;
  let planID;

  beforeAll(async () => {
    source = await sandbox.start(['--workspace', root]);
    const plans = new Plans(await source.connect(), root);
    ({ planID } = await plans.create(numberedTasks(3)));
    await plans.complete('T-001');
    await plans.update('T-002', { notes: '한글' });
    await source.stop();
    ledger = read(`${folderOf(source, plans)}/events.jsonl`);
  });

  async function recover(events, isRunning = true) {
    const stateDirectory = sandbox.folder();
    cpSync(`${source.options.stateDirectory}/plans`, `${stateDirectory}/plans`, {
      recursive: true,
    });
    const folder = `${stateDirectory}/plans/${planID}`;
    writeFileSync(`${folder}/events.jsonl`, events);
    let hub = await sandbox.start(['--workspace', root], { stateDirectory });
    expect((await hub.run(['plan'], root)).stdout).toContain('repohub plan recover');
    if (!isRunning) await hub.stop();
    const { status, stdout } = await hub.run(['plan', 'recover']);
    if (!isRunning) hub = await sandbox.restart(hub);
    return { status, stdout, folder, plans: new Plans(await hub.connect(), root) };
  }

  it('rebuilds a plan that can be resumed, with no hub running', async () => {
    const { status, plans } = await recover(ledger, false);
    await plans.resume((await plans.list()).plans[0]);
    expect([status, plans.revision, (await plans.task('T-002')).notes]).toEqual([0, 4, '한글']);
  });

  it('reads a ledger that was saved with a BOM and CRLF', async () => {
    const { stdout } = await recover(`\ufeff${ledger.replaceAll('\n', '\r\n')}`);
    expect(stdout).toContain('recovered, at revision 3');
  });

  it('repairs a torn last line, and keeps the original', async () => {
    const torn = `${ledger}{"schemaVersion":1,"pla`;
    const { stdout, folder } = await recover(torn);
    expect(stdout).toMatch(/revision 3, without its torn last line/);
    expect(read(`${folder}/events.jsonl`)).toBe(ledger);
    expect(keptIn(folder).map((name) => read(`${folder}/${name}`))).toEqual([torn]);
  });

  it.each([
    [
      'a broken whole line',
      (text) => text.replace('"task.completed"', 'oops'),
      /line 2.*STATE_CORRUPT/,
    ],
    ['a missing line', (text) => text.replace(/\n.*\n/, '\n'), /line 2.*STATE_CORRUPT/],
    [
      'a ledger behind its snapshot',
      (text) => text.replace(/\n.*/s, '\n'),
      /state.json is at 3.*STATE_CORRUPT/,
    ],
    [
      'a newer schema',
      (text) => text.replace('"schemaVersion":1', '"schemaVersion":2'),
      /UNSUPPORTED_SCHEMA_VERSION/,
    ],
  ])('refuses %s, and overwrites nothing', async (_, damage, message) => {
    const { status, stdout, folder, plans } = await recover(damage(ledger));
    expect([status, stdout]).toEqual([2, expect.stringMatching(message)]);
    expect([read(`${folder}/events.jsonl`), keptIn(folder)]).toEqual([damage(ledger), []]);
    expect((await plans.list()).plans).toEqual([]);
  });
});

it('travels in an archive, where its passes are no longer proof, and with project adopt', async () => {
  const files = entry('unit', ['true']);
  const [root, copy, clone] = [1, 2, 3].map(() => sandbox.repository(files));
  const hub = await sandbox.start(['--workspace', root, '--enable-runner']);
  const plans = new Plans(await hub.connect(hub.secret('admin-token')), root);
  await plans.create([{ title: 'a', checks: ['unit'] }, { title: 'b' }]);
  await new Runs(plans.client, root).run('unit');
  await plans.complete('T-001');
  const destination = sandbox.folder();
  const { archive_name } = await plans.call('memory_backup', { destination });

  const other = await sandbox.start();
  const restore = await other.run([
    'memory',
    'restore',
    '--workspace',
    copy,
    '--archive',
    `${destination}/${archive_name}`,
  ]);
  expect(restore.stdout).toContain('1 plan');
  expect(eventsIn(folderOf(other, plans))).toHaveLength(2);
  const restored = new Plans(await other.connect(), copy);
  await restored.resume(plans);
  expect((await restored.task('T-001')).evidence).toBe('stale');

  await hub.add(clone);
  expect((await hub.run(['project', 'adopt', root], clone)).status).toBe(0);
  expect((await new Plans(plans.client, clone).list()).plans).toMatchObject([
    { planID: plans.planID },
  ]);
  expect((await plans.list()).plans).toEqual([]);
});
