/** What a release stored opens, whole, in every later one. */
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { VERSION } from '../../apps/daemon/src/version.ts';
import { bearer } from '../support/bearer.ts';
import { callTool, PROGRAM } from '../support/hub-process.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { SHARED_REF } from '../support/teammates.ts';
import { Fixture } from './support/fixture.ts';
import { read } from './support/readings.ts';
import { REMOTES } from './support/store-teamwork.ts';
import { Visit } from './support/visit.ts';

const sandbox = new Sandbox();
const fixtures = Fixture.all();
const PROFILE = sandbox.profile(JSON.stringify({ search: { eager_files: 0 }, remotes: REMOTES }));

/** Cache entries and audit logs expire, so the hub lives a minute after the fixture was made. */
function startSoonAfter({ contents }, stateDirectory) {
  const shift = Date.parse(contents.madeAt) + 60_000 - Date.now();
  const clock = new URL(`./support/shifted-clock.mjs?by=${shift}`, import.meta.url);
  const command = [process.execPath, '--import', clock.href, PROGRAM];
  return sandbox.start(['--enable-cache', ...PROFILE], {
    stateDirectory,
    command,
  });
}

/** 0.1.0 listed all kinds of record by time. What runs left now comes last, and each part keeps its order. */
function inPresentOrder(reading) {
  const { source, input, reply } = reading;
  if (source !== 'project_records' || input.mode !== 'list') return reading;
  const rankOf = ({ kind }) => Number(['run', 'artifact', 'environment'].includes(kind));
  const items = reply.items.toSorted((left, right) => rankOf(left) - rankOf(right));
  return { ...reading, reply: { ...reply, items } };
}

it('has a fixture of this release', () => {
  expect(fixtures.map(({ version }) => version)).toContain(VERSION);
});

describe.each(fixtures)('what $version stored', (fixture) => {
  const { usage, audit, tokens, planID, runID } = fixture.contents;
  const readings = fixture.contents.readings.map(inPresentOrder);
  const replyTo = (source, input) =>
    readings.find((reading) => reading.source === source && input(reading.input)).reply;
  const records = replyTo('project_records', ({ mode }) => mode === 'list').items;
  const plan = replyTo('workplan_read', ({ view }) => view === 'full');
  const storedText = (file) => readFileSync(path.join(fixture.pathOf('state'), file), 'utf8');

  it('is one of each kind of record, and a proven and a claimed task', () => {
    const kinds = ['memo', 'checkpoint', 'verification', 'run', 'artifact', 'environment'];
    expect(records.map(({ kind }) => kind)).toEqual(expect.arrayContaining(kinds));
    expect(plan.evidence).toMatchObject({ proven: 1, claimed: 1 });
    expect(Math.min(usage.length, audit.length)).toBeGreaterThan(0);
  });

  describe('in its state directory', () => {
    let hub;
    let visit;
    beforeAll(async () => {
      hub = await startSoonAfter(fixture, fixture.copyState(sandbox.newPath('state')));
      visit = await Visit.begin(hub, fixture.moveProject(sandbox.newPath()));
      await visit.post('/admin/project.move', { project: 'api', path: visit.root });
    });

    // It comes first, since each call adds to both.
    it('keeps its usage and its audit log', async () => {
      expect(await visit.post('/admin/usage')).toMatchObject(usage);
      const { stdout } = await hub.run(['audit', '--json', '--limit', '1000']);
      expect(JSON.parse(stdout).slice(0, audit.length)).toMatchObject(audit);
    });

    it.each(readings)('answers as it did: $source $input', async ({ source, input, reply }) => {
      expect((await read(visit, source, input)).reply).toMatchObject(reply);
    });

    it.each(['banned', 'retry limit', '재시도'])('finds a memo by "%s"', async (query) => {
      const memo = records.find(({ payload }) => payload.topic_key === 'retry-limit');
      const { items } = await visit.tool('project_records', { query, kind: 'memo' });
      expect(items[0].id).toBe(memo.id);
    });

    it('accepts its tokens, within their limits', async () => {
      const statusWith = async (token, route = '/tools/status') =>
        (await hub.post(route, {}, bearer(token.trim()))).status;
      expect(await statusWith(storedText('admin-token'), '/admin/usage')).toBe(200);
      expect(await statusWith(storedText('token'))).toBe(200);
      expect(await statusWith(tokens.reviewer)).toBe(200);
      expect(await statusWith(tokens.reviewer, '/admin/usage')).toBe(403);
      expect(await statusWith(tokens.revoked)).toBe(401);
      const hostHeaders = JSON.parse(storedText('hosts/codex.json'));
      expect(await statusWith(Object.values(hostHeaders)[0].replace('Bearer', ''))).toBe(200);
    });

    it("keeps a session's selected project", async () => {
      await hub.add(sandbox.folder());
      const { metadata } = await visit.tool('project_records', { mode: 'list', project: null });
      expect(metadata.project).toBe('api');
      const unselected = callTool(visit.client, 'project_records', { mode: 'list' });
      await expect(unselected).rejects.toMatchObject({ code: 'scope_required' });
    });

    it('restores outputs from its cache, under its approval', async () => {
      expect(await visit.run('build')).toMatchObject({ state: 'reused' });
      const text = (file) => readFileSync(path.join(visit.root, file), 'utf8');
      expect(text('built/all.ts')).toBe(text('src/net.ts'));
    });

    it('goes on with its plan and its mirror, and knows which input has changed', async () => {
      const change = { expectedRevision: plan.revision, taskID: 'T-003', status: 'pending' };
      await visit.tool('workplan_update', { ...change, reason: 'The key has come' });
      const events = `plans/${planID}/events.jsonl`;
      await expect.poll(() => hub.secret(events)).toContain('The key has come');
      expect(hub.secret(events)).toContain(storedText(events));

      writeFiles(visit.root, { 'src/send.ts': '' });
      expect((await visit.tool('workplan_read', { taskID: 'T-001' })).task).toMatchObject({
        evidence: 'stale',
        checkResults: [{ standing: 'outdated', detail: expect.stringContaining('src/send.ts') }],
      });
    });
  });

  describe('in its export and its mirrors', () => {
    let clone;
    let recovered;
    beforeAll(async () => {
      const hub = await sandbox.start(PROFILE);
      const mirrors = path.join(fixture.pathOf('state'), 'plans');
      cpSync(mirrors, path.join(hub.options.stateDirectory, 'plans'), { recursive: true });
      clone = await Visit.begin(hub, await hub.add(fixture.cloneProject(sandbox.newPath())));
      recovered = await clone.post('/admin/plan.recover');
      const archive = fixture.pathOf('archive');
      await clone.post('/admin/memory.restore', { project: clone.root, archive });
    });

    it('restores every record, with its revisions and anchors', async () => {
      // What another hub observed is only imported here.
      const kept = ({ source: _, writer_class: _class, ...record }) => record;
      for (const { source, input, reply } of readings) {
        if (source !== 'project_records') continue;
        expect((await read(clone, source, input)).reply.items).toMatchObject(reply.items.map(kept));
      }
    });

    it('restores the output and artifacts of runs', async () => {
      const streams = readings.filter(({ source }) => source === 'run_inspect');
      expect(streams.map(({ input }) => input.run_id)).toContain(runID);
      for (const { input, reply } of streams) {
        expect((await clone.tool('run_inspect', input)).stream.text).toBe(reply.stream.text);
      }
    });

    it('restores the plan, whose pass is no longer proof', async () => {
      const { plans } = await clone.tool('workplan_list');
      const restored = plans.find(({ objective }) => objective === plan.objective);
      const { tasks } = await clone.tool('workplan_read', {
        view: 'full',
        planID: restored.planID,
      });
      const judged = ['evidence', 'checkResults', 'facts', 'accepted'];
      const kept = (task) =>
        Object.fromEntries(Object.entries(task).filter(([field]) => !judged.includes(field)));
      expect(tasks).toMatchObject(plan.tasks.map(kept));
      expect(tasks[0].evidence).toBe('stale');
    });

    it('recovers each plan from its mirror alone', () => {
      const { plans } = replyTo('workplan_list', () => true);
      expect(recovered).toHaveLength(plans.length);
      for (const { planID, revision } of plans) {
        const outcome = { planID, outcome: 'recovered', revision };
        expect(recovered).toContainEqual(expect.objectContaining(outcome));
      }
    });
  });
});

describe.each(fixtures.filter(({ contents }) => contents.teamwork))(
  'what a team stored with $version',
  (fixture) => {
    const { sharedPlanID, conflictingMemoID, privateMemoID } = fixture.contents.teamwork;

    it('leaves a task with the agent that claimed it', async () => {
      const hub = await startSoonAfter(fixture, fixture.copyState(sandbox.newPath('state')));
      const visit = await Visit.begin(hub, fixture.moveProject(sandbox.newPath()));
      await visit.post('/admin/project.move', { project: 'api', path: visit.root });
      const complete = (session) =>
        visit.tool('workplan_complete', { session, planID: sharedPlanID, taskID: 'T-002' });

      await expect(complete('writer')).rejects.toThrow('held by another session');
      expect(await complete('reader')).toMatchObject({ status: 'completed' });
    });

    it('reaches a new clone from the Git remote, but for the private memo', async () => {
      const origin = fixture.cloneProject(sandbox.newPath('origin'));
      sandbox.git(origin, 'fetch', fixture.pathOf('synced'), `${SHARED_REF}:${SHARED_REF}`);
      const root = sandbox.newPath();
      sandbox.git(sandbox.root, 'clone', origin, root);
      const hub = await startSoonAfter(fixture, sandbox.newPath('state'));
      const clone = await Visit.begin(hub, await hub.add(root));

      expect(await hub.run(['sync', '--fetch-only'], root)).toMatchObject({ status: 0 });

      const sent = fixture.contents.readings
        .find(({ input }) => input.mode === 'list')
        .reply.items.filter(({ kind, id }) => kind === 'memo' && id !== privateMemoID);
      const contentOf = (memos) => memos.map(({ payload }) => payload.content).sort();
      const { items } = await clone.tool('project_records', { mode: 'list' });
      expect(contentOf(items)).toEqual(contentOf(sent));
      expect(items.find(({ id }) => id === conflictingMemoID).conflicts_with).toHaveLength(1);
      const { tasks } = await clone.tool('workplan_read', { view: 'full', planID: sharedPlanID });
      expect(tasks.map(({ status }) => status)).toEqual(['completed', 'pending']);
    });
  },
);
