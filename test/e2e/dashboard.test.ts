import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { DashboardVisit } from '../support/dashboard.ts';
import { CLIENT_SECRET, IdentityProvider } from '../support/identity-provider.ts';
import { numberedTasks, Plans } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const provider = await IdentityProvider.start();
const [api, web] = ['api', 'web'].map((name) =>
  sandbox.repository(entry('unit', ['echo', `${name}-output`]), name),
) as [string, string];
const dashboard = {
  oidc: {
    issuer: provider.issuer,
    client_id: 'dashboard',
    client_secret_file: path.join(sandbox.folder({ secret: CLIENT_SECRET }), 'secret'),
  },
  people: [
    { email: 'Operator@example.com', scopes: ['hub.read', 'hub.admin'] },
    { group: 'api-developers', scopes: ['hub.read', 'hub.run', 'hub.elicit'], projects: ['api'] },
    { subject: 'onlooker', scopes: ['hub.read'] },
  ],
};
const hub = await sandbox.start(
  sandbox.profile(JSON.stringify({ workspaces: [api, web], dashboard })),
);
provider.redirectUri = new URL('/dashboard/callback', hub.url).href;
await provider.restartWithNewKey();

const newLink = async () => (await hub.run(['open', '--print'])).stdout.trim();
const signIn = async (login: string) =>
  DashboardVisit.after(hub, await DashboardVisit.signInAs(hub, login));

describe('a link', () => {
  it('signs in once, with a cookie that no script reads, under a strict policy', async () => {
    const link = await newLink();
    await fetch(link, { method: 'HEAD' });
    const entered = await fetch(link, { redirect: 'manual' });
    expect(entered.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
    expect((await fetch(link, { redirect: 'manual' })).status).toBe(401);

    const visit = DashboardVisit.after(hub, entered);
    const page = await fetch(new URL('/', hub.url), { headers: { cookie: visit.cookie } });
    expect(page.headers.get('content-security-policy')).toMatch(
      /^default-src 'none';script-src 'self';(?!.*unsafe).*frame-ancestors 'none'/,
    );
    expect(await page.text()).not.toContain(visit.key);
  });

  it("gives a session that needs the page's key and origin, and ends with a sign-out or its token", async () => {
    const visit = await DashboardVisit.byLink(hub, await newLink());
    const statusWith = async (headers = {}) => (await visit.post('session', {}, headers)).status;
    expect([
      await statusWith(),
      await statusWith({ 'x-csrf-token': '' }),
      await statusWith({ cookie: '' }),
    ]).toEqual([200, 403, 401]);
    expect(await statusWith({ origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(
      (await hub.post('/tools/status', {}, { authorization: '', cookie: visit.cookie })).status,
    ).toBe(401);
    await visit.post('sign-out');
    expect(await statusWith()).toBe(401);

    const second = await DashboardVisit.byLink(hub, await newLink());
    await hub.run(['token', 'revoke', 'default-admin']);
    expect((await second.post('session')).status).toBe(401);
  });

  it('is not made where the profile switches the dashboard off', async () => {
    const off = await sandbox.start(sandbox.profile('dashboard: {enabled: false}'));
    expect((await off.run(['open', '--print'])).stderr).toContain('switches the dashboard off');
    expect((await fetch(new URL('/', off.url))).status).toBe(404);
  });
});

describe("the team's provider", () => {
  it.each([
    ['operator', 303],
    ['unverified-operator', 403],
    ['<b>nobody</b>', 403],
  ])('signs %s in with %i', async (login, status) => {
    const answer = await DashboardVisit.signInAs(hub, login);
    expect(answer.status).toBe(status);
    expect(await answer.text()).not.toContain('<b>');
  });

  it.each(['state', 'nonce', 'code_challenge'])(
    'is not believed when %s was changed on the way',
    async (name) => {
      const alter = (url: URL): URL => {
        if (url.searchParams.has('code_challenge')) url.searchParams.set(name, 'x'.repeat(43));
        return url;
      };
      expect((await DashboardVisit.signInAs(hub, 'operator', alter)).status).toBe(401);
    },
  );

  it('lets no one in when it fails halfway', async () => {
    const alter = (url: URL): URL => {
      provider.isDown = url.pathname === '/dashboard/callback';
      return url;
    };
    expect((await DashboardVisit.signInAs(hub, 'operator', alter)).status).toBe(503);
    provider.isDown = false;
  });
});

it('lets each person see and decide only what their scopes and projects allow, and records who did', async () => {
  const agent = await hub.connect();
  const attempt = (project: string) => new Runs(agent, project).run('unit');
  for (const project of [api, web])
    await expect(attempt(project)).rejects.toMatchObject({ code: 'approval_required' });
  const [operator, developer, onlooker] = [
    await signIn('operator'),
    await signIn('developer'),
    await signIn('onlooker'),
  ];
  const [ofApi, ofWeb] = await operator.ask('approvals');
  expect(await developer.ask('approvals')).toEqual([ofApi]);

  const decide = async (visit: DashboardVisit, id: string) =>
    (await visit.ask('decide', { id, decision: 'once' })).code;
  expect([await decide(onlooker, ofApi.id), await decide(developer, ofWeb.id)]).toEqual([
    'permission_denied',
    'record_not_found',
  ]);
  expect([await decide(developer, ofApi.id), await decide(operator, ofWeb.id)]).toEqual([
    undefined,
    undefined,
  ]);
  const [ownRun, otherRun] = [await attempt(api), await attempt(web)];

  const outputOf = (visit: DashboardVisit, id: string) =>
    visit.ask('output', { id, stdout: 0, stderr: 0 });
  expect(atob((await outputOf(developer, ownRun.run_id)).stdout.base64)).toBe('api-output\n');
  expect((await outputOf(developer, otherRun.run_id)).code).toBe('record_not_found');
  expect((await outputOf(onlooker, ownRun.run_id)).code).toBe('permission_denied');
  const { planID } = await new Plans(agent, web).create([{ title: 'For web' }], {
    objective: 'For web',
  });
  const memo = {
    project: 'web',
    id: await new Records(agent, web).save('Of web'),
    expected_revision: 1,
  };
  await hub.run(['approve', 'unit', '--always'], web);
  const [{ id: grant_id }] = await operator.ask('grants');
  const refusals = await Promise.all([
    developer.ask('file', { project: 'web', path: 'catalog/unit.json' }),
    developer.ask('file', { project: 'api', path: path.join(web, 'catalog/unit.json') }),
    developer.ask('plan', { planID }),
    developer.ask('diff', { planID, path: 'catalog/unit.json' }),
    developer.ask('revoke', { project: 'api', grant_id }),
    onlooker.ask('revoke', { project: 'web', grant_id }),
    onlooker.ask('protect', { project: 'web', add: ['*'] }),
    onlooker.ask('retire', memo),
  ]);
  expect(refusals.map(({ code }) => code)).toEqual([
    'project_not_registered',
    'workspace_escape',
    'PLAN_NOT_FOUND',
    'PLAN_NOT_FOUND',
    'record_not_found',
    ...Array(3).fill('permission_denied'),
  ]);
  const firstPage = { offset: 0, count: 10 };
  const seen = await Promise.all(
    Object.entries({
      session: {},
      runs: {},
      projects: {},
      grants: {},
      plans: firstPage,
      memos: { ...firstPage, query: '', isOnlyStale: false },
    }).map(([view, input]) => developer.ask(view, input)),
  );
  expect(seen.map(({ code }) => code).filter(Boolean)).toEqual([]);
  expect(JSON.stringify(seen)).not.toMatch(/\bweb\b/);
  expect((await developer.ask('usage', { days: 7 })).code).toBe('permission_denied');

  const audit = JSON.parse((await hub.run(['audit', '--kind', 'approval', '--json'])).stdout);
  expect(audit).toMatchObject([
    {
      who: 'person:developer@example.com',
      project: 'api',
      subject: 'unit for default-agent',
      outcome: 'once',
    },
    { who: 'person:operator@example.com', project: 'web' },
    { project: 'web', outcome: 'until_changed' },
  ]);
});

it('reconfirms no memo whose code has changed again since it was shown', async () => {
  const visit = await DashboardVisit.byLink(hub, await newLink());
  const records = new Records(await hub.connect(), api);
  writeFiles(api, { 'limit.txt': 'one\n' });
  const id = await records.save('It is one', { anchors: ['limit.txt'] });
  writeFiles(api, { 'limit.txt': 'two\n' });
  const { memos } = await visit.ask('memos', {
    query: id,
    isOnlyStale: false,
    offset: 0,
    count: 1,
  });
  writeFiles(api, { 'limit.txt': 'three\n' });
  const shown = { project: 'api', id, expected_revision: 1, anchorsKey: memos[0].anchorsKey };
  expect((await visit.ask('reconfirm', shown)).code).toBe('source_changed');
  expect((await records.get(id)).freshness).toBe('stale');
});

it("keeps a nested project's lines out of a plan's diffs, for someone who may not see it", async () => {
  writeFiles(api, { 'payroll/readme': '' });
  await hub.add(path.join(api, 'payroll'));
  const plans = new Plans(await hub.connect(), api);
  const { planID } = await plans.create([{ title: 'Pay' }]);
  writeFiles(api, { 'payroll/salary.txt': 'hush\n' });
  const diffFor = async (login) =>
    JSON.stringify(await (await signIn(login)).ask('diff', { planID, path: 'payroll/salary.txt' }));
  expect(await diffFor('operator')).toContain('+hush');
  expect(await diffFor('developer')).toMatch(/^(?!.*hush).*may not see/);
});

it('credits each file to the task that changed it or put it back', async () => {
  const plans = new Plans(
    await hub.connect(),
    await hub.add(sandbox.repository({ a: '1', b: '1' })),
  );
  const { planID } = await plans.create(numberedTasks(3));
  for (const [at, files] of [{ a: '2' }, { b: '2' }, { a: '1' }].entries()) {
    writeFiles(plans.root, files);
    await plans.complete(`T-00${at + 1}`);
  }
  const { tasks } = await (await signIn('operator')).ask('plan', { planID });
  expect(tasks.map(({ files }) => files)).toEqual([['a'], ['b'], ['a']]);
});

it('calls no grant outdated that still holds in another worktree', async () => {
  const side = sandbox.newPath('side');
  sandbox.git(web, 'worktree', 'add', '-b', 'side', side);
  writeFiles(side, entry('extra', ['true']));
  await hub.run(['approve', 'extra', '--always'], side);
  const grants = await (await signIn('operator')).ask('grants');
  expect(
    grants.filter(({ capability_id }) => capability_id === 'extra').map(({ outdated }) => outdated),
  ).toEqual([undefined]);
});
