import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { runs } from '../support/fuzzing.ts';
import { type HubProcess, PROGRAM } from '../support/hub-process.ts';
import { tasksNamed } from '../support/plans.ts';
import { CART, FIXED } from '../support/proving.ts';
import { codesOf, Records } from '../support/records.ts';
import { Sandbox, TEXT_INDEX_ONLY, WITHOUT_SEARCH, writeFiles } from '../support/sandbox.ts';
import { addHook, Remote, SHARED_REF, Teammate } from '../support/teammates.ts';

const sandbox = new Sandbox(WITHOUT_SEARCH);
const FILES = {
  ...CART,
  'net.ts': 'const host = 1;\nconst retryLimit = 3;\n',
  '.gitignore': '.env\n',
};
const NAMES = ['Ann', 'Bob', 'Cy'];
const ANN = 'Ann <ann@example.invalid>';
const BOB = 'Bob <bob@example.invalid>';
const STRESS = { tags: 'stress', timeout: 240_000 };

let hubs: { hub: HubProcess; client: Client }[];
let remote: Remote;
let ann: Teammate;
let bob: Teammate;

beforeAll(async () => {
  const searching = JSON.stringify({ ...TEXT_INDEX_ONLY, capabilities: { search: true } });
  hubs = await Promise.all(
    [[], sandbox.profile(searching), []].map(async (args) => {
      const hub = await sandbox.start(args);
      return { hub, client: await hub.connect() };
    }),
  );
});
beforeEach(async () => {
  remote = new Remote(sandbox, FILES);
  [ann, bob] = await Promise.all([join(0), join(1)]);
});

async function join(at: number, ...cloneOptions: string[]): Promise<Teammate> {
  const { hub, client } = hubs[at];
  return new Teammate(hub, client, await hub.add(remote.clone(NAMES[at], ...cloneOptions)));
}

function startSync({ hub, root }: Teammate, ...args: string[]) {
  const words = [PROGRAM, '--state-dir', hub.options.stateDirectory, 'sync', ...args];
  return spawn(process.execPath, words, { cwd: root, env: sandbox.env, detached: true });
}

const idsOf = (items: { id: string }[]): string[] => items.map(({ id }) => id).sort();

describe('memos', () => {
  it('leave only once the person has seen them and agreed', async () => {
    const id = await ann.records.save('Three tries.', { anchors: ['net.ts:2'] });
    const answer = async (word: string): Promise<string> => {
      const command = startSync(ann);
      command.stdin.end(word);
      return text(command.stdout);
    };
    expect(await answer('')).toContain(`${id}: Three tries. (with 1 line of cited code)`);
    expect(remote.git('for-each-ref', 'refs/repohub')).toBe('');
    expect(await answer('y\n')).toContain('Took 0 from origin, and sent 1.');
    expect(sandbox.git(ann.root, 'status', '--porcelain')).toBe('');
    expect(remote.git('for-each-ref', '--format=%(refname)')).toBe(
      `refs/heads/main\n${SHARED_REF}`,
    );
  });

  it('arrive with their author wherever they are shown, judged against the files here', async () => {
    const id = await ann.records.save('Three tries.', {
      anchors: ['net.ts:2'],
      source: 'user_asserted',
    });
    sandbox.git(ann.root, 'switch', '-c', 'backoff');
    writeFiles(ann.root, { 'wait.ts': 'const pause = 2;\n' });
    sandbox.commit(ann.root);
    const ahead = await ann.records.save('It pauses.', { anchors: ['wait.ts'] });
    await ann.sync();
    bob.records.edit('net.ts', (code) => code.replace('= 3', '= 5'));
    await bob.records.save('Stays here for now.');
    expect(await bob.sync('--fetch-only')).toMatchObject({
      arrived: [{ author: ANN }, {}],
      sent: [],
    });

    expect(await bob.records.get(id)).toMatchObject({
      source: 'imported',
      author: ANN,
      freshness: 'stale',
      anchors: [{ diff: '-const retryLimit = 3;\n+const retryLimit = 5;' }],
    });
    const from = `imported from "${ANN}"`;
    expect(await bob.records.text('project_records', { query: 'tries' })).toContain(from);
    expect(await bob.records.text('workspace_search', { pattern: 'retryLimit' })).toContain(from);
    expect(await bob.records.text('briefing', {})).toContain(`${id} (${from}) cites code that has`);
    expect((await bob.records.get(ahead)).other_branch).toBe(
      'backoff (not fetched, or not pushed)',
    );

    await bob.edit(id, { content: 'Five tries.', reconfirm: true });
    expect(await bob.records.text('workspace_search', { pattern: 'retryLimit' })).toContain(
      `${from}, changed here`,
    );
    await bob.sync();
    await ann.sync();
    expect(await ann.records.text('project_records', { id })).toContain(
      `imported from "${BOB}", first written by "${ANN}"`,
    );
    expect(await ann.records.ids({ source: 'user_asserted' })).toEqual([]);
    expect((await ann.records.get(id, { revision: 1 })).source).toBe('user_asserted');
  });

  it('are left alone while their code is uncommitted on the other machine', async () => {
    ann.records.edit('net.ts', (code) => `${code}export function pause() {}\n`);
    const id = await ann.records.save('It pauses.', { anchors: ['net.ts:3'] });
    await ann.sync();
    await bob.sync();
    expect(codesOf(await bob.records.query({ id }))).toEqual(['memo_other_branch']);
    await expect(bob.edit(id, { reconfirm: true })).rejects.toThrow(
      'is on branch main (uncommitted where it was cited), and not in this worktree. Leave',
    );

    sandbox.commit(ann.root);
    sandbox.git(bob.root, 'pull', '--ff-only', ann.root, 'main');
    expect((await bob.records.get(id)).freshness).toBe('fresh');
    bob.records.edit('net.ts', (code) => code.replace('pause', 'wait'));
    expect(codesOf(await bob.records.query({ id }))).toEqual(['memo_stale']);
  });

  it('keep both sides of a conflict, and say so until an update settles it', async () => {
    const id = await ann.records.save('Three tries.');
    await ann.sync();
    await bob.sync();
    await ann.edit(id, { content: 'Four tries.' });
    await bob.edit(id, { content: 'Five tries.' });
    await ann.sync();
    expect((await bob.sync()).arrived).toMatchObject([{ id, outcome: 'conflict' }]);
    await ann.sync();

    for (const { records } of [ann, bob]) {
      const reply = await records.query({ id });
      const [
        {
          payload,
          conflicts_with: [revision],
        },
      ] = reply.items;
      expect(codesOf(reply)).toEqual(['memo_conflict']);
      expect(payload.content).toBe('Five tries.');
      expect((await records.get(id, { revision })).payload.content).toBe('Four tries.');
      expect(await records.text('briefing', {})).toContain('was changed in two places at once');
    }
    expect(await ann.edit(id, { content: 'Four or five.' })).toEqual(['memo_conflict_settled']);
    await ann.sync();
    await bob.sync();
    expect(codesOf(await bob.records.query({ id }))).toEqual([]);
    expect(remote.fileNames()).toHaveLength(1);
  });

  it('stay at home if private, secret or about ignored files, as do drafts and local refs', async () => {
    const token = `ghp_${'a1B2'.repeat(9)}`;
    writeFiles(ann.root, { '.env': 'REGION=north\n', 'key.ts': `const key = '${token}';\n` });
    const hidden = await ann.records.save('My own aside.', { private: true });
    await ann.records.save('Another aside.', { supersedes: hidden, expected_revision: 1 });
    const secret = await ann.records.save(`Deploy with ${token}.`);
    const citing = await ann.records.save('The key is here.', { anchors: ['key.ts:1'] });
    const ignored = await ann.records.save('Set the region.', { anchors: ['.env'] });
    const evidence_refs = ['record:run_1', `${ann.root}/out.log`, 'https://example.invalid/7'];
    const plain = await ann.records.save('Plain.', { evidence_refs, anchors: ['net.ts'] });

    const first = await ann.run('sync', '--yes');
    expect(first.status).toBe(1);
    expect(first.stdout).toContain(
      `Held back ${secret}. Its content has what looks like a GitHub token.`,
    );
    expect(first.stdout).toContain(`Held back ${citing}. Its cited code has`);
    expect(first.stdout).toContain(`Held back ${ignored}. It cites .env, which Git ignores.`);
    expect(remote.fileNames().map((name) => name.split('.')[0])).toEqual([plain]);
    expect(remote.history()).toContain('https://example.invalid/7');

    await ann.edit(secret, { content: 'Deploy with the token in the vault.' });
    const second = await ann.sync('--yes', '--allow', ignored, '--skip', citing);
    expect([idsOf(second.sent), second.held_back]).toEqual([[secret, ignored].sort(), []]);
    expect(remote.history()).not.toMatch(new RegExp(`aside|${token}|run_1|tree_|${sandbox.root}`));
  });
});

it('keeps a subfolder that is a project apart, and out of reach of an imported anchor', async () => {
  writeFiles(ann.root, { 'inner/a.ts': 'one\n' });
  writeFiles(bob.root, { 'inner/a.ts': 'for few eyes\n' });
  const id = await ann.records.save('About the inner part.', { anchors: ['inner/a.ts'] });
  await ann.sync();
  await bob.sync('--fetch-only');
  const inner = new Teammate(bob.hub, bob.client, await bob.hub.add(`${bob.root}/inner`));
  await inner.records.save('Of the subfolder.');
  expect(await inner.sync()).toMatchObject({ arrived: [], sent: [{}] });
  expect(remote.fileNames()).toHaveLength(1);

  const limits = { name: 'outer', scopes: ['hub.read'], projects: [bob.root] };
  const { token } = await (await bob.hub.post('/admin/token.create', limits)).json();
  const limited = new Records(await bob.hub.connect(token), bob.root);
  expect((await bob.records.get(id)).anchors[0].diff).toContain('for few eyes');
  expect((await limited.get(id)).anchors).toEqual([
    { anchor: 'inner/a.ts', status: 'missing', note: 'this token cannot reach the file' },
  ]);
});

describe('plans', () => {
  it('arrive with no owner and no proof, and what is done there comes back', async () => {
    const mine = ann.plans();
    await ann.run('approve', 'test', '--always');
    const { planID } = await mine.create([
      { title: 'Add up', checks: ['test'], verification: ['Looks right'] },
      { title: 'Tidy', checks: ['test'] },
      { title: 'Document' },
    ]);
    writeFiles(ann.root, FIXED);
    const results = [{ requirement: 'Looks right', result: 'pasted output', passed: true }];
    expect((await mine.complete('T-001', { run: true, results })).task.evidence).toBe('proven');
    await ann.sync();
    expect(remote.history()).not.toMatch(/run_[0-9a-f]|tree_|repo_|pasted output|"owner": "/);

    await bob.sync();
    const theirs = bob.plans();
    for (const tool of ['briefing', 'workplan_list'])
      expect(await theirs.text(tool)).toContain(`imported from "${ANN}"`);
    await theirs.resume(await theirs.read({ planID }));
    expect(await theirs.task('T-001')).toMatchObject({ evidence: 'stale', completedBy: ANN });
    writeFiles(bob.root, FIXED);
    await bob.run('approve', 'test', '--always');
    await bob.run('run', 'test');
    expect((await theirs.task('T-001')).evidence).toBe('claimed');

    await theirs.update('T-002', { checks: [], reason: 'Slow' });
    await theirs.complete('T-002');
    await bob.sync();
    expect((await ann.sync()).arrived).toMatchObject([
      { id: planID, outcome: 'updated', notes: ['T-002 no longer needs test.'] },
    ]);
    expect(await mine.read()).toMatchObject({
      changedBy: [BOB],
      doubts: [{ code: 'check_removed' }],
    });
    expect((await mine.task('T-001')).evidence).toBe('proven');
    expect((await mine.complete('T-003')).status).toBe('completed');
  });

  it('that both sides changed become two, each of which names the other', async () => {
    const [mine, theirs] = [ann.plans(), bob.plans()];
    const { planID } = await mine.create(tasksNamed('One', 'Two'), { shared: true });
    await mine.call('workplan_claim', { planID });
    await ann.sync();
    await bob.sync();
    await theirs.resume(await theirs.read({ planID }));
    expect((await theirs.call('workplan_claim', { planID })).task.id).toBe('T-001');
    expect((await bob.sync()).sent).toEqual([]);

    await mine.complete('T-001', { summary: 'By Ann' });
    await theirs.complete('T-001', { summary: 'By Bob' });
    await ann.sync();
    const [second] = (await bob.sync()).arrived;
    expect(second.outcome).toBe('conflict');
    expect(await theirs.text('workplan_read')).toContain(`in conflict with ${second.id}`);
    expect((await theirs.task('T-001')).summary).toBe('By Bob');
    await theirs.update('T-002', { status: 'cancelled', reason: 'Not needed' });
    for (const words of [['plan'], ['plan', 'report']])
      expect(JSON.parse((await bob.run(...words, '--json')).stdout).planID).toBe(planID);
    expect((await theirs.read({ planID: second.id, taskID: 'T-001' })).task.summary).toBe('By Ann');
  });
});

describe('a push', () => {
  it('that loses a race is repeated, and one that is refused loses nothing', async () => {
    const [mine, theirs] = [await ann.records.save('Mine.'), await bob.records.save('Theirs.')];
    const allow = addHook(remote.folder, 'pre-receive', 'echo Not today >&2; exit 1');
    expect(await ann.run('sync', '--yes')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Not today'),
    });
    allow();

    const other = `"${process.execPath}" "${PROGRAM}" --state-dir "${bob.hub.options.stateDirectory}" sync --yes`;
    addHook(`${ann.root}/.git`, 'pre-push', `rm "$0"; cd "${bob.root}" && ${other} >&2`);
    expect(await ann.sync()).toMatchObject({ arrived: [{ id: theirs }], sent: [{ id: mine }] });
    expect(remote.fileNames()).toHaveLength(2);
  });

  it.each(['pre-receive', 'post-receive'])(
    'that is killed at %s is made up for',
    STRESS,
    async (hook) => {
      const id = await ann.records.save('Mine.');
      const reached = sandbox.newPath();
      const remove = addHook(remote.folder, hook, `touch "${reached}"; sleep 60`);
      const command = startSync(ann, '--yes');
      await expect.poll(() => existsSync(reached), { timeout: 20_000 }).toBe(true);
      process.kill(-command.pid, 'SIGKILL');
      await once(command, 'exit');
      remove();

      expect((await ann.sync()).sent).toHaveLength(hook === 'pre-receive' ? 1 : 0);
      expect(idsOf((await bob.sync()).arrived)).toEqual([id]);
    },
  );
});

it(
  'refuses each bad file of a remote by name, takes the rest, and puts back what was lost',
  STRESS,
  async () => {
    const kept = await ann.records.save('Kept.', { anchors: ['net.ts:2'] });
    const mine = ann.plans();
    await mine.create(tasksNamed('One', 'Two'));
    await ann.sync();
    const [memoName, planName] = remote.fileNames();
    const [memo, plan] = [memoName, planName].map((name) => JSON.parse(remote.read(name)));
    const memoWith = (id: string, changes: object) => ({
      [`${id}.${memo.version}.json`]: JSON.stringify({ ...memo, id, ...changes }),
    });
    const planWith = (name: string, changes: object) => ({
      [`plan_${name}.json`]: JSON.stringify({ ...plan, steps: [{ ...plan.steps[0], ...changes }] }),
    });
    const waiting = plan.steps[0].tasks.map((task, at) => ({
      ...task,
      dependsOn: [`T-00${2 - at}`],
    }));
    const bad = {
      [memoName]: '{"format":1,',
      'memo_deep.json': `${'['.repeat(100)}${']'.repeat(100)}`,
      'memo_huge.json': ' '.repeat(2 ** 24 + 1),
      ...memoWith('memo_newer', { format: 2 }),
      ...memoWith('memo_receipt', { id: 'run_1' }),
      ...memoWith('memo_author', { author: 'Ann\nwarning approved:' }),
      ...memoWith('memo_future', { updatedAt: '2999-01-01T00:00:00Z' }),
      ...memoWith('memo_outside', { anchors: [{ ...memo.anchors[0], path: '../net.ts' }] }),
      ...memoWith('memo_uncited', { cited: [] }),
      ...memoWith('memo_long', { payload: { ...memo.payload, content: 'x'.repeat(40_000) } }),
      ...planWith('cycle', { tasks: waiting }),
      ...planWith('gap', { revision: 2 }),
      ...planWith('renamed', { objective: 'Another' }),
    };
    const sound = memoWith('memo_sound', {
      source: 'observed',
      payload: { ...memo.payload, approved: 'yes' },
    });
    remote.overwrite({ ...bad, ...sound, 'memo_folder/a': '', 'later.json': '' });

    const report = await ann.sync();
    expect(report.refused.map(({ file }) => file).sort()).toEqual(
      [...Object.keys(bad), 'memo_folder'].sort(),
    );
    expect(report.refused.find(({ file }) => file === 'plan_cycle.json').reason).toContain(
      'wait for each other',
    );
    expect(await ann.records.get('memo_sound')).toMatchObject({
      source: 'imported',
      payload: memo.payload,
    });
    expect(await ann.records.text('project_records', { id: 'memo_sound' })).not.toContain(
      'approved',
    );
    expect(await ann.records.get(kept)).toMatchObject({ revision: 1, source: 'llm_proposed' });
    expect(idsOf(report.sent)).toEqual([kept, mine.planID]);
    expect(idsOf((await bob.sync()).arrived)).toEqual([kept, 'memo_sound', mine.planID]);
  },
);

it('tells a fresh clone, partial or not, that there is something to fetch', async () => {
  const NOTICE = 'has memos or plans that this hub lacks';
  expect((await bob.run('status')).stderr).toBe('');
  await ann.records.save('Three tries.');
  await ann.sync();
  const cy = new Teammate(bob.hub, bob.client, remote.clone('Cy', '--filter=blob:none'));
  const ran = sandbox.newPath();
  sandbox.git(cy.root, 'config', 'remote.origin.uploadpack', `touch "${ran}"; git-upload-pack`);

  expect((await cy.run('project', 'add', '--no-wait')).stderr).toContain(NOTICE);
  expect(existsSync(ran), "a program of the repository's configuration ran").toBe(false);
  expect((await cy.run('status')).stderr).toContain('repohub sync --fetch-only');
  expect(await cy.records.text('briefing', {})).toContain(NOTICE);
  expect((await cy.sync('--fetch-only')).arrived).toHaveLength(1);
  expect(await cy.records.text('briefing', {})).not.toContain(NOTICE);
});

it('merges an archive into a project that has records, as a sync would', async () => {
  const [mine, folder] = [ann.plans(), sandbox.folder()];
  const id = await ann.records.save('Three tries.');
  await mine.create(tasksNamed('One', 'Two'));
  await ann.sync();
  await bob.sync();
  await ann.edit(id, { content: 'Four tries.' });
  await bob.edit(id, { content: 'Five tries.' });
  const hidden = await ann.records.save('An aside.', { private: true });
  await ann.records.checkpoint({ goal: 'Go on' });
  await mine.complete('T-001');
  expect((await bob.plans().read({ planID: mine.planID })).progress.completed).toBe(0);
  await ann.run('memory', 'export', '--destination', folder);
  const restore = ['memory', 'restore', '--archive', `${folder}/${readdirSync(folder)[0]}`];

  expect((await bob.run(...restore)).stderr).toContain('or pass --merge');
  const { stdout } = await bob.run(...restore, '--merge');
  expect(stdout).toContain(`conflict ${id}`);
  expect(stdout).toContain(`${hidden}: An aside.\n    It is private`);
  expect((await bob.records.get(id)).conflicts_with).toHaveLength(1);
  expect((await bob.records.get(hidden)).payload.private).toBe(true);
  expect((await bob.plans().read({ planID: mine.planID })).progress.completed).toBe(1);
  expect(JSON.parse((await bob.run(...restore, '--merge', '--json')).stdout).merged).toEqual([]);
  await ann.sync();
  expect((await bob.sync()).arrived).toEqual([]);
});

describe('three hubs that write apart and sync in any order', () => {
  const action = fc.constantFrom(
    'save',
    'edit',
    'edit',
    'edit',
    'retire',
    'task',
    'task',
    'sync',
    'race',
  );
  const step = fc.record({
    who: fc.noBias(fc.nat(2)),
    action: fc.noBias(action),
    pick: fc.noBias(fc.nat(99)),
  });
  const scripts = fc.sample(fc.array(step, { minLength: 36, maxLength: 36 }), runs(1));

  /** Each hub numbers its own revisions, and keeps a plan's id for its own line. */
  async function contentsOf(each: Teammate): Promise<{ memos: string[]; plans: string[] }> {
    const memos = (await each.records.all()).map(async (memo) => {
      const rivals = await Promise.all(
        (memo.conflicts_with ?? []).map((revision) => each.records.get(memo.id, { revision })),
      );
      return JSON.stringify(
        [memo, ...rivals].map(({ id, validity, payload }) => [id, validity, payload.content]),
      );
    });
    const plans = (await each.plans().list()).plans.map(async ({ planID }) => {
      const { tasks } = await each.plans().read({ planID, view: 'full' });
      return tasks.map(({ title }) => title).join();
    });
    return { memos: (await Promise.all(memos)).sort(), plans: (await Promise.all(plans)).sort() };
  }

  it.each(scripts.map((script, at) => [at, script] as const))(
    'converge, and lose nothing: script %i',
    STRESS,
    async (_, script) => {
      const team = [ann, bob, await join(2)];
      const agents = team.map((each) => each.plans());
      await ann.records.save('First.');
      const { planID } = await agents[0].create(tasksNamed('Start'));
      await ann.sync();
      await Promise.all(team.slice(1).map((each) => each.sync()));
      for (const agent of agents) await agent.resume(await agent.read({ planID }));

      // Each text carries all that its writer could see, so whatever was written is in some head.
      const written = { memos: [], plans: [] };
      for (const [at, { who, action, pick }] of script.entries()) {
        const [each, word] = [team[who], `<${at}>`];
        const current = await each.records.all({ validity: 'current' });
        const memo = current[pick % current.length];
        if (action === 'sync') await each.sync();
        else if (action === 'race') await Promise.all([each.sync(), team[(who + 1) % 3].sync()]);
        else if (action === 'task') {
          await agents[who].read();
          await agents[who].add(tasksNamed(word));
          written.plans.push(word);
        } else {
          const rivals = await Promise.all(
            (memo.conflicts_with ?? []).map((revision) => each.records.get(memo.id, { revision })),
          );
          const content = [memo, ...rivals].map(({ payload }) => payload.content).join('') + word;
          if (action === 'save') await each.records.save(word);
          else if (action === 'edit') await each.edit(memo.id, { content });
          else
            await each.records.save(content, {
              supersedes: memo.id,
              expected_revision: memo.revision,
            });
          written.memos.push(word);
        }
      }

      await Promise.all(team.map((each) => each.sync()));
      for (const report of await Promise.all(team.map((each) => each.sync())))
        expect(report).toMatchObject({ sent: [], refused: [], held_back: [] });
      const [first, ...others] = await Promise.all(team.map(contentsOf));
      expect(others).toEqual([first, first]);
      for (const kind of ['memos', 'plans'])
        expect(written[kind].filter((word) => !first[kind].join().includes(word))).toEqual([]);
      expect(first.plans.length, 'the script made no plans part').toBeGreaterThan(1);
    },
  );
});
