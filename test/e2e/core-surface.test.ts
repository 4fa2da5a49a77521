import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { beforeAll, expect, it } from 'vitest';
import { type JsonSchema, jsonSchemaOf } from '../../packages/core/src/schemas/index.ts';
import { toolDefinitions } from '../../scripts/tool-definitions.ts';
import { callTool, type HubProcess, textOf } from '../support/hub-process.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const CORE = '?tool_surface=core.v1';
const definitions = await toolDefinitions();
const schemas = new Map(definitions.map(({ name, input }) => [name, jsonSchemaOf(input)]));
let hub: HubProcess;
let client: Client;
let other: string;

beforeAll(async () => {
  hub = await sandbox.start(['--workspace', sandbox.folder({ 'a.ts': 'Needle\nneedle\n' })]);
  client = await hub.connect(hub.secret('admin-token'), undefined, CORE);
});

it('stays within 9,000 bytes of tools and 1,500 characters of instructions', async () => {
  const listed = await client.listTools();
  const bytes = Buffer.byteLength(JSON.stringify(listed));
  expect(bytes).toBeLessThanOrEqual(9000);
  expect(client.getInstructions()?.length).toBeLessThan(1500);
  for (const { name } of listed.tools) expect(client.getInstructions()).toContain(`- ${name}: `);
});

it('lists arguments of typed.v1, each with its meaning, default and cap', async () => {
  const daily = (await client.listTools()).tools.filter(({ name }) => name !== 'call_tool');
  expect(daily.map(({ name }) => name)).toContain('find_impact');
  for (const { name, inputSchema } of daily) {
    const typed = schemas.get(name) as JsonSchema;
    const fields = (inputSchema as JsonSchema).properties ?? {};
    expect(Object.keys(fields)).toEqual(expect.arrayContaining(typed.required ?? []));
    for (const [argument, { type, enum: choices, description }] of Object.entries(fields)) {
      const whole = typed.properties?.[argument] as JsonSchema;
      const where = `${name}.${argument}`;
      expect([type, choices], where).toEqual([whole.type, whole.enum]);
      expect(description, where).toMatch(/^\w/);
      const cap = whole.maxItems ?? whole.maximum ?? Number.MAX_SAFE_INTEGER;
      if (cap < Number.MAX_SAFE_INTEGER) expect(description, where).toContain(`; max ${cap}`);
      if (whole.default !== undefined)
        expect(description, where).toContain(`; default ${whole.default}`);
      if (type === 'boolean' || (type === 'integer' && cap < Number.MAX_SAFE_INTEGER))
        expect(description, where).toMatch(/; default |, else /);
    }
  }
});

it('names every other tool in call_tool, whose help describes all arguments of each', async () => {
  const { tools } = await client.listTools();
  const others = tools.pop()?.description?.match(/\w+(?=[,.])/g) ?? [];
  expect([...tools.map(({ name }) => name), ...others].sort()).toEqual([...schemas.keys()].sort());
  for (const [tool, { properties = {} }] of schemas) {
    const help = await textOf(client, 'call_tool', { tool, help: true });
    for (const [argument, { description }] of Object.entries(properties)) {
      expect(description, `${tool}.${argument}`).toBeTruthy();
      expect(help).toContain(`\n${argument} (`);
    }
  }
  expect(await textOf(client, 'call_tool', { tool: 'data_query', help: 'true' })).toMatch(
    /^filters \(list of \{field: string, op: eq\|.*^item_limit \(integer; default 50; max 500\)/ms,
  );
});

it('takes arguments and tools that it does not list', async () => {
  const search = { pattern: 'needle', max_matches: 1 };
  expect((await callTool(client, 'workspace_search', search)).status).toBe('partial');
  const read = { path: 'a.ts', line_start: 2 };
  const direct = await textOf(client, 'data_query', read);
  expect(direct).toContain('needle');
  for (const input of [{ arguments: read }, { arguments: JSON.stringify(read) }, read])
    expect(await textOf(client, 'call_tool', { tool: 'data_query', ...input })).toBe(direct);
});

it("lets the host's folder beat one that the model wrote inside call_tool", async () => {
  other = await hub.add(sandbox.folder({ 'a.ts': 'haystack\n' }));
  const input = { tool: 'data_query', arguments: { path: 'a.ts', cwd: '/nowhere' }, cwd: other };
  expect(await textOf(client, 'call_tool', input)).toContain('haystack');
});

it("passes by no host's rule for a listed tool that writes, and by no scope", async () => {
  const run = { tool: 'run_execute', arguments: { capability_id: 'test' } };
  expect(await textOf(client, 'call_tool', run)).toContain('is listed, so call it directly');
  expect(await textOf(client, 'call_tool', { tool: 'staus' })).toContain('nearest is \\"status');

  const { stdout } = await hub.run(['token', 'create', 'reader', '--scope', 'hub.read']);
  const reader = await hub.connect(stdout.trim(), undefined, CORE);
  expect(JSON.stringify(await reader.listTools())).not.toMatch(/memo_write|checkpoint_write/);
  const read = { tool: 'data_query', path: 'a.ts', project: other };
  expect(await textOf(reader, 'call_tool', read)).toContain('haystack');
  for (const help of [true, false]) {
    const input = { tool: 'checkpoint_write', help, project: other };
    expect(await textOf(reader, 'call_tool', input)).toContain('permission_denied');
  }
});

it('has no alias that hides an argument, or stands for none', () => {
  for (const { aliases = {}, input } of definitions) {
    for (const [name, alias] of Object.entries(aliases)) {
      expect(input.shape).not.toHaveProperty([name]);
      if (typeof alias === 'string') expect(input.shape).toHaveProperty([alias]);
    }
  }
});
