import { rmSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const root = sandbox.repository({
  'src/retry.ts': 'const limit = 3;\n',
  'src/same.ts': '',
  ...entry('unit', ['true'], { inputs: ['src/**'] }),
  ...entry('lint', ['false']),
});
let hub;
let plans;
let staleMemo;
let fittingMemo;

beforeAll(async () => {
  hub = await sandbox.start(['--workspace', root, '--enable-runner']);
  const client = await hub.connect();
  const [records, runs] = [new Records(client, root), new Runs(client, root)];
  await waitUntilIndexed(client);
  plans = new Plans(client, root);
  await plans.create([
    { title: 'Set the limit', checks: ['unit'] },
    { title: 'Add jitter to the backoff' },
    { title: 'Write the docs' },
    { title: 'Release' },
  ]);
  await runs.run('unit');
  await runs.run('lint');
  await plans.complete('T-001');
  await plans.update('T-002', { status: 'in_progress' });
  await plans.update('T-004', { status: 'blocked', reason: 'No signing key' });
  staleMemo = await records.save('Three tries.', { anchors: ['src/retry.ts:1'] });
  fittingMemo = await records.save('The backoff must stay under a minute.');
  await records.save('Deploys are on Tuesdays.');
  writeFiles(root, { 'src/untracked.ts': '' });
  rmSync(`${root}/src/same.ts`);
  await records.call('workspace_search', { pattern: 'limit' });
  await records.checkpoint({ goal: 'Retry safely', next_action: 'Try full jitter' });
  await waitUntilFilesSettle();
  writeFiles(root, { 'src/retry.ts': 'const limit = 5;\n' });
  rmSync(`${root}/src/untracked.ts`);
});

it('says where the work stands, in either channel', async () => {
  const { sections, dropped, revision } = await plans.call('briefing');
  const text = Object.fromEntries(
    Object.entries(sections).map(([name, lines]) => [name, lines.join('\n')]),
  );
  expect([dropped, revision]).toEqual([undefined, 4]);
  expect(text.project).toContain(root);
  expect([sections.checks, sections.map]).toEqual([undefined, undefined]);
  expect(text.plan).toMatch(
    /1 stale.*Current T-002.*Ready T-003.*Blocked T-004 Release: No signing key/s,
  );
  expect(text.plan).toMatch(/files changed since \w+: .*src\/retry.ts/);
  expect(text.checkpoint).toMatch(/Retry safely.*Try full jitter/s);
  expect(text.changes).toMatch(/^2 files .*: src\/retry.ts, src\/untracked.ts \(deleted\)$/);
  expect(text.failing).toMatch(/^lint failed/);
  expect(text.stale).toContain('T-001: unit outdated');
  expect(text.stale).toContain(staleMemo);
  expect(sections.memos).toEqual([expect.stringContaining(fittingMemo)]);
  const rendered = await plans.text('briefing');
  for (const line of Object.values(sections).flat()) expect(rendered).toContain(line);
});

it('drops the least important first, and counts what it drops', async () => {
  const linesOf = (briefing) => Object.values(briefing.sections).flat();
  let larger = linesOf(await plans.call('briefing'));
  const total = larger.length;
  for (const budget_chars of [900, 700, 400, 200]) {
    const briefing = await plans.call('briefing', { budget_chars });
    const text = await plans.text('briefing', { budget_chars });
    expect(Math.max(text.length, JSON.stringify(briefing).length)).toBeLessThanOrEqual(
      budget_chars,
    );
    expect(larger).toEqual(expect.arrayContaining(linesOf(briefing)));
    larger = linesOf(briefing);
    expect(Object.values(briefing.dropped).reduce((sum, count) => sum + count)).toBe(
      total - larger.length,
    );
    expect(text).toContain('Lines dropped');
    expect(text).toContain(plans.planID);
    if (budget_chars >= 700) expect(text).toContain('lint failed');
    if (budget_chars >= 400) expect(text).toContain('Current T-002');
  }
});

it('offers a session with no plan the call that resumes one', async () => {
  const text = await new Plans(await hub.connect(), root).text('briefing');
  expect(text).toContain(`workplan_resume {"planID":"${plans.planID}","expectedRevision":4`);
});

it('tells a session with no plan the branch, what is uncommitted, the checks and a map', async () => {
  const own = sandbox.repository({
    'src/cart.ts': 'export class Cart {}\n',
    'src/main.ts': "import { Cart } from './cart.ts';\n",
    ...entry('unit', ['true']),
  });
  const git = (...args) => sandbox.git(own, ...args);
  git('checkout', '-qb', 'socks');
  const fresh = new Plans(await hub.connect(), await hub.add(own));
  /** A briefing that has not waited for Git or for the map says so. */
  const brief = async () => {
    for (;;) {
      const text = await fresh.text('briefing');
      if (!/not yet|not ready|may lack|in only/.test(text)) return text;
    }
  };
  expect(await brief()).toMatch(
    /On branch socks, with nothing uncommitted.*checks:.*capability_id: unit\..*map:.*src\/cart.ts is used by 1: Cart/s,
  );
  writeFiles(own, { 'src/till.ts': "import { Cart } from './cart.ts';\n" });
  expect(await brief()).toMatch(/1 uncommitted file: src\/till.ts.*used by 2/s);
  git('add', '.');
  git('commit', '-qm', 'Add a till');
  expect(await brief()).toContain('nothing uncommitted');
  git('reset', '-q', '--soft', 'HEAD^');
  expect(await brief()).toContain('1 uncommitted file');
  git('checkout', '-q', '--detach');
  expect(await brief()).toMatch(/Detached at \w{10}, with 1/);

  const budget_chars = JSON.stringify(await fresh.call('briefing')).length - 1;
  const { dropped } = await fresh.call('briefing', { budget_chars });
  expect(Object.keys(dropped)).toEqual(['map']);
});

it('does not count a scratch file that tests make before and after the checkpoint', async () => {
  const own = await hub.add(sandbox.repository({ 'a.txt': 'a\n' }));
  const records = new Records(await hub.connect(), own);
  const makeAndDelete = async () => {
    writeFiles(own, { 'scratch.txt': 'a\n' });
    await records.call('workspace_search', { pattern: 'a' });
    rmSync(`${own}/scratch.txt`);
    await records.call('workspace_search', { pattern: 'a' });
  };
  await records.call('workspace_search', { pattern: 'a' });
  await makeAndDelete();
  await records.checkpoint({ goal: 'Tidy', next_action: 'Test' });
  await waitUntilFilesSettle();
  await makeAndDelete();
  expect(await records.text('briefing', {})).toContain('No file has changed since the checkpoint');
});

it('points a new session to the plan that has ended', async () => {
  const own = await hub.add(sandbox.repository({ 'a.txt': '' }));
  const first = new Plans(await hub.connect(), own);
  await first.create([{ title: 'Tidy' }]);
  await first.complete('T-001');
  const later = new Plans(await hub.connect(), own, { session: 'later' });
  await expect(later.read()).rejects.toThrow(`workplan_read {"planID":"${first.planID}"}`);
  expect(await later.text('workplan_read', { planID: first.planID })).toContain('1 of 1 completed');
});

it('has only the sections of the capabilities that are on', async () => {
  const profile = sandbox.profile('capabilities: {workplan: false, records: false}');
  const bare = await sandbox.start(['--workspace', root, ...profile]);
  const { sections } = await new Plans(await bare.connect(), root).call('briefing');
  expect(Object.keys(sections)).toEqual(['project', 'map']);
});
