import { rmSync } from 'node:fs';
import path from 'node:path';
import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { callTool, waitUntilRanked } from '../support/hub-process.ts';
import { CLIENT_SECRET, IdentityProvider } from '../support/identity-provider.ts';
import { Plans } from '../support/plans.ts';
import { CART, EMPTY, TESTS, testFile, Work } from '../support/proving.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';
import { newPage } from './chromium.ts';

const sandbox = new Sandbox();
const MARKUP = '<img src=x onerror=alert(1)></script>';
const UPLOAD = `export function retryUpload(): number {\n  // ${MARKUP}\n  return 3;\n}\n`;
const gate = sandbox.newPath('gate');
const unit = (greeting: string) =>
  entry(
    'unit',
    shell('echo "$1"; until [ -e "$2" ]; do sleep 0.1; done; echo finished', greeting, gate),
    { inputs: ['src/**'] },
  );
const api = sandbox.repository({ 'src/upload.ts': UPLOAD, ...unit(MARKUP) }, 'api');

const provider = await IdentityProvider.start();
const dashboard = {
  oidc: {
    issuer: provider.issuer,
    client_id: 'dashboard',
    client_secret_file: path.join(sandbox.folder({ secret: CLIENT_SECRET }), 'secret'),
  },
  people: [{ email: 'developer@example.com', scopes: ['hub.read', 'hub.run', 'hub.elicit'] }],
};
const hub = await sandbox.start(sandbox.profile(JSON.stringify({ workspaces: [api], dashboard })));
provider.redirectUri = new URL('/dashboard/callback', hub.url).href;
await provider.restartWithNewKey();
const agent = await hub.connect();
await waitUntilRanked(agent);
const plans = new Plans(agent, api);
await plans.create(
  [
    { title: MARKUP, checks: ['unit'] },
    { title: 'Release', dependsOn: ['T-001'] },
  ],
  { objective: 'Retry uploads' },
);
const runs = new Runs(agent, api);

async function openByLink(options?: BrowserContextOptions): Promise<Page> {
  const page = await newPage(hub.url, options);
  await page.goto((await hub.run(['open', '--print'])).stdout.trim());
  await page.getByRole('heading', { name: 'Overview' }).waitFor();
  return page;
}

async function signInAs(login: string): Promise<Page> {
  const page = await newPage(hub.url);
  await page.goto(new URL('/', hub.url).href);
  await page.getByRole('link', { name: 'Sign in with your team account' }).click();
  await page.locator('[name=login]').fill(login);
  await page.locator('[name=password]').fill('any');
  await page.getByRole('button', { name: 'Sign-in' }).click();
  await page.getByRole('button', { name: 'Continue' }).click();
  return page;
}

const goTo = (page: Page, name: string) =>
  page.getByRole('navigation').getByRole('link', { name }).click();
const shows = (page: Page, selector: string, text: string) =>
  expect.poll(() => page.locator(selector).allTextContents().then(String)).toContain(text);

it('approves a run, follows its output, and sees the task turn proven and then stale', async () => {
  const page = await openByLink();
  expect(page.url()).not.toContain('key');
  await shows(page, 'main', 'Nothing waits');
  await expect(runs.run('unit')).rejects.toMatchObject({ code: 'approval_required' });
  await shows(page, '.command', MARKUP);
  await page.getByRole('button', { name: 'Allow once' }).click();
  await shows(page, 'main', 'Nothing waits');

  const id = await runs.start('unit');
  await page.getByRole('link', { name: /unit in api/ }).click();
  await shows(page, '.output', MARKUP);
  await shows(page, '.badge', 'running');
  writeFiles(path.dirname(gate), { [path.basename(gate)]: '' });
  await shows(page, '.output', 'finished');
  await runs.end(id);

  await goTo(page, 'Plans');
  await page.getByRole('link', { name: /Retry uploads/ }).click();
  await shows(page, '[data-task=T-001] .badge', 'in progress');
  await shows(page, '[data-task=T-002]', 'Depends on T-001 (open)');
  await plans.complete('T-001');
  await shows(page, '[data-task=T-001] .badge', 'proven');
  writeFiles(api, { 'src/new.ts': '' });
  await shows(page, '[data-task=T-001] .badge', 'stale');
  await shows(page, '[data-task=T-001]', MARKUP);
  expect(await page.locator('main img').count()).toBe(0);
});

it('shows a doubt as text, and accepts it with a reason', async () => {
  const cart = await hub.add(sandbox.repository(CART, 'cart'));
  const work = await new Work(sandbox, hub, agent, cart).plan(['test']);
  await work.cli('approve', 'test', '--always');
  work.edit({ [TESTS]: testFile(EMPTY, `test('adds up', () => { assert.ok('${MARKUP}'); });`) });
  const { planID } = await work.complete();

  const page = await openByLink();
  await goTo(page, 'Plans');
  await page.locator(`main a[href*="${planID}"]`).click();
  await shows(page, '[data-task=T-001] .badge', 'doubtful');
  await shows(page, '.doubts', MARKUP);
  await page.getByLabel('Reason for accepting').fill('As agreed');
  await page.getByRole('button', { name: 'Accept' }).click();
  await shows(page, '[data-task=T-001] .badge', 'proven');
  expect((await work.report()).concerns).toMatchObject([{ accepted: { reason: 'As agreed' } }]);
  await hub.run(['project', 'remove', 'cart']);
});

it("signs in through the team's provider, decides a changed entry by keyboard alone, cancels its run and signs out", async () => {
  const page = await signInAs('developer');
  await shows(page, '.who', 'developer@example.com');
  await hub.run(['approve', 'unit', '--always'], api);
  rmSync(gate, { force: true });
  writeFiles(api, unit('changed\u202e'));
  await expect(runs.run('unit')).rejects.toMatchObject({ code: 'approval_required' });
  await shows(page, '.diff .added', 'changed\\u{202e}');
  await shows(page, '.diff .removed', MARKUP);

  for (
    let presses = 0;
    (await page.locator(':focus').allTextContents())[0] !== 'Allow once';
    presses++
  ) {
    expect(presses).toBeLessThan(20);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('Enter');
  await shows(page, 'main', 'Nothing waits');
  await page.goto(new URL(`/#/runs?run=${await runs.start('unit')}`, hub.url).href);
  await page.getByRole('button', { name: 'Cancel the run' }).click();
  await shows(page, '.badge', 'cancelled');

  await page.getByRole('button', { name: 'Sign out' }).click();
  await shows(page, 'h1', 'Sign in');
  expect((await page.goto(new URL('/', hub.url).href))?.status()).toBe(401);
});

it('tells the agent of a refusal and its reason, shows no card again, and lets the person reconsider', async () => {
  const page = await openByLink({ viewport: { width: 360, height: 740 } });
  await goTo(page, 'Approvals');
  writeFiles(api, entry('deploy', ['echo', 'deployed']));
  await expect(runs.run('deploy')).rejects.toMatchObject({ code: 'approval_required' });
  await page.getByLabel('Reason for refusing').fill(MARKUP);
  await page.getByRole('button', { name: 'Refuse' }).click();
  await shows(page, '.refusal', MARKUP);
  await expect(runs.run('deploy')).rejects.toMatchObject({
    details: { declined: true, reason: MARKUP },
  });
  await page.reload();
  await shows(page, 'main', 'Nothing waits');
  await shows(page, '.refusal', 'Run deploy in api');
  expect(await page.locator('.request, main img').count()).toBe(0);

  await page.getByRole('button', { name: 'Reconsider' }).click();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByRole('button', { name: 'Allow once' }).click();
  await expect.poll(() => page.locator('.request, .refusal').count()).toBe(0);
  expect((await runs.run('deploy')).stdout_tail).toBe('deployed\n');
});

it('turns away someone who is not on the list', async () => {
  await shows(await signInAs('stranger'), '[role=alert]', "not on this hub's list");
});

it('says why an address that the provider has not verified matches no entry', async () => {
  const page = await signInAs('unverified-developer');
  await shows(page, '[role=alert]', 'did not confirm an address with email_verified');
});

it("searches from any page, and shows a memo's diff when its code changes", async () => {
  const page = await openByLink();
  await page.keyboard.press('/');
  await page.keyboard.type('retry upload\n');
  await shows(page, 'article', 'api:src/upload.ts#retryUpload');
  await shows(page, '.code', MARKUP);
  await page.getByLabel('Kind of search').selectOption('regex');
  await shows(page, 'main', 'Matching lines: 0');

  await callTool(agent, 'memo_write', {
    mode: 'create',
    title: MARKUP,
    content: 'Three tries',
    anchors: ['src/upload.ts:3'],
  });
  await goTo(page, 'Memos');
  await shows(page, '.badge', 'fresh');
  writeFiles(api, { 'src/upload.ts': UPLOAD.replace('3', '5') });
  await shows(page, '.diff .added', 'return 5');
  expect(await page.locator('main img').count()).toBe(0);
});

it('fits every page on a narrow screen, in the dark too, and says when the hub has gone', async () => {
  const page = await openByLink({ viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
  const contents = {
    Approvals: 'Nothing waits',
    Plans: 'Retry uploads',
    Runs: 'in api',
    Memos: 'Memos',
    Search: 'Regex',
    Usage: 'Calls a day',
    Projects: 'Ranking',
  };
  for (const [name, text] of Object.entries(contents)) {
    await goTo(page, name);
    await shows(page, 'main', text);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
  }
  const brightness = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await brightness()).toBeLessThan(40);
  await page.getByRole('button', { name: 'Light / dark' }).click();
  await page.reload();
  await expect.poll(brightness).toBeGreaterThan(200);

  await shows(page, 'main', 'Ranking');
  await hub.stop();
  await shows(page, '[role=alert]', 'may be out of date');
});
