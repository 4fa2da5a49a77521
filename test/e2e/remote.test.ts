import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { createPeerGuard } from '../../apps/daemon/src/http/guard.ts';
import { toolNames } from '../../scripts/tool-definitions.ts';
import { bearer } from '../support/bearer.ts';
import { callTool, textOf } from '../support/hub-process.ts';
import { entry, Runs } from '../support/runs.ts';
import { Sandbox, writeFiles } from '../support/sandbox.ts';

const sandbox = new Sandbox();

function makeCertificate(folder: string): Buffer {
  const key = [
    '-newkey',
    'ec',
    '-pkeyopt',
    'ec_paramgen_curve:P-256',
    '-nodes',
    '-keyout',
    'hub.key',
  ];
  const name = ['-subj', '/CN=hub.example.com', '-addext', 'subjectAltName=DNS:hub.example.com'];
  execFileSync('openssl', ['req', '-x509', '-days', '5', ...key, ...name, '-out', 'hub.crt'], {
    cwd: folder,
    stdio: 'pipe',
  });
  return readFileSync(path.join(folder, 'hub.crt'));
}

/** It always goes to the hub's own port on loopback, whatever names it carries. */
function statusOf(url: string, route: string, options: object): Promise<unknown> {
  return new Promise((resolve) => {
    (url.startsWith('https') ? secureRequest : plainRequest)(
      new URL(route, url),
      { agent: false, ...options },
      (response) => resolve(response.resume().statusCode),
    )
      .on('error', (error: NodeJS.ErrnoException) => resolve(error.code))
      .end();
  });
}

describe('the shipped profiles', () => {
  const folder = sandbox.folder({ 'secrets/client-secret': 'secret' });
  cpSync(new URL('../../profiles', import.meta.url), folder, { recursive: true });
  const certificate = makeCertificate(path.join(folder, 'secrets'));

  it('oauth.yaml serves TLS under its name, takes a renewed certificate, and leaves the command line working', async () => {
    const file = path.join(folder, 'oauth.yaml');
    writeFiles(folder, {
      'oauth.yaml': readFileSync(file, 'utf8').replace('local_port: 39730', 'local_port: 0'),
    });
    const hub = await sandbox.start(['--profile', file]);
    const named = { servername: 'hub.example.com', headers: { host: 'hub.example.com:39731' } };
    expect(await statusOf(hub.url, '/mcp', { ...named, ca: certificate })).toBe(401);
    expect(
      await statusOf(hub.url, '/.well-known/oauth-protected-resource/mcp', {
        ...named,
        ca: certificate,
      }),
    ).toBe(200);
    expect(await statusOf(hub.url.replace('https', 'http'), '/healthz', {})).toBe('ECONNRESET');
    expect((await hub.run(['token', 'list'])).stdout).toContain('default-agent');
    expect((await hub.run(['doctor', '--profile', file])).stdout).toMatch(/warn certificate/);

    const renewed = makeCertificate(path.join(folder, 'secrets'));
    await expect
      .poll(() => statusOf(hub.url, '/healthz', { ...named, ca: renewed }), { interval: 500 })
      .toBe(200);
  });

  it('team.yaml starts without its provider or its folders, and offers the sign-in', async () => {
    const hub = await sandbox.start(['--profile', path.join(folder, 'team.yaml')]);
    const page = await fetch(new URL('/', hub.url));
    expect([page.status, (await page.text()).includes('/dashboard/login')]).toEqual([401, true]);
    expect(
      await statusOf(hub.url, '/readyz', {
        headers: { host: 'hub.example.com', origin: 'https://hub.example.com' },
      }),
    ).toBe(200);
  });
});

it.each([
  ['listen: "[::]:0"', /tls, or name the proxy/],
  ['tls: {cert_file: none.crt, key_file: none.key}', /tls needs a certificate.*none.crt/],
  ['trusted_proxies: [proxy.local]', /IP address, or a range/],
  ['resource_uri: http://hub.example.com/mcp', /https URL/],
  ['auth: {mode: oauth}', /needs auth.authorization_servers/],
  [
    'auth: {mode: oauth_introspection, authorization_servers: ["https://a.invalid"]}',
    /client id and secret/,
  ],
  ['dashboard: {people: [{email: a@b.c, scopes: [hub.read]}]}', /need each other/],
  ['dashboard: {people: [{scopes: [hub.read]}]}', /exactly one of/],
])('does not start with %s', async (yaml, message) => {
  await expect(sandbox.start(sandbox.profile(yaml))).rejects.toThrow(message);
});

it("believes only a declared proxy about a client's address, and hears no other machine in the clear", async () => {
  const hub = await sandbox.start(
    sandbox.profile(
      'listen: 0.0.0.0:0\ntrusted_proxies: [127.0.0.2/32]\nlimits: {auth_failures_per_minute: 1}',
    ),
  );
  const tryFrom = (localAddress: string, client: string) =>
    statusOf(hub.url, '/mcp', { localAddress, headers: { 'x-forwarded-for': client } });
  expect([
    await tryFrom('127.0.0.2', '192.0.2.1'),
    await tryFrom('127.0.0.2', '192.0.2.2'),
    await tryFrom('127.0.0.2', '192.0.2.1'),
  ]).toEqual([401, 401, 429]);
  expect([
    await tryFrom('127.0.0.1', '192.0.2.3'),
    await tryFrom('127.0.0.1', '192.0.2.4'),
  ]).toEqual([401, 429]);

  const guard = createPeerGuard({ trustedProxies: ['10.0.0.0/8'] } as never);
  const from = (remoteAddress: string, url = '/mcp') =>
    guard({ socket: { remoteAddress }, routeOptions: { url } } as never).then(
      () => true,
      () => false,
    );
  expect(
    await Promise.all([
      from('::ffff:10.1.2.3'),
      from('::1'),
      from('192.0.2.1'),
      from('192.0.2.1', '/readyz'),
    ]),
  ).toEqual([true, true, false, true]);
});

it("accepts the token in the profile's file, and ends a token at its time", async () => {
  const secret = 'x'.repeat(32);
  const file = path.join(sandbox.folder({ token: `${secret}\n` }), 'token');
  const hub = await sandbox.start(
    sandbox.profile(
      `auth: {mode: local_token, token_file: ${file}, scopes: [repoplane.runner.execute]}`,
    ),
  );
  expect((await (await hub.connect(secret)).listTools()).tools.map(({ name }) => name)).toEqual(
    await toolNames('hub.run'),
  );

  const create = (name: string, expires: string) =>
    hub.run(['token', 'create', name, '--scope', 'hub.read', '--expires', expires]);
  const lasting = await hub.connect((await create('lasting', '2d')).stdout.trim());
  const brief = (await create('brief', '1s')).stdout.trim();
  await expect
    .poll(async () => (await (await hub.post('/tools/status', {}, bearer(brief))).json()).message, {
      interval: 500,
    })
    .toContain('has expired');
  await lasting.ping();
  expect((await hub.run(['token', 'list'])).stdout).toMatch(/brief.*expired/);
  expect((await create('late', '2001-01-01')).stderr).toContain('a date to come');
});

it('refuses a call past the number that one token may have in progress', async () => {
  const project = sandbox.folder(entry('slow', ['sleep', '600']));
  const hub = await sandbox.start([
    ...sandbox.profile('limits: {per_principal: 1}'),
    '--enable-runner',
    '--workspace',
    project,
  ]);
  const call = async (tool: string, input: object) =>
    hub.post(`/tools/${tool}`, input, bearer(hub.secret()));
  const { plan } = (await (await call('run_prepare', { capability_id: 'slow' })).json())
    .structuredContent;
  const running = call('run_execute', { plan_id: plan.id, wait_ms: 50_000 });
  await expect
    .poll(
      async () =>
        (await (await hub.post('/tools/run_inspect', { run_id: plan.id })).json()).structuredContent
          .state,
    )
    .toBe('running');
  expect((await call('status', {})).status).toBe(429);
  await hub.post('/tools/run_inspect', { run_id: plan.id, action: 'cancel' });
  await running;
  await expect.poll(async () => (await call('status', {})).status).toBe(200);
});

describe('a caller on another machine', async () => {
  const api = sandbox.repository(
    { 'src/a.ts': 'export const quota = 1;\n', ...entry('unit', ['true']) },
    'code/api',
  );
  const web = sandbox.repository({ 'b.ts': 'const quota = 2;\n' }, 'code/web');
  const rules = [
    { from: '/workspaces/', to: path.dirname(api) },
    { from: '/workspaces/api', to: web, callers: ['other'] },
  ];
  const hub = await sandbox.start(
    sandbox.profile(JSON.stringify({ workspaces: [api, web], path_map: rules })),
  );
  const client = await hub.connect();
  const pathsFor = async (input: object, by = client) =>
    (
      await callTool<{ items: { path: string }[] }>(by, 'workspace_search', {
        pattern: 'quota',
        ...input,
      })
    ).items.map((item) => item.path);

  it('has its paths translated, by the longest rule that is for it', async () => {
    expect(await pathsFor({ cwd: '/workspaces/api/src', root: '/workspaces/api/src' })).toEqual([
      'src/a.ts',
    ]);
    expect(await pathsFor({ project: '/workspaces/web' })).toEqual(['b.ts']);
    expect(
      await pathsFor({}, await hub.connect(hub.secret(), undefined, '?workspace=/workspaces/web')),
    ).toEqual(['b.ts']);
    const other = await hub.connect(
      (await hub.run(['token', 'create', 'other', '--scope', 'hub.read'])).stdout.trim(),
    );
    expect(await pathsFor({ cwd: '/workspaces/api' }, other)).toEqual(['b.ts']);
    await expect(pathsFor({ cwd: '/workspaces-old/api' })).rejects.toMatchObject({
      code: 'project_not_registered',
    });
    expect(
      (await (await hub.post('/host/context', { cwd: '/workspaces/api/src' })).json()).project.root,
    ).toBe('/workspaces/api');
  });

  it("is told in both forms of a reply that it concerns the hub's checkout, when its own folder maps to nothing", async () => {
    const head = sandbox.git(api, 'rev-parse', 'HEAD').trim();
    const away = { project: 'api', cwd: '/home/someone/api' };
    expect(await textOf(client, 'find', { symbol: 'quota', ...away })).toMatch(
      new RegExp(`other_checkout.*hub's checkout.*${head}`),
    );
    const prepared = await new Runs(client, 'api', away).prepare('unit');
    expect(prepared.warnings).toContainEqual({
      code: 'other_checkout',
      message: expect.stringContaining(head),
    });
    expect(await textOf(client, 'briefing', away)).toContain(head);
    expect(
      await textOf(client, 'find', { symbol: 'quota', project: 'api', cwd: '/workspaces/web' }),
    ).not.toContain('other_checkout');
    expect(
      JSON.stringify(await hub.run(['search', '--project', 'api', 'quota'], sandbox.home)),
    ).not.toContain('other_checkout');
  });
});
