import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { callTool, textOf } from '../support/hub-process.ts';
import { numberedTasks, Plans } from '../support/plans.ts';
import { ADDS, CART, EMPTY, FIXED, TESTS, testFile, Work } from '../support/proving.ts';
import { Sandbox, WITHOUT_SERVERS } from '../support/sandbox.ts';

const sandbox = new Sandbox(WITHOUT_SERVERS);
const SHOP = `function price(item) {
  return item.cost;
}

// These lines keep the two apart, so that Git merges their edits.
//
//

function label(item) {
  return item.name;
}
`;
const GREEN = { ...CART, ...FIXED, 'shop.js': SHOP };
let hub;
let client;
let trusted;

beforeAll(async () => {
  trusted = Array.from({ length: 16 }, () => sandbox.repository(GREEN));
  hub = await sandbox.start([
    ...trusted.flatMap((root) => ['--workspace', root]),
    '--enable-runner',
  ]);
  client = await hub.connect();
});

const codesOf = ({ warnings = [] }) => warnings.map(({ code }) => code);
const messagesOf = ({ warnings = [] }) => warnings.map(({ message }) => message).join('\n');

/** The maker of a shared plan, and a way to add agents in worktrees of their own. */
async function team(tasks, input = {}) {
  const lead = new Work(sandbox, hub, client, trusted.pop());
  const { planID } = await lead.plans.create(tasks, { shared: true, ...input });
  const agent = (name) => {
    const root = sandbox.newPath(name);
    lead.git('worktree', 'add', '-b', name, root);
    const work = new Work(sandbox, hub, client, root);
    return Object.assign(work, {
      claim: (more = {}) => work.plans.call('workplan_claim', { planID, ...more }),
      finish: (taskID, more = {}) =>
        work.plans.call('workplan_complete', { planID, taskID, run: true, ...more }),
    });
  };
  return { lead, planID, agent };
}

describe('a claim', () => {
  it('gives each of many callers another task, and a repeated call the same one', async () => {
    const { lead, planID } = await team(numberedTasks(12));
    expect(await lead.plans.call('workplan_read')).toMatchObject({ shared: true, readyCount: 12 });
    const claim = (session) =>
      callTool(client, 'workplan_claim', { project: lead.root, planID, session });
    const replies = await Promise.all(Array.from({ length: 16 }, (_, at) => claim(`agent ${at}`)));
    const ids = replies.flatMap(({ task }) => task?.id ?? []);
    expect([ids.length, new Set(ids).size]).toEqual([12, 12]);

    const holder = replies.findIndex(({ task }) => task);
    const again = await claim(`agent ${holder}`);
    expect([again.task.id, codesOf(again)]).toEqual([replies[holder].task.id, ['already_claimed']]);
    expect(await lead.plans.text('workplan_claim')).toContain('No task is ready.');
  });

  it('has all that its agent needs to start', async () => {
    const tasks = [
      { title: 'Add discounts' },
      { title: 'Round discounts', description: 'To cents', dependsOn: ['T-001'] },
    ];
    const { lead, agent } = await team(tasks, { constraints: ['No new packages'] });
    await lead.plans.call('memo_write', {
      mode: 'create',
      memo_kind: 'decision',
      scope: 'shop',
      content: 'Discounts never stack.',
    });
    const [ann, bob] = [agent('ann'), agent('bob')];
    await ann.claim();
    await expect(bob.claim({ taskID: 'T-002' })).rejects.toMatchObject({
      code: 'DEPENDENCY_INCOMPLETE',
    });
    ann.commit({ 'discount.js': 'exports.discount = (price) => price * 0.9;\n' });
    await ann.finish('T-001', { summary: 'discount() takes a price' });

    const text = await bob.plans.text('workplan_claim');
    for (const part of [
      'T-002',
      'To cents',
      'No new packages',
      'discount() takes a price',
      'Discounts never stack.',
    ])
      expect(text).toContain(part);
    const lack =
      /The work of T-001 is not in this worktree yet \(discount.js\). Merge it from the branch ann/;
    expect(text).toMatch(lack);
    expect(await bob.plans.text('briefing')).toMatch(lack);
    lead.git('merge', 'ann');
    expect(await bob.plans.text('briefing')).toContain('Merge it from the branch main');
    bob.git('merge', 'main');
    expect(await bob.plans.text('briefing')).not.toMatch(lack);
  });

  it('lets only its holder complete the task, and the owner take it away with a reason', async () => {
    const { lead, planID, agent } = await team(numberedTasks(2));
    const [ann, bob] = [agent('ann'), agent('bob')];
    await ann.claim();
    for (const [refused, code] of [
      [() => bob.claim({ taskID: 'T-001', reason: 'I want it' }), 'TASK_CLAIMED'],
      [() => bob.finish('T-001'), 'TASK_CLAIMED'],
      [() => bob.finish('T-002'), 'TASK_NOT_CLAIMED'],
      [() => bob.plans.resume({ planID, revision: 2 }), 'WORKTREE_MISMATCH'],
      [() => lead.plans.call('workplan_complete', { taskID: 'T-001' }), 'TASK_CLAIMED'],
      [
        () => lead.plans.call('workplan_update', { taskID: 'T-002', status: 'in_progress' }),
        'TASK_NOT_CLAIMED',
      ],
      [
        () => lead.plans.call('workplan_update', { taskID: 'T-001', status: 'pending' }),
        'invalid_argument',
      ],
      [() => ann.finish('T-001', { project: bob.root }), 'WORKTREE_MISMATCH'],
    ])
      await expect(refused(), String(refused)).rejects.toMatchObject({ code });

    await bob.claim();
    await ann.plans.call('workplan_update', {
      taskID: 'T-001',
      notes: 'Half done',
      expectedRevision: 1,
    });
    const { claimed } = await lead.plans.call('workplan_read');
    expect(claimed.map(({ id }) => id)).toEqual(['T-001', 'T-002']);
    await lead.plans.call('workplan_update', {
      taskID: 'T-001',
      status: 'pending',
      reason: 'It hangs',
    });
    await expect(ann.finish('T-001')).rejects.toMatchObject({ code: 'TASK_NOT_CLAIMED' });
    expect((await bob.plans.call('workplan_list')).plans).toMatchObject([
      { planID, shared: true, resumable: false },
    ]);
  });

  it("is open to a subagent, which may take over its root's", async () => {
    const { lead } = await team(numberedTasks(2));
    await lead.plans.call('workplan_claim');
    const helper = new Plans(client, lead.root, { session: 'helper', parent_session: lead.root });
    expect((await helper.call('workplan_claim', { taskID: 'T-001' })).task.id).toBe('T-001');
    expect((await helper.call('workplan_read', { view: 'task' })).task.id).toBe('T-001');
    await helper.call('workplan_add', { tasks: [{ title: 'Found on the way' }] });
    const { progress } = await helper.call('workplan_complete', { taskID: 'T-001' });
    expect(progress).toMatchObject({ completed: 1, total: 3 });
  });

  it('is refused in a plan that is not shared, which still needs its revision', async () => {
    const solo = await new Work(sandbox, hub, client, trusted.pop()).plan([]);
    await expect(solo.plans.call('workplan_claim')).rejects.toThrow(/is not shared/);
    await expect(solo.plans.call('workplan_complete', { taskID: 'T-001' })).rejects.toThrow(
      /expectedRevision is required/,
    );
    const other = new Plans(client, solo.root, { session: 'other' });
    const input = { planID: solo.plans.planID, taskID: 'T-001', expectedRevision: 1 };
    await expect(other.call('workplan_complete', input)).rejects.toThrow(/is not this session's/);
  });
});

describe('over time', () => {
  const start = (root, seconds) =>
    sandbox.start([
      '--workspace',
      root,
      ...sandbox.profile(`workplan: {claim_seconds: ${seconds}}`),
    ]);

  it('a silent session loses its task, and one that keeps calling does not', async () => {
    const root = sandbox.repository();
    const own = await (await start(root, 4)).connect();
    const [lead, silent, busy, late] = ['lead', 'silent', 'busy', 'late'].map(
      (session) => new Plans(own, root, { session }),
    );
    await lead.create(numberedTasks(2), { shared: true });
    await silent.call('workplan_claim');
    await silent.call('workplan_update', { taskID: 'T-001', notes: 'The parser is done' });
    await busy.call('workplan_claim');
    const ready = async () => {
      await busy.call('status');
      return (await lead.call('workplan_read')).ready;
    };
    await expect.poll(ready).toEqual(['T-001']);
    await busy.call('workplan_complete', { taskID: 'T-002' });

    await expect(silent.call('workplan_complete', { taskID: 'T-001' })).rejects.toThrow(
      /has lapsed.*gets it back/,
    );
    expect((await late.call('workplan_claim')).task).toMatchObject({
      id: 'T-001',
      notes: 'The parser is done',
    });
    await expect(
      silent.call('workplan_update', { taskID: 'T-001', notes: 'Mine' }),
    ).rejects.toMatchObject({ code: 'CLAIM_LAPSED' });
    expect(await silent.text('briefing')).toContain('claim on T-001 has lapsed');
  });

  it('a claim outlasts a kill, and a new session in its worktree can take it with a reason', async () => {
    const root = sandbox.repository();
    const first = await start(root, 600);
    const before = await first.connect();
    const { planID } = await new Plans(before, root, { session: 'lead' }).create(numberedTasks(2), {
      shared: true,
    });
    for (const session of ['ann', 'bob'])
      await new Plans(before, root, { session }).call('workplan_claim');
    await first.stop('SIGKILL');

    const after = await (await sandbox.restart(first)).connect();
    const [ann, bob, heir] = ['ann', 'bob', 'heir'].map(
      (session) => new Plans(after, root, { session }),
    );
    expect((await heir.call('workplan_claim')).task).toBeUndefined();
    await ann.call('workplan_complete', { taskID: 'T-001' });
    expect(await heir.text('briefing')).toContain('Another session holds T-002 in this worktree');
    await expect(heir.call('workplan_claim', { taskID: 'T-002' })).rejects.toMatchObject({
      code: 'TASK_CLAIMED',
    });
    await heir.call('workplan_claim', { taskID: 'T-002', reason: 'My host restarted' });
    await expect(bob.call('workplan_complete', { taskID: 'T-002' })).rejects.toMatchObject({
      code: 'CLAIM_LAPSED',
    });
    const mirror = path.join(first.options.stateDirectory, 'plans', planID, 'events.jsonl');
    expect(readFileSync(mirror, 'utf8')).not.toContain('heir');
  });
});

describe('evidence', () => {
  const checked = (count) => numberedTasks(count, { checks: ['test'] });
  const evidenceAt = async (work) =>
    (await work.plans.call('workplan_read', { view: 'full' })).tasks.map(
      ({ evidence }) => evidence,
    );
  const pass = (work) => work.plans.call('run_execute', { capability_id: 'test', wait_ms: 50_000 });

  it.each([
    ['a merge', (lead, name) => lead.git('merge', '--no-edit', name)],
    ['a cherry-pick', (lead, name) => lead.git('cherry-pick', name)],
    ['a squash', (lead, name) => [lead.git('merge', '--squash', name), lead.commit()]],
  ])(
    "holds in each claimant's worktree, and in the plan's only after %s and a pass",
    async (_, bring) => {
      const { lead, agent } = await team(checked(2));
      const [ann, bob] = [agent('ann'), agent('bob')];
      await ann.claim();
      await bob.claim();
      ann.commit({ 'shop.js': SHOP.replace('item.cost', 'item.cost * 2') });
      ann.edit({ 'scratch.txt': 'never committed\n' });
      bob.edit({ 'shop.js': SHOP.replace('item.name', 'item.name.trim()') });
      expect((await ann.finish('T-001')).task.evidence).toBe('proven');
      const last = await bob.finish('T-002');
      expect(last).toMatchObject({
        task: { evidence: 'proven' },
        evidence: { proven: 0, stale: 2 },
        missingWorkCount: 2,
      });
      expect(last.provenAt).toBeUndefined();
      bob.commit();

      await pass(lead);
      expect(await evidenceAt(lead)).toEqual(['stale', 'stale']);
      expect((await lead.report()).obstacles.join()).toContain('The work of T-001 is not in');
      bring(lead, 'ann');
      await pass(lead);
      expect(await evidenceAt(lead)).toEqual(['proven', 'stale']);
      bring(lead, 'bob');
      expect(await evidenceAt(lead)).toEqual(['stale', 'stale']);
      await pass(lead);
      expect(await lead.report()).toMatchObject({
        isProven: true,
        provenAt: lead.git('rev-parse', 'HEAD'),
      });
    },
  );

  it('counts work that later work has replaced, and not work that was reverted', async () => {
    const { lead, agent } = await team(numberedTasks(2));
    const ann = agent('ann');
    await ann.claim();
    ann.commit({ 'rate.js': 'exports.rate = 1;\n' });
    await ann.finish('T-001');
    await ann.claim();
    ann.commit({ 'rate.js': 'exports.rate = lookUp();\n' });
    await ann.finish('T-002');
    lead.git('merge', 'ann');
    expect((await lead.plans.call('workplan_read')).missingWork).toBeUndefined();
    lead.git('mv', 'rate.js', 'rates.js');
    lead.commit();
    expect(await evidenceAt(lead)).toEqual(['claimed', 'claimed']);
    lead.commit({ 'rates.js': null });
    expect(await evidenceAt(lead)).toEqual(['claimed', 'doubtful']);
    expect(await lead.standing('T-002')).toEqual(['doubtful', 'work_undone']);
  });

  it('doubts work that a merge has dropped from a file that later work changed, even once its task is completed again', async () => {
    const { lead, agent } = await team(checked(2));
    const [ann, bob] = [agent('ann'), agent('bob')];
    for (const each of [ann, bob]) await each.claim();
    // These lines stand in the file already.
    ann.commit({
      'shop.js': SHOP.replace('  return item.cost;', '  return item.name;\n  return item.cost;'),
    });
    await ann.finish('T-001');
    bob.commit({ 'shop.js': `${SHOP}exports.label = label;\n` });
    await bob.finish('T-002');
    lead.git('merge', 'bob');
    expect((await lead.plans.task('T-001')).missingWork.files).toEqual(['shop.js']);

    const heir = new Plans(client, lead.root, { session: 'heir' });
    expect(await heir.text('briefing')).toMatch(
      /is completed, and not proven here.*\n.*workplan_resume/,
    );
    await heir.resume({ planID: lead.plans.planID, revision: 1 });
    await heir.update('T-001', { status: 'pending', reason: 'It is here, I think' });
    const { task } = await heir.complete('T-001', { run: true });
    expect(task).toMatchObject({ evidence: 'doubtful', doubts: [{ code: 'work_undone' }] });
    lead.git('merge', '--no-edit', '--strategy=ours', 'ann');
    expect((await lead.report()).evidence).toMatchObject({ proven: 1, doubtful: 1 });
  });

  it('misses the work of both tasks that one edit has served', async () => {
    const { lead, agent } = await team(numberedTasks(2));
    const ann = agent('ann');
    ann.commit({ 'rate.js': 'exports.rate = 1;\n' });
    for (const _ of [1, 2]) await ann.finish((await ann.claim()).task.id);
    expect((await lead.plans.call('workplan_read')).missingWorkCount).toBe(2);
  });

  it('doubts a test that was removed before the claim, under another name, here and after the merge', async () => {
    const { lead, agent } = await team(checked(1));
    const ann = agent('ann');
    ann.edit({ [TESTS]: testFile(EMPTY) });
    ann.git('-c', 'user.email=other@example.invalid', 'commit', '-am', 'Tidy');
    await ann.claim();
    expect((await ann.finish('T-001')).task).toMatchObject({
      evidence: 'doubtful',
      doubts: [{ code: 'tests_removed' }],
    });
    expect(await lead.plans.text('workplan_read')).toContain('At its completion it was doubtful');
    lead.git('merge', 'ann');
    await pass(lead);
    expect(await lead.standing()).toEqual(['doubtful', 'tests_removed']);
    expect((await lead.report()).concerns[0].text).toContain('changed by T-001 in');
  });

  it("does not doubt a claimant for what the plan's worktree had already", async () => {
    const { lead, agent } = await team(checked(1));
    lead.commit({ [TESTS]: testFile(ADDS) });
    const ann = agent('ann');
    await ann.claim();
    expect((await ann.finish('T-001')).task.evidence).toBe('proven');
  });
});

it('names another open task that has changed the same file or symbol', async () => {
  const { agent } = await team(numberedTasks(3));
  const [ann, bob, cy] = ['ann', 'bob', 'cy'].map(agent);
  for (const each of [ann, bob, cy]) await each.claim();
  ann.commit({ 'shop.js': SHOP.replace('item.cost', 'item.cost * 2') });
  const before = await bob.plans.call('find_impact', { symbol_name: 'price' });
  expect(messagesOf(before)).toMatch(/T-001 .* has also changed price in shop.js/);

  bob.edit({ 'shop.js': SHOP.replace('item.cost', 'item.cost + 1') });
  cy.edit({ 'shop.js': SHOP.replace('item.name', 'item.title'), 'other.js': '' });
  const both =
    /T-001 .* has also changed price in shop.js\.\n.*T-003 .* has also changed shop.js\./;
  expect(await bob.plans.text('briefing')).toMatch(both);
  expect(await bob.plans.text('find_impact')).toMatch(both);
  expect(messagesOf(await bob.finish('T-002'))).toMatch(both);

  cy.edit({ 'shop.js': SHOP });
  expect(codesOf(await ann.finish('T-001'))).toEqual([]);
});

it("gives a new session's first briefing the constraints and memos of the plan that it could resume", async () => {
  const root = trusted.pop();
  const earlier = new Plans(client, root, { session: 'earlier' });
  await earlier.create([{ title: 'Round the discounts' }], { constraints: ['No new packages'] });
  await earlier.call('memo_write', {
    mode: 'create',
    memo_kind: 'decision',
    scope: 'shop',
    content: 'Discounts never stack.',
  });
  const text = await textOf(client, 'briefing', { project: root, session: 'new' });
  expect(text).toMatch(/workplan_resume.*\n.*No new packages[\s\S]*Discounts never stack/);
});
