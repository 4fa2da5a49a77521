/** Starts a hub in the background, for the commands that need one and find none. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, preview } from '@repohub/core';
import { spawnHub, stateFiles } from '@repohub/core/hub';
import type { HubClient } from './hub-client.ts';
import { remark } from './output.ts';

const START_TIME_MS = 20_000;
const POLL_INTERVAL_MS = 50;

/** `flags` are those of `serve`. The hub outlives this process. */
export async function startInBackground(client: HubClient, flags: string[] = []): Promise<void> {
  const { directory } = client;
  const log = path.join(directory, stateFiles.log);
  const serve = [process.execPath, process.argv[1] as string, 'serve', '--state-dir', directory];
  const hub = await spawnHub([...serve, '--on-demand', ...flags], directory);
  remark(`repohub: starting a hub as process ${hub.pid}; its log is ${log}`);
  const hasEnded = (): boolean => hub.exitCode !== null || hub.signalCode !== null;
  if (await answersWithin(client, START_TIME_MS, hasEnded)) return;
  const lastLine = readFileSync(log, 'utf8').trimEnd().split('\n').at(-1) ?? '';
  throw new HubError(
    'backend_unavailable',
    `The hub did not start: ${preview(lastLine, 400)} See ${log}.`,
  );
}

export async function answersWithin(
  client: HubClient,
  timeMs: number,
  isOver = (): boolean => false,
): Promise<boolean> {
  for (const end = Date.now() + timeMs; ; await sleep(POLL_INTERVAL_MS)) {
    // This is read first, because a hub also ends when it finds that another one answers.
    const isLastTry = Date.now() >= end || isOver();
    if (await client.isRunning()) return true;
    if (isLastTry) return false;
  }
}
