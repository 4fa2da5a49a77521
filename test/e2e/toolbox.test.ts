import { beforeAll, expect, it } from 'vitest';
import { toolDefinitions } from '../../scripts/tool-definitions.ts';
import { callTool, textOf } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const TOOLBOX = '?tool_surface=toolbox.v1';
const definitions = await toolDefinitions();
let hub;
let client;

beforeAll(async () => {
  hub = await sandbox.start(['--workspace', sandbox.folder({ 'a.ts': 'needle' })]);
  client = await hub.connect(hub.secret('admin-token'), undefined, TOOLBOX);
});

const describeIn = (tool, operation, input = {}, through = client) =>
  callTool(through, tool, { action: 'describe', operation, ...input });
const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));

it('reaches every tool through five, within the size of each surface', async () => {
  const typed = await (await hub.connect(hub.secret('admin-token'))).listTools();
  const toolbox = await client.listTools();
  expect([typed.tools.length, toolbox.tools.length]).toEqual([definitions.length, 5]);
  expect(bytesOf(typed)).toBeLessThanOrEqual(950 * definitions.length);
  expect(bytesOf(toolbox)).toBeLessThanOrEqual(5000);

  const described = [];
  for (const { name, inputSchema } of toolbox.tools) {
    for (const operation of inputSchema.properties.operation.enum) {
      const { contract } = await describeIn(name, operation);
      described.push([operation, contract.input_schema]);
      expect(client.getInstructions()).toContain(`- ${operation}: `);
    }
  }
  expect(Object.fromEntries(described)).toEqual(
    Object.fromEntries(typed.tools.map((tool) => [tool.name, tool.inputSchema])),
  );
});

it('calls an operation only with its present handle, also under the old names', async () => {
  const { schema_handle, contract } = await describeIn('repoplane_write', 'memo_write', {
    detail: 'complete',
  });
  expect(contract.input_schema.properties.anchors.description).toMatch(/rests on/);
  expect(
    await describeIn('repohub_write', 'memo_write', { known_schema_handle: schema_handle }),
  ).toEqual({ status: 'unchanged', operation: 'memo_write', schema_handle });

  const write = {
    action: 'call',
    operation: 'memo_write',
    arguments: { mode: 'create', content: 'x' },
  };
  const reading = await describeIn('repohub_read', 'project_records');
  const list = {
    action: 'call',
    operation: 'project_records',
    schema_handle: reading.schema_handle,
    arguments: '{"mode":"list"}',
  };
  expect(
    await callTool(client, 'repohub_write', { ...write, schema_handle: reading.schema_handle }),
  ).toMatchObject({ status: 'schema_changed', schema_handle, contract: {} });
  expect((await callTool(client, 'repohub_read', list)).result.items).toEqual([]);
  const { result } = await callTool(client, 'repohub_write', { ...write, schema_handle });
  expect(await textOf(client, 'repoplane_read', list)).toContain(result.record.id);
});

it("lets a host's session override the one in the arguments", async () => {
  const { schema_handle } = await describeIn('repohub_write', 'workplan_create');
  const create = (session) =>
    callTool(client, 'repohub_write', {
      action: 'call',
      operation: 'workplan_create',
      schema_handle,
      session: 'host',
      arguments: { objective: 'x', tasks: [{ title: 'y' }], session },
    });
  await create('first');
  await expect(create('second')).rejects.toMatchObject({ code: 'SESSION_PLAN_EXISTS' });
});

it('keeps to the scopes and to its drawers', async () => {
  const { token } = await (
    await hub.post('/admin/token.create', { name: 'reader', scopes: ['hub.read'], projects: [] })
  ).json();
  const reader = await hub.connect(token, undefined, TOOLBOX);
  expect((await reader.listTools()).tools.map((tool) => tool.name)).toEqual([
    'repohub_read',
    'repohub_state',
  ]);
  await describeIn('repoplane_read', 'runtime_access', {}, reader);
  for (const [asking, code] of [
    [() => describeIn('repohub_write', 'memo_write', {}, reader), 'permission_denied'],
    [() => describeIn('repohub_read', 'memo_write'), 'invalid_argument'],
    [() => describeIn('repohub_read', 'find', { arguments: { symbol: 'a' } }), 'invalid_argument'],
    [
      () => callTool(client, 'repohub_read', { action: 'call', operation: 'status' }),
      'invalid_argument',
    ],
    [() => describeIn('repohub_read', 'grep'), 'unsupported_operation'],
    [() => callTool(client, 'status', {}), 'unsupported_operation'],
  ]) {
    await expect(asking()).rejects.toMatchObject({ code });
  }
});

it("is the hub's by a flag, which a client's URL overrides", async () => {
  const own = await sandbox.start(['--tool-surface', 'toolbox.v1']);
  const countAt = async (query) =>
    (await (await own.connect(own.secret('admin-token'), undefined, query)).listTools()).tools
      .length;
  expect([await countAt(''), await countAt('?tool_surface=typed.v1')]).toEqual([
    5,
    definitions.length,
  ]);
  await expect(countAt('?tool_surface=big')).rejects.toThrow(/In the URL: tool_surface/);
});
