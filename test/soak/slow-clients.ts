/** Clients that take their time in three ways, until they are told to stop. */
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HubProcess } from '../support/hub-process.ts';

const TRICKLE_MS = 200;
/** No index can narrow it, so each search reads the whole project. */
const COSTLY_SEARCH = { pattern: '[A-Z]{12}\\w+[0-9]{4}', mode: 'regex', time_limit_ms: 30_000 };
const LARGE_REPLY = { pattern: 'return', item_limit: 500, byte_limit: 1e6, context_lines: 10 };

function openCall(hub: HubProcess, signal: AbortSignal): ReturnType<typeof request> {
  const headers = { authorization: `Bearer ${hub.secret()}`, 'content-type': 'application/json' };
  const url = new URL('/tools/workspace_search', hub.url);
  // The hub may give up on it, and at the end it is cut off.
  return request(url, { method: 'POST', headers, signal, agent: false }).on('error', () => {});
}

async function trickleRequest(hub: HubProcess, signal: AbortSignal): Promise<void> {
  const call = openCall(hub, signal);
  while (!signal.aborted) {
    call.write(' ');
    await sleep(TRICKLE_MS);
  }
}

function leaveReplyUnread(hub: HubProcess, project: string, signal: AbortSignal): void {
  openCall(hub, signal)
    .on('response', (response) => response.pause().on('error', () => {}))
    .end(JSON.stringify({ project, ...LARGE_REPLY }));
}

async function searchWithoutPause(
  hub: HubProcess,
  project: string,
  signal: AbortSignal,
): Promise<void> {
  const client = await hub.connect();
  const call = { name: 'workspace_search', arguments: { project, ...COSTLY_SEARCH } };
  while (!signal.aborted) {
    const start = performance.now();
    await client.callTool(call);
    // On a small project it would be a fast client.
    await sleep(Math.max(0, start + TRICKLE_MS - performance.now()));
  }
  await client.close();
}

export async function beSlow(hub: HubProcess, project: string, signal: AbortSignal): Promise<void> {
  leaveReplyUnread(hub, project, signal);
  await Promise.all([trickleRequest(hub, signal), searchWithoutPause(hub, project, signal)]);
}
