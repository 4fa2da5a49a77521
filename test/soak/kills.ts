import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectSqlite } from '../../packages/core/src/database/index.ts';
import { PROGRAM } from '../support/hub-process.ts';
import type { Mix } from './agent.ts';
import type { Crowd } from './crowd.ts';

const WRITING_MIX: Mix = { writeMemo: 4, check: 3, advance: 4, rewrite: 2, edit: 1 };
const MIN_WRITES_BEFORE_KILL = 20;
const MAX_WRITES_BEFORE_KILL = 60;
const MAX_KILL_DELAY_MS = 30;
const MAX_START_MS = 1200;

/** Kills the hub at random points, most of them amid writes, and audits it after each. */
export async function killRepeatedly(crowd: Crowd, kills: number): Promise<void> {
  for (let kill = 0; kill < kills; kill++) {
    if (crowd.dice.oneIn(6)) await killWhileStarting(crowd);
    else await killWhileWriting(crowd);
  }
  await crowd.auditAfterRestart();

  const database = connectSqlite(path.join(crowd.stateDirectory, 'hub.db'), { readonly: true });
  const verdict = database.pragma('integrity_check', { simple: true });
  database.close();
  if (verdict !== 'ok') crowd.tally.problems.push(`integrity: ${verdict}`);
}

/** This is when a hub recovers from the kill before. */
async function killWhileStarting({ stateDirectory, hubArguments, dice }: Crowd): Promise<void> {
  const flags = ['--state-dir', stateDirectory, '--port', '0', '--embeddings', 'off'];
  const hub = spawn(process.execPath, [PROGRAM, 'serve', ...flags, ...hubArguments], {
    stdio: 'ignore',
  });
  const closed = once(hub, 'close');
  await sleep(dice.below(MAX_START_MS));
  hub.kill('SIGKILL');
  await closed;
}

async function killWhileWriting(crowd: Crowd): Promise<void> {
  const { agents, tally, dice } = crowd;
  const hub = await crowd.startHub();
  await crowd.audit('recent');
  const target =
    crowd.acknowledgedWrites + Math.max(MIN_WRITES_BEFORE_KILL, dice.below(MAX_WRITES_BEFORE_KILL));
  const writing = agents.map(async (agent) => {
    while (!tally.isHubKilled) await agent.act(WRITING_MIX);
  });
  while (crowd.acknowledgedWrites < target && tally.problems.length === 0) await sleep(2);
  await sleep(dice.below(MAX_KILL_DELAY_MS));
  await crowd.kill(hub);
  await Promise.all(writing);
}
