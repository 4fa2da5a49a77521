import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { callTool } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const inState = (hub, name) => path.join(hub.options.stateDirectory, name);

it('refuses a second hub on the same state, and renames nothing', async () => {
  const first = await sandbox.start();
  const before = readdirSync(first.options.stateDirectory);
  await expect(sandbox.restart(first)).rejects.toThrow(
    `Another hub is already running at ${first.url}`,
  );
  expect(readdirSync(first.options.stateDirectory)).toEqual(before);
  expect(readFileSync(inState(first, 'serve_url'), 'utf8').trim()).toBe(first.url);
  expect((await first.post('/admin/project.list', {})).status).toBe(200);
});

it('starts after a crash, with the same tokens', { tags: 'stress' }, async () => {
  const crashed = await sandbox.start();
  const token = crashed.secret();
  await crashed.stop('SIGKILL');
  await expect((await (await sandbox.restart(crashed)).connect(token)).ping()).resolves.toEqual({});
});

it('replaces a token file that was lost', async () => {
  const hub = await sandbox.start();
  const lost = hub.secret('admin-token');
  await hub.stop();
  rmSync(inState(hub, 'admin-token'));
  const again = await sandbox.restart(hub);
  expect((await again.post('/admin/token.list', {})).status).toBe(200);
  expect(
    (await again.post('/admin/token.list', {}, { authorization: `Bearer ${lost}` })).status,
  ).toBe(401);
});

it('finishes a call in progress before it stops, and keeps the usage counts', async () => {
  const hub = await sandbox.start(['--workspace', sandbox.folder({ 'a.ts': 'needle' })]);
  await hub.connect();
  const headers = {
    authorization: `Bearer ${hub.secret()}`,
    'content-type': 'application/json',
    expect: '100-continue',
  };
  const call = request(new URL('/tools/workspace_search', hub.url), { method: 'POST', headers });
  await once(call, 'continue');

  const stopped = hub.stop();
  await expect.poll(() => existsSync(inState(hub, 'serve_url'))).toBe(false);
  const [response] = await once(call.end('{"pattern":"needle"}'), 'response');
  expect((await json(response)).structuredContent.counts.matched).toBe(1);
  expect(await stopped).toBe(0);

  const usage = await (await (await sandbox.restart(hub)).post('/admin/usage', {})).json();
  expect(usage).toMatchObject([
    { tool: 'workspace_search', calls: 1, errors: 0, request_bytes: 20 },
  ]);
});

it('tells a client after a restart to reconnect, and then that its cursor expired', async () => {
  const hub = await sandbox.start(['--workspace', sandbox.folder({ 'a.ts': 'needle\nneedle' })]);
  const client = await hub.connect();
  const { next_cursor: cursor } = await callTool(client, 'workspace_search', {
    pattern: 'needle',
    item_limit: 1,
  });
  const session = {
    'mcp-session-id': client.transport.sessionId,
    authorization: `Bearer ${hub.secret()}`,
  };
  await hub.stop();

  const again = await sandbox.restart(hub);
  expect(
    (await again.post('/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }, session)).status,
  ).toBe(404);
  await expect(
    callTool(await again.connect(), 'workspace_search', { cursor }),
  ).rejects.toMatchObject({ code: 'cursor_expired' });
});

describe('settings', () => {
  const modeOf = async (hub) =>
    /Result mode: (\w+)/.exec((await hub.connect()).getInstructions())[1];

  it('lets flags beat the environment, and that the profile', async () => {
    const profile = sandbox.profile(
      '\uFEFFresult_content: Text\r\nlimits:\r\nsearch: {threads: "2"}\r\n',
    );
    const env = { ...sandbox.env, REPOHUB_RESULT_CONTENT: 'compatible' };
    expect(await modeOf(await sandbox.start(profile))).toBe('text');
    expect(await modeOf(await sandbox.start(profile, { env }))).toBe('compatible');
    expect(
      await modeOf(await sandbox.start([...profile, '--result-content', 'compact'], { env })),
    ).toBe('compact');
  });

  it('starts with the profile that it ships', async () => {
    const hub = await sandbox.start([
      '--profile',
      fileURLToPath(new URL('../../profiles/local.yaml', import.meta.url)),
    ]);
    expect(await modeOf(hub)).toBe('compact');
  });

  it('can switch search off', async () => {
    const hub = await sandbox.start(
      sandbox.profile('capabilities: {search: false, runner: false, workplan: false}'),
    );
    const { tools } = await (await hub.connect()).listTools();
    const names = tools.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['briefing', 'memo_write', 'runtime_config']));
    expect(names.filter((name) => /search|data_query|catalog|run_|workplan/.test(name))).toEqual(
      [],
    );
    expect((await hub.run(['project', 'add', sandbox.folder()])).status).toBe(0);
  });

  it.each([
    ['limits: {body_byte: 2000}', /Unknown key "limits.body_byte". The nearest is "body_bytes"/],
    ['log_level: loud', /log_level must be one of/],
    ['listen: 0.0.0.0:80', /loopback/],
    ['listen: [', /cannot be read.*line 1/s],
  ])('does not start with the profile %s', async (yaml, message) => {
    await expect(sandbox.start(sandbox.profile(yaml))).rejects.toThrow(message);
  });

  it('does not start on a port in use, or with a workspace that is not there', async () => {
    const { port } = new URL((await sandbox.start()).url);
    await expect(sandbox.start(['--port', port])).rejects.toThrow(/port is in use/);
    await expect(sandbox.start(['--workspace', 'mistyped'])).rejects.toThrow(
      /mistyped is not a folder/,
    );
  });
});
