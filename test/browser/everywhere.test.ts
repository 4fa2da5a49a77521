import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { callTool } from '../support/hub-process.ts';
import { CLIENT_SECRET, IdentityProvider } from '../support/identity-provider.ts';
import { entry } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';
import { newPage } from './chromium.ts';
import { counts, expectSound, goTo, linkOf, openDashboard, press, shows } from './person.ts';

const sandbox = new Sandbox();
const api = sandbox.repository(
  {
    'a.ts': 'export function quota() {}\nquota();\n',
    'tsconfig.json': '{}',
    ...entry('unit', ['true']),
  },
  'api',
);
const provider = await IdentityProvider.start();
const dashboard = {
  oidc: {
    issuer: provider.issuer,
    client_id: 'dashboard',
    client_secret_file: path.join(sandbox.folder({ secret: CLIENT_SECRET }), 'secret'),
  },
  people: [{ email: 'developer@example.com', scopes: ['hub.read', 'hub.run', 'hub.elicit'] }],
};
const tsc = fileURLToPath(new URL('../../node_modules/typescript/bin/tsc', import.meta.url));
const profile = {
  workspaces: [api],
  dashboard,
  search: { eager_files: 0 },
  language_servers: {
    servers: { typescript: { command: [process.execPath, tsc, '--lsp', '--stdio'] } },
  },
};
const hub = await sandbox.start(sandbox.profile(JSON.stringify(profile)));
provider.redirectUri = new URL('/dashboard/callback', hub.url).href;
await provider.restartWithNewKey();
const agent = await hub.connect();

async function signInAs(login: string, address = '/'): Promise<Page> {
  const page = await newPage(hub.url);
  await page.goto(new URL(address, hub.url).href);
  await page.getByRole('link', { name: 'Sign in with your team account' }).click();
  await page.locator('[name=login]').fill(login);
  await page.locator('[name=password]').fill('any');
  await page.getByRole('button', { name: 'Sign-in' }).click();
  await page.getByRole('button', { name: 'Continue' }).click();
  return page;
}

it('names a next step on every empty page, and for an idle index', async () => {
  const page = await openDashboard(hub);
  expect(page.url()).not.toContain('key');
  const steps = {
    Overview: 'Ask an agent to plan',
    Approvals: 'A request appears here when',
    Plans: 'Ask an agent to plan',
    Runs: 'repohub run test',
    Memos: 'Ask an agent to note',
    Search: 'Ask in words',
    Grants: 'repohub approve ID',
    Projects: 'Search it by meaning',
    Usage: 'repohub connect',
  };
  for (const [name, step] of Object.entries(steps)) {
    await goTo(page, name);
    await shows(page, 'h1', name);
    await shows(page, 'main', step);
    await expectSound(page, `empty-${name}`);
  }
});

it('counts calls to tools that do not exist, and keeps the chosen theme', async () => {
  await expect(callTool(agent, 'grep', {})).rejects.toMatchObject({
    code: 'unsupported_operation',
  });
  const page = await openDashboard(hub, 'usage');
  await shows(page, 'tbody tr', '(unknown)11');
  await expectSound(page, 'usage');
  const brightness = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await brightness()).toBeGreaterThan(200);
  await press(page, 'Light / dark');
  await page.reload();
  await expect.poll(brightness).toBeLessThan(40);
});

it('shows a language server, which stops when its grant is revoked', async () => {
  await hub.run(['approve', 'server:typescript', '--always'], api);
  await callTool(agent, 'find', { symbol: 'quota', kind: 'usages' });
  const page = await openDashboard(hub, 'grants');
  await shows(page, '.server', 'typescript in api');
  await shows(page, '.grant', 'Start the language server for typescript');
  await press(page, 'Revoke');
  await shows(page, 'main', 'None is running');
});

it("signs in through the team's provider, to the page that was asked for, and signs out", async () => {
  const page = await signInAs('developer', '/#/memos?q=quota');
  await shows(page, '.who', 'developer@example.com');
  expect(await page.getByLabel('Words in memos').inputValue()).toBe('quota');
  await press(page, 'Sign out');
  await shows(page, 'h1', 'Sign in');
  await expectSound(page, 'sign-in');
  expect((await page.goto(new URL('/', hub.url).href))?.status()).toBe(401);
});

it('turns away someone who is not on the list', async () => {
  await shows(await signInAs('stranger'), '[role=alert]', "not on this hub's list");
});

it('says why an address that the provider has not verified matches no entry', async () => {
  const page = await signInAs('unverified-developer');
  await shows(page, '[role=alert]', 'did not confirm an address with email_verified');
});

it('comes back to its page after a sign-in has ended', async () => {
  const page = await openDashboard(hub, 'plans?status=active');
  await page.context().clearCookies();
  await shows(page, 'h1', 'Sign in');
  await page.waitForLoadState();
  await page.goto(await linkOf(hub));
  await shows(page, 'h1', 'Plans');
  expect(await page.getByLabel('Status').inputValue()).toBe('active');
});

it('reports a suspended hub, and takes that back when it answers again', async () => {
  const page = await openDashboard(hub);
  const resume = () => void process.kill(hub.pid, 'SIGCONT');
  onTestFinished(resume);
  process.kill(hub.pid, 'SIGSTOP');
  await shows(page, '[role=alert]', 'may be out of date');
  resume();
  await counts(page, '[role=alert], .old', 0);
});

it('says that an action failed for lack of a hub only as long as that lasts, and signs out without one', async () => {
  await hub.run(['approve', 'unit', '--always'], api);
  const page = await openDashboard(hub, 'grants');
  await shows(page, '.grant', 'Run unit');
  await page.context().setOffline(true);
  await shows(page, '.banner', 'not answering');
  await press(page, 'Revoke');
  await shows(page, '.feedback', 'not answering');
  await page.context().setOffline(false);
  await counts(page, '.banner', 0);
  await counts(page, '.notice', 0);

  await hub.stop();
  await press(page, 'Sign out');
  await shows(page, 'h1', 'Signed out');
  expect(await page.evaluate(() => localStorage.getItem('repohub-key'))).toBeNull();
});
