// @module-tag stress
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { rgPath } from '@vscode/ripgrep';
import { beforeAll, expect, it } from 'vitest';
import { isAlive, lineIn, waitAt } from '../support/processes.ts';
import { Records } from '../support/records.ts';
import { entry, Runs, shell } from '../support/runs.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const [gate, ripgrepGate, ripgrep] = [sandbox.newPath(), sandbox.newPath(), sandbox.newPath()];
const root = sandbox.repository({
  'a.txt': 'one\ntwo\n',
  ...entry('slow', shell(waitAt(gate)), { inputs: ['a.txt'] }),
});
let hub;
let client;

beforeAll(async () => {
  const waits = `case "$*" in *--multiline*) ${waitAt(ripgrepGate)};; esac`;
  writeFileSync(ripgrep, `#!/bin/sh\n${waits}\nexec '${rgPath}' "$@"\n`);
  chmodSync(ripgrep, 0o700);
  const profile = sandbox.profile(`search: {ripgrep_path: ${ripgrep}}`);
  hub = await sandbox.start(['--workspace', root, '--enable-runner', ...profile]);
  client = await hub.connect();
});

let nextId = 1000;

/** A call in the client's session, over a connection of its own that the test can cut. */
function callOverOwnSocket(name, input, { bytesSent } = {}) {
  const params = { name, arguments: input };
  const body = JSON.stringify({ jsonrpc: '2.0', id: nextId++, method: 'tools/call', params });
  const headers = {
    authorization: `Bearer ${hub.secret()}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'content-length': body.length,
    'mcp-session-id': client.transport.sessionId,
  };
  const call = request(hub.url, { method: 'POST', headers, agent: false }).on('error', () => {});
  call.write(body.slice(0, bytesSent));
  return call;
}

async function callsInProgress() {
  const headers = { authorization: `Bearer ${hub.secret('admin-token')}` };
  const metrics = await (await fetch(new URL('/metrics', hub.url), { headers })).text();
  return Number(/^repohub_requests_in_progress (\d+)/m.exec(metrics)[1]);
}

it('stops a search whose client has gone, long before its time limit', async () => {
  const input = { pattern: 'one\\ntwo', mode: 'regex', multiline: true, time_limit_ms: 30_000 };
  const call = callOverOwnSocket('workspace_search', input);
  const pid = Number(await lineIn(`${ripgrepGate}.reached`));
  call.destroy();
  await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
  expect(await callsInProgress()).toBe(0);
});

it('finishes a run whose client has gone, and keeps its proof', async () => {
  const runs = new Runs(client, root);
  const { plan } = await runs.prepare('slow');
  const call = callOverOwnSocket('run_execute', { plan_id: plan.id, wait_ms: 50_000 });
  await lineIn(`${gate}.reached`);
  call.destroy();
  await expect.poll(callsInProgress).toBe(0);

  writeFileSync(gate, '');
  expect((await runs.end(plan.id)).state).toBe('completed');
  expect((await runs.proof('slow')).standing).toBe('passed');
});

it('writes nothing of half a request, and all or nothing of a whole one', async () => {
  const memo = (content) => ({ mode: 'create', content, anchors: ['a.txt:1'] });
  const half = callOverOwnSocket('memo_write', memo('half'), { bytesSent: 100 });
  await expect.poll(callsInProgress).toBe(1);
  half.destroy();
  for (let number = 0; number < 20; number++) {
    const call = callOverOwnSocket('memo_write', memo(`whole ${number}`));
    await once(call.end(), 'finish');
    call.destroy();
  }

  await expect.poll(callsInProgress).toBe(0);
  const records = new Records(client, root);
  await records.save('whole at last', { anchors: ['a.txt:1'] });
  for (const { payload, anchors } of await records.all({ mode: 'list', kind: 'memo' })) {
    expect([payload.content.split(' ')[0], anchors.length]).toEqual(['whole', 1]);
  }
  expect(hub.stderr).not.toMatch(/"level":[56]0/);
});
