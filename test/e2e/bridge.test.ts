import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { claimStateDirectory } from '../../apps/daemon/src/state/claim-state.ts';
import { readTextIfPresent } from '../../packages/core/src/hub/index.ts';
import { callTool, PROGRAM, runCommand } from '../support/hub-process.ts';
import { promptingClient } from '../support/prompts.ts';
import { entry } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const FILES = {
  ...entry('hello', ['echo', 'hello']),
  ...entry('slow', ['sleep', '30']),
  'src/a.ts': 'needle',
};

/** `started` has the process ids of the hubs that the bridge starts, which end with the test. */
async function bridge(
  stateDirectory,
  cwd,
  flags = [],
  client = new Client({ name: 'test', version: '0' }),
  Transport = StdioClientTransport,
  port = '0',
) {
  const env = { ...sandbox.env, REPOHUB_PORT: port };
  const args = [PROGRAM, 'mcp', '--state-dir', stateDirectory, ...flags];
  const transport = new Transport({ command: process.execPath, args, cwd, env, stderr: 'pipe' });
  const started = [];
  transport.stderr.on('data', (text) => {
    for (const [, pid] of String(text).matchAll(/as process (\d+)/g)) started.push(Number(pid));
  });
  onTestFinished(async () => {
    await client.close();
    for (const pid of started) await runCommand(['kill', '-KILL', String(pid)]);
  });
  await client.connect(transport);
  return { client, started };
}

const pathsOf = async (client) =>
  (await callTool(client, 'workspace_search', { pattern: 'needle' })).items.map(
    (item) => item.path,
  );
async function run(client, capability_id) {
  const { plan } = await callTool(client, 'run_prepare', { capability_id });
  return callTool(client, 'run_execute', { plan_id: plan.id });
}

it('starts one hub for bridges that start together, and serves each its own repository', async () => {
  const state = sandbox.newPath('state');
  const [first, second] = await Promise.all([
    bridge(state, `${sandbox.repository(FILES)}/src`),
    bridge(state, sandbox.root, ['--workspace', sandbox.folder({ 'b.ts': 'needle' })]),
  ]);
  expect([await pathsOf(first.client), await pathsOf(second.client)]).toEqual([
    ['src/a.ts'],
    ['b.ts'],
  ]);
  await first.client.close();
  expect((await callTool(second.client, 'status', { kind: 'projects' })).repos).toHaveLength(2);
});

it('starts its hub on a free port if the usual one is taken', async () => {
  const { port } = new URL((await sandbox.start()).url);
  const [state, root] = [sandbox.newPath('state'), sandbox.repository(FILES)];
  const { client, started } = await bridge(state, root, [], undefined, undefined, port);
  expect([await pathsOf(client), started.length]).toEqual([['src/a.ts'], 1]);
});

it('starts its hub once a hub that is stopping has let go of the state directory', async () => {
  const state = sandbox.folder();
  const lock = claimStateDirectory(state);
  const connecting = bridge(state, sandbox.repository(FILES));
  await expect.poll(() => readTextIfPresent(`${state}/hub.log`)).toContain('Waiting for');
  lock.release();
  expect(await pathsOf((await connecting).client)).toEqual(['src/a.ts']);
});

it('survives the loss of its hub, with its plan and flags, and says what became of a call', {
  tags: 'stress',
}, async () => {
  const { client, started } = await bridge(sandbox.newPath('state'), sandbox.repository(FILES), [
    '--enable-runner',
  ]);
  const { planID } = await callTool(client, 'workplan_create', {
    objective: 'x',
    tasks: [{ title: 'y' }],
  });
  const { plan } = await callTool(client, 'run_prepare', { capability_id: 'slow' });
  const cutOff = callTool(client, 'run_execute', { plan_id: plan.id }).catch((error) => error);
  await expect
    .poll(async () => (await callTool(client, 'run_inspect', { run_id: plan.id })).run.state)
    .toBe('running');
  process.kill(started[0], 'SIGKILL');
  expect(await cutOff).toMatchObject({ code: 'backend_unavailable', mutation_state: 'unknown' });

  expect((await callTool(client, 'workplan_read', {})).planID).toBe(planID);
  expect((await run(client, 'hello')).state).toBe('completed');
});

it('passes a cancellation on, and goes on serving', async () => {
  const hub = await sandbox.start();
  const { client } = await bridge(hub.options.stateDirectory, sandbox.repository(FILES), [
    '--enable-runner',
  ]);
  const { plan } = await callTool(client, 'run_prepare', { capability_id: 'slow' });
  const abort = new AbortController();
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const call = { name: 'run_execute', arguments: { plan_id: plan.id } };
  const waiting = client
    .callTool(call, undefined, { signal: abort.signal })
    .catch(() => 'cancelled');
  await expect
    .poll(async () => (await callTool(client, 'run_inspect', { run_id: plan.id })).run.state)
    .toBe('running');
  abort.abort();
  await callTool(client, 'run_inspect', { run_id: plan.id, action: 'cancel' });
  expect([await waiting, await pathsOf(client), errors]).toEqual(['cancelled', ['src/a.ts'], []]);
});

it('follows a hub that someone else restarts, and passes prompts through', {
  tags: 'stress',
}, async () => {
  const root = sandbox.repository(FILES);
  const hub = await sandbox.start();
  const prompts = [];
  const person = promptingClient(({ message }) => {
    prompts.push(message);
    return { action: 'accept', content: { allow: 'once' } };
  });
  const { client, started } = await bridge(hub.options.stateDirectory, root, [], person);
  expect((await run(client, 'hello')).state).toBe('completed');
  await hub.stop();
  await sandbox.restart(hub);
  expect((await run(client, 'hello')).state).toBe('completed');
  expect([prompts.length, started]).toEqual([2, []]);
});

it("takes RepoPlane's flags", async () => {
  const root = sandbox.repository(FILES);
  mkdirSync(`${root}/ops`);
  const hub = await sandbox.start();
  const flags =
    '--catalog-root ops --candidate-root ops --rule-file CLAUDE.md --symbol-index tags --transport stdio --enable-intention-writes --enable-report-import --result-content=deduplicated';
  const { client } = await bridge(hub.options.stateDirectory, root, [
    ...flags.split(' '),
    '--workspace-origin',
    '/old',
  ]);
  expect(
    await client.callTool({ name: 'runtime_config', arguments: { action: 'status' } }),
  ).toMatchObject({
    content: [],
    structuredContent: {
      configuration: {
        workspace: [root],
        catalog_root: ['ops'],
        rule_file: ['AGENTS.md', 'CLAUDE.md'],
        symbol_index: ['tags'],
      },
    },
  });
  const toolbox = await bridge(hub.options.stateDirectory, root, ['--tool-surface', 'toolbox.v1']);
  expect((await toolbox.client.listTools()).tools).toHaveLength(5);
  const core = await bridge(hub.options.stateDirectory, root, ['--tool-surface', 'core.v1']);
  expect(await callTool(core.client, 'call_tool', { tool: 'status' })).toHaveProperty('layers');
  expect((await hub.run(['mcp', '--catalog-root', '../out'])).stderr).toMatch(
    /leads out of the project/,
  );
  expect((await hub.run(['mcp', '--transport', 'http'])).stderr).toMatch(/run repohub serve/);
});

it('does not serve a home folder unasked, nor answer from another project there', async () => {
  const hub = await sandbox.start(['--workspace', sandbox.folder(FILES)]);
  const { client } = await bridge(hub.options.stateDirectory, sandbox.home);
  await expect(pathsOf(client)).rejects.toMatchObject({ code: 'project_not_registered' });
});

it('answers every line, also a bad or a huge one, before it ends', async () => {
  const hub = await sandbox.start();
  const clientInfo = { name: 'test', version: '0' };
  const requests = [
    {
      method: 'initialize',
      params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo },
    },
    { method: 'tools/call', params: 5 },
    { method: 'tools/call', params: { name: 'status', arguments: { project: 'x'.repeat(17e6) } } },
    { method: 'ping' },
  ];
  const input = [
    ...requests.map((request, id) => JSON.stringify({ jsonrpc: '2.0', id, ...request })),
    '{',
  ].join('\n');
  const args = [PROGRAM, 'mcp', '--state-dir', hub.options.stateDirectory];
  const { stdout } = spawnSync(process.execPath, args, {
    input,
    cwd: sandbox.folder(),
    env: sandbox.env,
    encoding: 'utf8',
  });
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(Object.fromEntries(answers.map(({ id, error }) => [id, error?.code ?? 'ok']))).toEqual({
    0: 'ok',
    1: -32_600,
    2: -32_600,
    3: 'ok',
    null: -32_700,
  });
});

it('carries the stateless revision too', async () => {
  const hub = await sandbox.start();
  const modern = new ModernClient(
    { name: 'test', version: '0' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  const { client } = await bridge(
    hub.options.stateDirectory,
    sandbox.folder(FILES),
    [],
    modern,
    ModernTransport,
  );
  expect(await pathsOf(client)).toEqual(['src/a.ts']);
});
