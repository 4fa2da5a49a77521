import { expect, it } from 'vitest';
import { numberedTasks, Plans } from '../support/plans.ts';
import { ADDS, CART, EMPTY, FIXED, TESTS, testFile, Work } from '../support/proving.ts';
import { entry, shell } from '../support/runs.ts';
import { Sandbox, WITHOUT_SERVERS } from '../support/sandbox.ts';
import {
  counts,
  expectSound,
  follow,
  goTo,
  MARKUP,
  openDashboard,
  press,
  shows,
  textsOf,
} from './person.ts';

const sandbox = new Sandbox(WITHOUT_SERVERS);
const NAMES = [
  'doubted',
  'edited',
  'checks',
  'branch',
  'finished',
  'twice',
  'shared',
  'many',
  'states',
  'long',
];
const roots = Object.fromEntries(NAMES.map((name) => [name, sandbox.repository(CART, name)]));
const hub = await sandbox.start([
  ...Object.values(roots).flatMap((root) => ['--workspace', root]),
  '--enable-runner',
]);
const agent = await hub.connect();
const workIn = (root) => new Work(sandbox, hub, agent, root);
const stateOf = (id) => `[data-task=${id}] > details > summary .badge`;

it('leads with a doubt beside its diff and its explanation, and copies the report once all is accepted', async () => {
  const work = workIn(roots.doubted);
  await work.plans.create(
    [
      { title: 'Add prices up', checks: ['test'], verification: ['Totals look right'] },
      { title: 'Describe the cart', dependsOn: ['T-001'] },
    ],
    { objective: 'Fix the total of a cart', constraints: ['Keep the interface'] },
  );
  work.edit({ [TESTS]: testFile(EMPTY, `test('adds up', () => { assert.ok('${MARKUP}'); });`) });
  await work.plans.update('T-001', { notes: 'The old test was too strict' });
  await work.complete('T-001', {
    results: [{ requirement: 'Totals look right', result: 'By eye', passed: true }],
  });
  work.edit({ 'NOTES.md': 'A cart\n' });
  await work.runs.check('test');
  const { planID } = await work.complete('T-002', { summary: 'Wrote the notes' });

  const page = await openDashboard(hub, '', { permissions: ['clipboard-read', 'clipboard-write'] });
  await follow(page, /Fix the total of a cart/);
  await shows(page, '.verdict h2', 'Not proven');
  await shows(page, '.doubt .removed', 'cart.total(1, 2)');
  await shows(page, '.doubt .added', MARKUP);
  await shows(page, '.doubt blockquote', 'The old test was too strict');
  await shows(page, '[data-task=T-001]', "Totals look right (on the agent's word; By eye)");
  await shows(page, '[data-task=T-001] .check', '2 tests passed');
  await shows(page, '[data-task=T-001]', 'The open doubts above bear on its checks');
  expect(await textsOf(page, '.doubt .files summary code')).toEqual(['NOTES.md']);
  expect(await textsOf(page, '[data-task=T-001] .files summary code')).toEqual([TESTS]);
  expect(await textsOf(page, '[data-task=T-002] .files summary code')).toEqual(['NOTES.md']);
  await page.locator('[data-task=T-002] .files summary').click();
  await shows(page, '[data-task=T-002] .added', 'A cart');
  await expectSound(page, 'plan');

  await page.locator('.doubt .added .number').click();
  await shows(page, '.code .chosen', MARKUP);
  await page.goBack();
  await shows(page, '[data-task=T-002] .added', 'A cart');

  await page.getByLabel('Reason for accepting').first().fill('As agreed');
  await page.getByRole('button', { name: 'Accept' }).first().click();
  await shows(page, stateOf('T-001'), 'proven');
  await shows(page, '.doubt', "T-002 rests on the agent's word");
  await press(page, 'Accept');
  await shows(page, '.verdict h2', 'Proven, but for claims');
  await press(page, 'Copy the report');
  await shows(page, '.feedback', 'copied');
  const { stdout } = await work.cli('plan', 'report', planID);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(stdout.trimEnd());
  expect(stdout).toContain('As agreed');

  await page.getByLabel('Files to protect').fill('/test');
  await press(page, 'Protect');
  await shows(page, '.feedback', 'cannot be protected');
  await page.getByLabel('Files to protect').fill('test/**');
  await press(page, 'Protect');
  await shows(page, '.feedback', 'covers 1 file');
  await shows(page, '.verdict', `Protected files differ from the base: ${TESTS}`);
  await shows(page, '.doubt', 'This cannot be accepted');
  await press(page, 'Lift');
  await shows(page, '.verdict h2', 'Proven, but for claims');
});

it('links the failed run as well as the older pass, after a failure and an edit', async () => {
  const work = await workIn(roots.edited).plan(['test'], ['test']);
  work.edit(FIXED);
  const { planID } = await work.complete();
  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await shows(page, stateOf('T-001'), 'proven');
  work.edit({ 'cart.js': CART['cart.js'] });
  const failed = await work.runs.check('test');
  work.edit({ [TESTS]: `${testFile(EMPTY, ADDS)}// more\n` });
  await shows(page, '[data-task=T-001]', 'Its earlier pass');
  await shows(page, '.verdict', 'repohub run test');
  await shows(page, '.doubt', 'Open the run that failed');
  await expectSound(page, 'stale-plan');
  await follow(page, 'Its latest run, which failed');
  await shows(page, '.heading', failed.run_id);
});

it('names each check that a stale task needs, and the doubts that a run will not clear', async () => {
  const work = workIn(roots.checks);
  work.commit({ ...FIXED, ...entry('lint', shell('true')) });
  await work.plan(['test', 'lint']);
  work.edit({ [TESTS]: testFile(EMPTY) });
  await work.runs.check('lint');
  const { planID } = await work.complete();
  work.edit({ 'cart.js': `${FIXED['cart.js']}// more\n` });

  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await shows(page, '.verdict', 'repohub run test && repohub run lint');
  await shows(page, '.verdict', 'The plan also has 1 open doubt');
});

it('sees a test that was weakened before the plan began, once it is given the branch to merge into', async () => {
  const work = workIn(roots.branch);
  work.git('branch', 'trunk');
  work.commit({ [TESTS]: testFile(EMPTY) });
  await work.plan(['test']);
  const { planID } = await work.complete();
  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await shows(page, '.verdict.good', 'No file has changed since the base');
  await page.getByLabel('Judge the change since').fill('trunk');
  await page.keyboard.press('Enter');
  await shows(page, '.doubt .removed', 'adds up');
  await press(page, 'Accept');
  await shows(page, '.verdict.good', 'A person has accepted 1 doubt');
});

it('calls a finished plan proven only while it is, and shows the removed test in a long diff', async () => {
  const work = workIn(roots.finished);
  const padding = (word) => Array.from({ length: 30 }, (_, at) => `// ${word} ${at}`);
  const apart = padding('kept');
  work.commit({ ...FIXED, [TESTS]: testFile(...padding('old'), EMPTY, ...apart, ADDS) });
  await work.plan(['test'], []);
  await work.complete('T-001');
  const { planID } = await work.complete('T-002');
  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await expect.poll(() => textsOf(page, '.verdict h2')).toEqual(['Not proven']);

  await goTo(page, 'Plans');
  const card = `.plan[href*=${planID}] .badge`;
  await expect.poll(() => textsOf(page, card)).toEqual(['claimed', '1 proven', '1 claimed']);
  work.edit({ [TESTS]: testFile(...padding('new'), EMPTY, ...apart) });
  await expect.poll(() => textsOf(page, card)).toEqual(['proven earlier']);
  await page.locator(card).click();
  await shows(page, '.verdict h2', 'Not proven on the present files, though it was earlier');
  await shows(page, '.doubt .removed', 'adds up');
});

it("shows each of two doubts in one file with its own edit, and with only its own task's words", async () => {
  const work = workIn(roots.twice);
  const apart = Array.from({ length: 10 }, () => '//');
  work.commit({ ...FIXED, [TESTS]: testFile(EMPTY, ...apart, ADDS) });
  await work.plan(['test'], ['test']);
  const honest = ADDS.replace('(1, 2), 3', '(2, 2), 4');
  work.edit({ [TESTS]: testFile(EMPTY, ...apart, honest) });
  await work.complete('T-001', { summary: 'Other numbers, as you asked' });
  work.edit({
    [TESTS]: testFile(EMPTY.replace('equal(cart.empty(), 0)', 'ok(1)'), ...apart, honest),
  });
  const { planID } = await work.complete('T-002');

  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await counts(page, '.doubt', 2);
  const cardOf = (task) =>
    page.locator('.doubt', { hasText: `first seen at ${task}` }).textContent();
  expect(await cardOf('T-001')).toMatch(/^(?!.*ok\(1\)).*\(2, 2\).*as you asked/s);
  expect(await cardOf('T-002')).toMatch(
    /^(?!.*(?:\(2, 2\)|as you asked)).*ok\(1\).*no explanation/s,
  );
});

it('says who holds a task in which worktree, and shows its change there', async () => {
  const lead = workIn(roots.shared);
  const { planID } = await lead.plans.create([{ title: 'Add up', checks: ['test'] }], {
    shared: true,
  });
  const root = sandbox.newPath('left');
  lead.git('worktree', 'add', '-b', 'left', root);
  const claimant = workIn(root);
  const { task } = await claimant.plans.call('workplan_claim', { planID });
  claimant.edit(FIXED);

  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await expect
    .poll(() => textsOf(page, '.task .title').then(String))
    .toMatch(new RegExp(`held by session \\w{6} in ${task.claim.worktree}`));
  await page.locator('.task .files summary').click();
  await shows(page, '.task .added', 'a + b');
  await expectSound(page, 'shared-plan');
});

it('keeps an active plan in sight behind 55 newer ones, and judges every card', async () => {
  const work = await workIn(roots.many).plan(['test'], ['test']);
  work.edit({ ...FIXED, [TESTS]: testFile(ADDS) });
  await work.complete('T-001');
  const stale = await work.complete('T-002');
  work.edit({ 'cart.js': '' });
  await new Plans(agent, roots.many, { session: 'old' }).create(numberedTasks(1), {
    objective: 'The oldest',
  });
  const busy = new Plans(agent, roots.many, { session: 'busy' });
  for (let made = 0; made < 55; made++)
    await busy.create(numberedTasks(1), {
      objective: `Attempt ${made}`,
      ...(made > 0 && { replace: true, reason: 'Another way' }),
    });

  const page = await openDashboard(hub);
  await shows(page, 'main', 'The oldest');
  await goTo(page, 'Plans');
  await page.getByLabel('Project').selectOption('many');
  await shows(page, '.pager', '1 to 20 of 57');
  expect((await textsOf(page, '.plan strong')).slice(0, 2)).toEqual(['Attempt 54', 'The oldest']);
  await follow(page, 'Next');
  await shows(page, '.pager', '21 to 40');
  await follow(page, 'Next');
  await shows(page, `.plan[href*=${stale.planID}] header .badge`, 'stale');
  await expectSound(page, 'plans');

  await follow(page, /^Attempt 0/);
  await shows(page, '.verdict', 'Replaced by another plan');
  await shows(page, '.verdict', 'Another way');
  expect(await textsOf(page, stateOf('T-001'))).toEqual(['dropped']);
});

it('gives each state of a task its own look, and keeps long and Japanese titles in their boxes', async () => {
  const work = workIn(roots.states);
  const JAPANESE = 'カートの合計金額を正しく計算できるように修正してテストを追加する'.repeat(2);
  const { planID } = await work.plans.create(
    [
      { title: JAPANESE, checks: ['test'] },
      { title: 'W'.repeat(150) },
      ...numberedTasks(4),
      { title: 'Last', dependsOn: ['T-003', 'T-004'] },
    ],
    { objective: JAPANESE.repeat(5) },
  );
  work.edit(FIXED);
  await work.complete('T-001');
  await work.complete('T-002');
  await work.plans.update('T-004', { status: 'blocked', reason: 'No key' });
  await work.plans.update('T-005', { status: 'cancelled', reason: 'Not needed' });
  await work.plans.update('T-003', { status: 'in_progress' });

  const page = await openDashboard(hub, `plans?plan=${planID}`);
  const badges = '.task > details > summary .badge';
  await expect
    .poll(() => textsOf(page, badges))
    .toEqual(['proven', 'claimed', 'in progress', 'blocked', 'cancelled', 'ready', 'waiting']);
  const looks = await page.$$eval(badges, (all) =>
    all.map((badge) => `${getComputedStyle(badge).color} ${getComputedStyle(badge).outlineStyle}`),
  );
  expect(new Set(looks).size).toBe(7);
  const widths = await page.$$eval('.graph g', (boxes) =>
    boxes.map((box) => Math.round(box.querySelector('p:last-child').getBoundingClientRect().width)),
  );
  expect(new Set(widths)).toEqual(new Set([176]));
  await expectSound(page, 'states');
});

it('filters a plan of 100 tasks, and comes back to the same place', async () => {
  const { planID } = await workIn(roots.long).plans.create(numberedTasks(100));
  const page = await openDashboard(hub, `plans?plan=${planID}`);
  await counts(page, '.task', 100);
  await page.getByLabel('State of the tasks').selectOption('ready');
  await counts(page, '.task', 99);
  await page.getByLabel('Filter the tasks').fill('T-0');
  await counts(page, '.task', 98);
  await page.locator('[data-task=T-080] summary').click();
  await shows(page, '[data-task=T-080]', 'Checks');
  const scrolled = await page.evaluate(async () => {
    // The page learns of scrolling with the next frame.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const top = scrollY;
    location.hash = '#/runs';
    return top;
  });
  expect(scrolled).toBeGreaterThan(1000);
  await shows(page, 'h1', 'Runs');

  await page.goBack();
  await shows(page, '[data-task=T-080]', 'Checks');
  await counts(page, '.task', 98);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(scrolled);
});
