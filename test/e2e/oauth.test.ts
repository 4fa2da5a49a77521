import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ClientCredentialsProvider } from '@modelcontextprotocol/sdk/client/auth-extensions.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import { beforeEach, describe, expect, it } from 'vitest';
import { bearer } from '../support/bearer.ts';
import { callTool, PROGRAM } from '../support/hub-process.ts';
import { CLIENT_SECRET, IdentityProvider } from '../support/identity-provider.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const SKIP_AHEAD = new URL('../support/skip-ahead.mjs?seconds=120', import.meta.url).href;
const provider = await IdentityProvider.start();
const secretFile = path.join(sandbox.folder({ secret: `\uFEFF${CLIENT_SECRET}\r\n` }), 'secret');
const api = sandbox.folder({ 'a.ts': 'const quota = 1;\n' }, 'api');
const web = sandbox.folder({ 'b.ts': 'const quota = 2;\n' }, 'web');

function start(auth: object = {}, rest: object = {}, command?: string[]) {
  const usual = {
    mode: 'oauth',
    authorization_servers: [provider.issuer],
    client_id: 'hub',
    client_secret_file: secretFile,
  };
  const profile = {
    auth: { ...usual, cache_seconds: 0, ...auth },
    workspaces: [api, web],
    limits: { auth_failures_per_minute: 1000 },
    ...rest,
  };
  return sandbox.start(sandbox.profile(JSON.stringify(profile)), { command });
}

const hub = await start();
const statusWith = async (token: string, target = hub) =>
  (await target.post('/tools/status', {}, bearer(token))).status;
const MEMO = {
  name: 'memo_write',
  arguments: { project: 'api', mode: 'create', content: 'Noted' },
};

beforeEach(
  () => void Object.assign(provider, { format: 'jwt', lifetimeSeconds: 600, isDown: false }),
);

it('leads a client from 401 to the metadata, and says which tokens were invalid', async () => {
  const metadataUrl = new URL('/.well-known/oauth-protected-resource/mcp', hub.url).href;
  const challengeFor = async (authorization: string) =>
    (await hub.post('/mcp', {}, { authorization })).headers.get('www-authenticate');
  expect(await challengeFor('')).toContain(`resource_metadata="${metadataUrl}"`);
  expect(await challengeFor('')).not.toContain('error=');
  expect(await challengeFor('Bearer nonsense')).toContain('error="invalid_token"');
  expect(await (await fetch(metadataUrl)).json()).toMatchObject({
    resource: hub.url,
    authorization_servers: [provider.issuer],
  });
});

describe.each(['jwt', 'opaque'] as const)('a token that is %s', (format) => {
  beforeEach(() => void Object.assign(provider, { format }));

  it("is got by the SDK's client through discovery, and calls a tool", async () => {
    const authProvider = new ClientCredentialsProvider({
      clientId: 'agent',
      clientSecret: CLIENT_SECRET,
      scope: 'hub.read',
      expectedIssuer: provider.issuer,
    });
    // The SDK does not encode a secret for Basic, as RFC 6749 asks.
    authProvider.addClientAuthentication = (headers) =>
      headers.set('authorization', `Basic ${btoa(`agent:${encodeURIComponent(CLIENT_SECRET)}`)}`);
    const client = new Client({ name: 'remote', version: '0' });
    await client.connect(new StreamableHTTPClientTransport(new URL(hub.url), { authProvider }));
    expect(
      await callTool(client, 'workspace_search', { project: 'api', pattern: 'quota' }),
    ).toMatchObject({ counts: { matched: 1 } });
    await client.close();
  });

  it('is refused for another audience, and once it has expired, even from the cache', async () => {
    expect(await statusWith(await provider.issue('https://other.example.invalid/mcp'))).toBe(401);
    const caching = await start({ cache_seconds: 300 }, {}, [
      process.execPath,
      '--import',
      SKIP_AHEAD,
      PROGRAM,
    ]);
    provider.lifetimeSeconds = 100;
    const brief = await provider.issue(caching.url);
    expect(await statusWith(brief, caching)).toBe(200);
    process.kill(caching.pid, 'SIGUSR2');
    await expect.poll(() => statusWith(brief, caching), { timeout: 20_000 }).toBe(401);
  });

  it("is challenged for a scope that it lacks, and has each request's own scopes in one session", async () => {
    const [reader, writer] = [
      await provider.issue(hub.url),
      await provider.issue(hub.url, 'hub.read hub.records.write'),
    ];
    const session = { 'mcp-session-id': (await hub.connect(reader)).transport?.sessionId ?? '' };
    const send = (token: string, method: string, params: object) =>
      hub.post('/mcp', { jsonrpc: '2.0', id: 1, method, params }, { ...session, ...bearer(token) });

    expect(
      (await (await send(writer, 'tools/call', MEMO)).json()).result.structuredContent.status,
    ).toBe('ok');
    const refused = await send(reader, 'tools/call', MEMO);
    expect(refused.status).toBe(403);
    expect(refused.headers.get('www-authenticate')).toContain(
      'error="insufficient_scope", scope="hub.read hub.records.write"',
    );
    expect(await (await send(reader, 'tools/list', {})).text()).not.toContain('"memo_write"');
    expect(
      (await send(await provider.issue(hub.url, 'hub.read', 'stranger'), 'ping', {})).status,
    ).toBe(404);
  });

  it('gets 503 while the provider is down, which keeps no local token out, and works after', {
    tags: 'stress',
  }, async () => {
    provider.isDown = true;
    const late = await start();
    provider.isDown = false;
    const token = await provider.issue(late.url);
    provider.isDown = true;
    expect([await statusWith(token, late), await statusWith(late.secret(), late)]).toEqual([
      503, 200,
    ]);
    provider.isDown = false;
    expect(await statusWith(token, late)).toBe(200);
    expect(late.stderr).not.toContain(token);
  });
});

it('refuses a JWT that is forged, unsigned, endless, early, bound to a key or from another issuer', async () => {
  const aud = hub.url;
  const now = Math.floor(Date.now() / 1000);
  const tokens = [
    await provider.sign({ aud }),
    await provider.sign({ aud }, (await generateKeyPair('RS256')).privateKey),
    new UnsecuredJWT({
      aud,
      iss: provider.issuer,
      sub: 'agent',
      scope: 'hub.read',
      exp: now + 60,
    }).encode(),
    await provider.sign({ aud, exp: undefined }),
    await provider.sign({ aud, nbf: now + 300 }),
    await provider.sign({ aud, cnf: { jkt: 'x' } }),
    await provider.sign({ aud, iss: 'https://other.example.invalid' }),
  ];
  expect(await Promise.all(tokens.map((token) => statusWith(token)))).toEqual([
    200, 401, 401, 401, 401, 401, 401,
  ]);
});

it("follows the provider's new key, and then drops the old one", async () => {
  const old = await provider.issue(hub.url);
  expect(await statusWith(old)).toBe(200);
  await provider.restartWithNewKey();
  const renewed = await provider.issue(hub.url);
  await expect.poll(() => statusWith(renewed)).toBe(200);
  expect(await statusWith(old)).toBe(401);
});

it('asks about a token once within the cache, sees its revocation after, and never shows a local one', async () => {
  provider.format = 'opaque';
  const caching = await start({ cache_seconds: 300 });
  const [token, uncached] = [await provider.issue(caching.url), await provider.issue(hub.url)];
  const before = provider.introspections;
  await Promise.all([1, 2, 3].map(() => statusWith(token, caching)));
  expect([await statusWith(token, caching), await statusWith('rh_revoked', caching)]).toEqual([
    200, 401,
  ]);
  expect(provider.introspections - before).toBe(1);
  expect(await statusWith(uncached)).toBe(200);
  await provider.post('/token/revocation', { token: uncached });
  expect(await statusWith(uncached)).toBe(401);
});

it('gives no token more than the profile allows, and limits subjects to their projects', async () => {
  const grasping = await provider.issue(hub.url, 'hub.read hub.admin hub.elicit');
  expect((await hub.post('/admin/token.list', {}, bearer(grasping))).status).toBe(403);
  const listed = await start({ subjects: [{ subject: 'agent', projects: ['api'] }] });
  expect(await statusWith(await provider.issue(listed.url, 'hub.read', 'stranger'), listed)).toBe(
    403,
  );
  const client = await listed.connect(await provider.issue(listed.url));
  expect(
    await callTool(client, 'workspace_search', { group: 'all', pattern: 'quota' }),
  ).toMatchObject({ counts: { matched: 1 } });
});

it('stops asking the provider for an address that keeps failing, and still lets good tokens in', async () => {
  const strict = await start({ cache_seconds: 300 }, { limits: { auth_failures_per_minute: 3 } });
  const good = await provider.issue(strict.url);
  expect(await statusWith(good, strict)).toBe(200);
  const before = provider.introspections;
  const statuses = await Promise.all(
    Array.from({ length: 8 }, (_, at) => statusWith(`guess${at}`, strict)),
  );
  expect(statuses.sort()).toEqual([401, 401, 401, 429, 429, 429, 429, 429]);
  expect(provider.introspections - before).toBe(3);
  expect([await statusWith(good, strict), await statusWith(strict.secret(), strict)]).toEqual([
    200, 200,
  ]);
});

it("takes RepoPlane's HTTP profile as it is", async () => {
  provider.format = 'opaque';
  const profile = `listen: 127.0.0.1:8080
endpoint: /rpc
resource_uri: https://hub.example.invalid/rpc
allowed_hosts: [hub.example.invalid]
allowed_origins: []
auth:
  mode: oauth_introspection
  introspection_url: ${provider.issuer}/token/introspection
  authorization_servers: [${provider.issuer}]
  client_id_env: ID
  client_secret_env: SECRET
limits: {body_bytes: 1048576, concurrent_requests: 16, per_principal: 4, requests_per_minute: 120, read_header_seconds: 10, read_seconds: 30, idle_seconds: 60, shutdown_seconds: 30}
audit: {retention_days: 30}`;
  await expect(sandbox.start(sandbox.profile(profile))).rejects.toThrow(
    /variable ID, which is not set/,
  );
  const taken = await sandbox.start(sandbox.profile(profile), {
    env: { ...sandbox.env, ID: 'hub', SECRET: CLIENT_SECRET },
  });
  expect(readFileSync(path.join(taken.options.stateDirectory, 'serve_url'), 'utf8')).toMatch(
    /\/rpc\n$/,
  );
  const client = await taken.connect(await provider.issue('https://hub.example.invalid/rpc'));
  expect(await callTool(client, 'status', {})).toMatchObject({ repos: [] });
  expect((await fetch(new URL('/.well-known/oauth-protected-resource', taken.url))).status).toBe(
    200,
  );
});

describe('with scopes as Entra ID has them', async () => {
  const scopes = ['api://repohub/hub.read', 'api://repohub/hub.records.write'];
  const entra = await start({ audience: 'a-client-id', scopes });
  const send = async (claims, route = '/tools/status', body = {}) => {
    const token = await provider.sign({ aud: 'a-client-id', scope: undefined, ...claims });
    return entra.post(route, body, bearer(token));
  };

  it('advertises them, and asks for them, by their qualified names', async () => {
    const metadata = await fetch(new URL('/.well-known/oauth-protected-resource/mcp', entra.url));
    expect((await metadata.json()).scopes_supported).toEqual(scopes);
    const asked = `scope="${scopes.join(' ')}"`;
    const withNone = await entra.post('/mcp', {}, { authorization: '' });
    expect(withNone.headers.get('www-authenticate')).toContain(asked);
    const reader = await send({ scp: 'hub.read' }, '/tools/memo_write', MEMO.arguments);
    expect(reader.headers.get('www-authenticate')).toContain(asked);
  });

  it.each([{ scp: 'hub.read' }, { scp: scopes[0] }, { roles: ['Other', 'hub.read'] }])(
    'reads %j',
    async (claims) => expect((await send(claims)).status).toBe(200),
  );

  it.each([{}, { scp: 'User.Read' }, { scp: 'api://other/hub.read' }, { roles: ['hub.admin'] }])(
    'refuses %j with the cause, and does not show it an empty list of tools',
    async (claims) => {
      const response = await send(claims, '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/list' });
      expect(response.status).toBe(403);
      expect(response.headers.get('www-authenticate')).toContain('insufficient_scope');
      expect((await response.json()).message).toMatch(
        /scope, scp and roles.*api:\/\/repohub\/hub.read/,
      );
    },
  );
});
