import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { toolNames } from '../../scripts/tool-definitions.ts';
import { bearer } from '../support/bearer.ts';
import { callTool, waitUntilIndexed } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
let hub;
let secretProject;

beforeAll(async () => {
  const open = sandbox.folder({ 'a.txt': 'confidential words\nconfidential again' }, 'open');
  secretProject = sandbox.folder({ 'a.txt': 'confidential' }, 'secret');
  const profile = sandbox.profile(
    'allowed_hosts: [hub.test]\nallowed_origins: ["https://app.test"]\nlog_level: debug',
  );
  hub = await sandbox.start([...profile, '--workspace', open, '--workspace', secretProject]);
  await hub.post('/admin/group.add', { name: 'both', projects: ['open', 'secret'] });
  await hub.post('/admin/group.add', { name: 'hush', projects: ['secret'] });
});

async function createToken(name, scopes, projects = []) {
  return (await (await hub.post('/admin/token.create', { name, scopes, projects })).json()).token;
}

/** fetch will not send a Host of our choosing. The request itself always goes to the hub. */
function healthStatusWith(headers) {
  return new Promise((resolve, reject) => {
    request(new URL('/healthz', hub.url), { headers }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end();
  });
}

describe('the HTTP guard', () => {
  it('lets anyone ask /healthz, and no one else without a valid token', async () => {
    expect(await (await fetch(new URL('/healthz', hub.url))).json()).toEqual({ status: 'ok' });
    for (const route of ['/mcp', '/tools/status', '/admin/token.list']) {
      for (const authorization of ['', 'Bearer wrong', `Basic ${hub.secret()}`]) {
        const response = await hub.post(route, PING, { authorization });
        expect([response.status, response.headers.get('www-authenticate')]).toEqual([
          401,
          'Bearer realm="repohub"',
        ]);
      }
    }
  });

  it.each([
    [{ host: 'evil.test' }, 403],
    [{ host: 'localhost.evil.test:80' }, 403],
    [{ origin: 'http://evil.test' }, 403],
    [{ origin: 'http://localhost:1' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'LOCALHOST:80' }, 200],
    [{ host: 'hub.test:443' }, 200],
    [{ origin: 'https://app.test' }, 200],
  ])('answers %j with %i', async (headers, status) => {
    expect(await healthStatusWith(headers)).toBe(status);
  });

  it('refuses bodies that are too large, too deep or not JSON, by name', async () => {
    const large = await hub.post('/mcp', { padding: 'x'.repeat(1_100_000) });
    expect([large.status, (await large.json()).code]).toEqual([413, 'limit_exceeded']);
    const broken = await hub.post('/mcp', '{"jsonrpc":');
    expect([broken.status, (await broken.json()).code]).toEqual([400, 'invalid_argument']);
    const deep = await hub.post(
      '/tools/status',
      `{"kind":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
    );
    expect(await deep.text()).toContain('limit_exceeded');
  });

  it('limits the rate of each token apart', async () => {
    const limited = await sandbox.start(sandbox.profile('limits: {requests_per_minute: 5}'));
    const responses = [];
    for (let call = 0; call < 6; call++)
      responses.push(await limited.post('/tools/status', {}, bearer(limited.secret())));
    expect(responses.map((response) => response.status)).toEqual([200, 200, 200, 200, 200, 429]);
    expect(Number(responses[5].headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await responses[5].json()).code).toBe('limit_exceeded');
    expect((await limited.post('/tools/status', {})).status).toBe(200);
  });
});

describe('tokens', () => {
  it("keeps the agents' token from administering", async () => {
    const response = await hub.post(
      '/admin/project.add',
      { path: sandbox.home },
      bearer(hub.secret()),
    );
    expect([response.status, (await response.json()).code]).toEqual([403, 'permission_denied']);
  });

  it('shows and runs only the tools of its scopes', async () => {
    const runner = await hub.connect(await createToken('runner', ['hub.run']));
    const { tools } = await runner.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(await toolNames('hub.run'));
    await expect(callTool(runner, 'status', {})).rejects.toMatchObject({
      code: 'permission_denied',
    });
    const reader = await hub.connect(await createToken('reader', ['repoplane.read']));
    expect((await reader.listTools()).tools.map((tool) => tool.name)).toEqual(
      await toolNames('hub.read'),
    );
  });

  it('tells a token limited to one project nothing of another', async () => {
    const client = await hub.connect(await createToken('limited', ['hub.read'], ['open']));
    const search = (where) =>
      callTool(client, 'workspace_search', { pattern: 'confidential', ...where });
    const seen = [
      await search({}),
      await search({ group: 'both' }),
      await search({ group: 'all' }),
      await callTool(client, 'status', { kind: 'projects' }),
    ];
    expect(seen.slice(0, 3).map((reply) => reply.counts.matched)).toEqual([2, 2, 2]);
    expect(JSON.stringify(seen)).not.toMatch(/secret|hush/);

    for (const where of [{ project: 'secret' }, { project: 'imaginary' }, { cwd: secretProject }]) {
      await expect(search(where)).rejects.toMatchObject({
        code: 'permission_denied',
        details: { available_projects: ['open'] },
      });
    }
    await expect(search({ group: 'hush' })).rejects.toMatchObject({
      details: { available_groups: ['both', 'all'] },
    });
    const response = await hub.post('/admin/token.create', {
      name: 'x',
      scopes: ['hub.admin'],
      projects: ['open'],
    });
    expect(response.status).toBe(400);
  });

  it('binds cursors and sessions to the token', async () => {
    const [own, otherToken] = [await hub.connect(), await createToken('other', ['hub.read'])];
    const { next_cursor } = await callTool(own, 'workspace_search', {
      project: 'open',
      pattern: 'confidential',
      item_limit: 1,
    });
    const other = await hub.connect(otherToken);
    await expect(
      callTool(other, 'workspace_search', { cursor: next_cursor }),
    ).rejects.toMatchObject({ code: 'cursor_invalid' });
    const session = { 'mcp-session-id': own.transport.sessionId };
    expect((await hub.post('/mcp', PING, { ...session, ...bearer(otherToken) })).status).toBe(404);
    expect((await hub.post('/mcp', PING, { ...session, ...bearer(hub.secret()) })).status).toBe(
      200,
    );
  });

  it('ends a revoked token at once, and renews a built-in one', async () => {
    const client = await hub.connect(await createToken('brief', ['hub.read']));
    await hub.post('/admin/token.revoke', { name: 'brief' });
    await expect(client.ping()).rejects.toMatchObject({ code: 401 });

    const before = hub.secret();
    await hub.post('/admin/token.revoke', { name: 'default-agent' });
    expect((await hub.post('/tools/status', {}, bearer(before))).status).toBe(401);
    expect((await hub.post('/tools/status', {}, bearer(hub.secret()))).status).toBe(200);
  });

  it('keeps secrets out of the database and the log, and file contents out of the log', async () => {
    const token = await createToken('stored', ['hub.read']);
    const client = await hub.connect(token);
    await callTool(client, 'workspace_search', { project: 'open', pattern: 'confidential' });
    await callTool(client, 'workspace_search', {
      project: 'open',
      pattern: 'confidential(',
      mode: 'regex',
    }).catch(() => undefined);
    await expect.poll(() => hub.stderr).toMatch(/"token_name":"stored","code":"invalid_argument"/);

    const state = hub.options.stateDirectory;
    const database = ['hub.db', 'hub.db-wal']
      .map((name) => readFileSync(path.join(state, name), 'latin1'))
      .join();
    expect(database).toContain('stored');
    for (const secret of [token, hub.secret(), hub.secret('admin-token')]) {
      expect(database + hub.stderr + hub.stdout).not.toContain(secret);
    }
    expect(hub.stderr).not.toContain('confidential');
  });
});

it('keeps the state directory private', async () => {
  await waitUntilIndexed(await hub.connect(), 'open');
  const state = hub.options.stateDirectory;
  const names = ['.', ...readdirSync(state, { recursive: true })];
  expect(names).toEqual(
    expect.arrayContaining(['serve_url', 'token', 'admin-token', 'hub.db', 'index']),
  );
  for (const name of names) {
    const stats = statSync(path.join(state, name));
    expect(stats.mode & 0o777, name).toBe(stats.isDirectory() ? 0o700 : 0o600);
  }
});
