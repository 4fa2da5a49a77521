import { pathToFileURL } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { callTool } from '../support/hub-process.ts';
import { entry } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const api = sandbox.folder({ ...entry('hello', ['echo', 'hello']), 'a.ts': 'needle' }, 'api');
const web = sandbox.folder({}, 'web');
let hub;

beforeAll(async () => {
  const profile = sandbox.profile('runner: {approval_wait_seconds: 1}');
  hub = await sandbox.start([...profile, '--workspace', api, '--workspace', web]);
});

async function connect(capabilities = {}, token = hub.secret()) {
  const client = new Client(
    { name: 'test', version: '0' },
    { capabilities, versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  const transport = new StreamableHTTPClientTransport(new URL(hub.url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(transport.sessionId).toBeUndefined();
  return client;
}

async function endedExecutions() {
  const usage = await (await hub.post('/admin/usage', {})).json();
  return usage.find(({ tool }) => tool === 'run_execute')?.calls ?? 0;
}

it('gives the same tools and answers as a session does, on the same URL', async () => {
  const [modern, classic] = [await connect(), await hub.connect()];
  expect((await modern.listTools()).tools).toEqual((await classic.listTools()).tools);
  expect(modern.getInstructions()).toBe(classic.getInstructions());
  expect(
    (await callTool(modern, 'workspace_search', { project: 'api', pattern: 'needle' })).items,
  ).toMatchObject([{ path: 'a.ts' }]);
  await expect(
    callTool(modern, 'workplan_create', {
      project: 'api',
      objective: 'x',
      tasks: [{ title: 'y' }],
    }),
  ).rejects.toThrow(/session/);
  await expect(connect({}, 'wrong')).rejects.toThrow(/401/);
});

it('asks for roots where nothing else names the project', async () => {
  const client = await connect({ roots: {} });
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(web).href }] }));
  expect((await callTool(client, 'status', {})).alias).toBe('web');
});

it.each([
  ['accepts', 'accept', false, 'completed'],
  ['accepts after the call has stopped waiting', 'accept', true, 'completed'],
  ['declines', 'decline', false, 'approval_required'],
])('runs only as a person says who %s', async (_, action, isLate, outcome) => {
  const client = await connect({ elicitation: { form: {} } });
  const prompts = [];
  const before = await endedExecutions();
  client.setRequestHandler('elicitation/create', async ({ params }) => {
    prompts.push(params.message);
    if (isLate) await expect.poll(endedExecutions, { timeout: 20_000 }).toBeGreaterThan(before);
    return { action, content: { allow: 'once' } };
  });
  const { plan } = await callTool(client, 'run_prepare', {
    project: 'api',
    capability_id: 'hello',
  });
  const reply = await callTool(client, 'run_execute', { plan_id: plan.id }).catch((error) => error);
  expect([reply.state ?? reply.code, prompts]).toEqual([
    outcome,
    [expect.stringContaining('echo hello')],
  ]);
});

it('takes no answer to a question that it did not ask', async () => {
  const { plan } = await callTool(await connect(), 'run_prepare', {
    project: 'api',
    capability_id: 'hello',
  });
  const params = {
    name: 'run_execute',
    arguments: { plan_id: plan.id },
    requestState: 'guessed',
    inputResponses: { approval: { action: 'accept', content: { allow: 'once' } } },
    _meta: {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
    },
  };
  const headers = {
    authorization: `Bearer ${hub.secret()}`,
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': 'run_execute',
  };
  const response = await hub.post(
    '/mcp',
    { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
    headers,
  );
  expect((await response.json()).result.resultType).toBe('input_required');
});
