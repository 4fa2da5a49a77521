import { beforeAll, describe, expect, it } from 'vitest';
import { bearer } from '../support/bearer.ts';
import { callTool, textOf } from '../support/hub-process.ts';
import { Sandbox, TEXT_INDEX_ONLY } from '../support/sandbox.ts';

const sandbox = new Sandbox(TEXT_INDEX_ONLY);
const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
const INITIALIZE = {
  ...PING,
  method: 'initialize',
  params: {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '0' },
  },
};
let project;
let hub;
let client;

beforeAll(async () => {
  project = sandbox.folder({ 'a.ts': 'needle\n'.repeat(10), 'b.md': 'Needle 404' }, 'app');
  hub = await sandbox.start(['--workspace', project]);
  client = await hub.connect();
});
const search = (input) => callTool(client, 'workspace_search', { pattern: 'needle', ...input });

describe('tools/list', () => {
  it('costs about 950 bytes a tool, with no output schemas', async () => {
    const { tools } = await client.listTools();
    expect(Buffer.byteLength(JSON.stringify(tools)) / tools.length).toBeLessThanOrEqual(950);
    expect(
      tools.filter((tool) => tool.outputSchema || tool.annotations?.readOnlyHint === undefined),
    ).toEqual([]);
  });

  it('has only schemas that every model provider accepts', async () => {
    function check(schema) {
      expect(['type', 'enum', 'properties', 'required', 'items', 'description']).toEqual(
        expect.arrayContaining(Object.keys(schema)),
      );
      expect(['object', 'array', 'string', 'integer', 'number', 'boolean']).toContain(schema.type);
      if (schema.type === 'array') check(schema.items);
      for (const choice of schema.enum ?? []) expect(choice).toBeTypeOf('string');
      Object.values(schema.properties ?? {}).forEach(check);
    }
    for (const { inputSchema } of (await client.listTools()).tools) {
      check(inputSchema);
      expect(Object.keys(inputSchema.properties)).toContain('project');
      expect(Object.keys(inputSchema.properties)).not.toContain('cwd');
    }
  });

  it('is matched by instructions that name each tool', async () => {
    for (const { name } of (await client.listTools()).tools)
      expect(client.getInstructions()).toContain(`- ${name}: `);
  });
});

describe('arguments as models write them', () => {
  it('reads numbers, booleans and lists from strings', async () => {
    expect((await search({ item_limit: '7' })).items).toHaveLength(7);
    expect((await search({ case_sensitive: 'true' })).counts.matched).toBe(10);
    expect((await search({ case_sensitive: 'false' })).counts.matched).toBe(11);
    expect((await search({ include: '*.md' })).counts.matched).toBe(1);
    expect((await search({ include: '["*.md"]' })).counts.matched).toBe(1);
    expect((await search({ pattern: 404 })).counts.matched).toBe(1);
  });

  it('takes null, an empty string and a zero limit as not given', async () => {
    const blanks = {
      mode: '',
      root: '',
      cursor: '',
      project: '',
      group: null,
      cwd: '',
      include: [''],
      hidden: null,
      item_limit: 0,
      max_matches: 0,
    };
    expect((await search({ ...blanks, session: 's1', parent_session: null })).items).toHaveLength(
      11,
    );
  });

  it.each([
    [{ item_limit: '7x' }, /item_limit.*"7x"/],
    [{ item_limit: -1 }, /item_limit/],
    [{ item_limit: 1.5 }, /item_limit/],
    [{ mode: 'fuzzy' }, /mode must be one of exact, regex, filename/],
    [{ patern: 'x' }, /Unknown argument "patern". The nearest is "pattern"/],
    [{ include: [{}] }, /include\[0\]/],
    [{ root: 'a\0b' }, /root.*NUL/],
    [{ cwd: {} }, /cwd/],
  ])('refuses %j by name', async (input, message) => {
    const result = await client.callTool({
      name: 'workspace_search',
      arguments: { pattern: 'x', ...input },
    });
    expect(result.isError).toBe(true);
    expect(JSON.parse(result.content[0].text)).toEqual({
      code: 'invalid_argument',
      message: expect.stringMatching(message),
      correlation_id: expect.any(String),
    });
  });

  it('names the nearest tool', async () => {
    await expect(callTool(client, 'workspace_serch', {})).rejects.toThrow(
      /nearest is "workspace_search"/,
    );
  });
});

describe('reply channels', () => {
  it('lets the next step be taken from the text alone', async () => {
    const alias = /^(\S+) \(/.exec(await textOf(client, 'status', { kind: 'projects' }))[1];
    const first = await textOf(client, 'workspace_search', {
      project: alias,
      pattern: 'needle',
      item_limit: 10,
    });
    expect(first).toMatch(/^a.ts\n1:needle\n.*11 matching lines in 2 files/s);
    const cursor = /cursor=(\S+)/.exec(first)[1];
    expect(await textOf(client, 'workspace_search', { cursor })).toMatch(/^b.md:1:Needle 404\n/);
  });

  it('lets the next step be taken from the structured part alone', async () => {
    const { repos } = await callTool(client, 'status', { kind: 'projects' });
    const first = await search({ project: repos[0].alias, item_limit: 10 });
    const second = await callTool(client, 'workspace_search', { cursor: first.next_cursor });
    expect(second.items).toMatchObject([{ path: 'b.md', line: 1, text: 'Needle 404' }]);
  });

  it.each([
    ['compact', [/^b.md:1:Needle 404$/], true],
    ['compatible', [/^\{"status":"ok"/], true],
    ['deduplicated', [], true],
    ['text', [/^b.md:1:Needle 404$/], false],
  ])('in mode %s', async (mode, texts, isStructured) => {
    const own = await (
      await sandbox.start(['--workspace', project, '--result-content', mode])
    ).connect();
    const result = await own.callTool({ name: 'workspace_search', arguments: { pattern: '404' } });
    expect(result.content).toEqual(
      texts.map((text) => ({ type: 'text', text: expect.stringMatching(text) })),
    );
    expect(result.structuredContent?.items.length).toBe(isStructured ? 1 : undefined);
    expect(result._meta['repoplane/usage.v1'].text_bytes).toBe(
      Buffer.byteLength(result.content[0]?.text ?? ''),
    );
    if (mode === 'compatible')
      expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    await expect(callTool(own, 'workspace_search', {})).rejects.toMatchObject({
      code: 'invalid_argument',
    });
  });
});

describe('sessions', () => {
  const open = async (target) => ({
    'mcp-session-id': (await target.post('/mcp', INITIALIZE)).headers.get('mcp-session-id'),
  });

  it('answers 404 for an unknown or ended session, and 400 for none', async () => {
    expect((await hub.post('/mcp', PING, { 'mcp-session-id': 'unknown' })).status).toBe(404);
    expect((await hub.post('/mcp', PING)).status).toBe(400);
    const leaving = await hub.connect(hub.secret('admin-token'));
    const session = { 'mcp-session-id': leaving.transport.sessionId };
    await leaving.transport.terminateSession();
    expect((await hub.post('/mcp', PING, session)).status).toBe(404);
  });

  it('answers a request with plain JSON, and refuses wrong headers as the protocol says', async () => {
    const session = await open(hub);
    expect(await (await hub.post('/mcp', PING, session)).json()).toEqual({
      jsonrpc: '2.0',
      id: 1,
      result: {},
    });
    const statusWith = async (headers) =>
      (await hub.post('/mcp', PING, { ...session, ...headers })).status;
    expect(await statusWith({ accept: 'application/json' })).toBe(406);
    expect(await statusWith({ 'mcp-protocol-version': '1999-01-01' })).toBe(400);
    expect((await hub.post('/mcp', INITIALIZE, session)).status).toBe(400);
  });

  it('asks the client a question on the stream of its call, and ends that on a cancel', async () => {
    const params = { ...INITIALIZE.params, capabilities: { roots: {} } };
    const opened = await hub.post('/mcp', { ...INITIALIZE, params });
    const session = { 'mcp-session-id': opened.headers.get('mcp-session-id') };
    const call = { name: 'workspace_search', arguments: { pattern: 'needle' } };
    const asking = await hub.post('/mcp', { ...PING, method: 'tools/call', params: call }, session);
    expect(asking.headers.get('content-type')).toBe('text/event-stream');

    const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
    expect((await hub.post('/mcp', cancel, session)).status).toBe(202);
    expect(await asking.text()).toMatch(/^event: message\ndata: .*"roots\/list".*\n\n$/);
  });

  it('expires an idle session, but not one whose client holds a stream', async () => {
    const brief = await sandbox.start(sandbox.profile('limits: {session_idle_seconds: 1.5}'));
    const [listening, idle] = [await brief.connect(), await open(brief)];
    const headers = bearer(brief.secret('admin-token'));
    const metrics = async () => (await fetch(new URL('/metrics', brief.url), { headers })).text();
    await expect.poll(metrics, { timeout: 20_000 }).toMatch(/^repohub_mcp_sessions 1$/m);
    expect((await brief.post('/mcp', PING, idle)).status).toBe(404);
    await expect(listening.ping()).resolves.toEqual({});
  });

  it('makes room for a new session by ending the longest idle', async () => {
    const small = await sandbox.start(sandbox.profile('limits: {sessions: 2}'));
    const sessions = [await open(small), await open(small), await open(small)];
    const responses = await Promise.all(
      sessions.map((session) => small.post('/mcp', PING, session)),
    );
    expect(responses.map((response) => response.status)).toEqual([404, 200, 200]);
  });
});

it('ends a session on a DELETE that is typed as JSON and has no body, as from the Python SDK', async () => {
  const session = { 'mcp-session-id': (await hub.connect()).transport.sessionId };
  const headers = { ...session, ...bearer(hub.secret()), 'content-type': 'application/json' };
  expect((await fetch(hub.url, { method: 'DELETE', headers })).status).toBe(200);
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  expect((await hub.post('/mcp', ping, headers)).status).toBe(404);
});

it.each(['{"jsonrpc":', ''])('answers the body %j with a parse error', async (body) => {
  const response = await hub.post('/mcp', body);
  expect([response.status, await response.json()]).toMatchObject([
    400,
    { jsonrpc: '2.0', id: null, error: { code: -32_700 } },
  ]);
});
