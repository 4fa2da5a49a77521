import { setTimeout as sleep } from 'node:timers/promises';
import type { HubProcess } from '../support/hub-process.ts';
import type { Mix } from './agent.ts';
import type { Crowd } from './crowd.ts';
import { beSlow } from './slow-clients.ts';

export const DAY_MIX: Mix = {
  search: 8,
  edit: 34,
  find: 6,
  rank: 6,
  switch: 1,
  writeMemo: 8,
  readMemo: 10,
  check: 7,
  advance: 9,
  readPlan: 6,
  briefing: 3,
  reconnect: 2,
};

/** Every agent works, with a pause of up to `pauseMs` after each action, while `goesOn` allows. */
export async function work(
  { agents }: Crowd,
  pauseMs: number,
  goesOn: (actionsDone: number) => boolean,
): Promise<void> {
  const working = agents.map(async (agent) => {
    for (let done = 0; goesOn(done); done++) {
      await agent.act(DAY_MIX);
      await sleep(agent.dice.below(pauseMs + 1));
    }
  });
  await Promise.all(working);
}

/** The slow clients use the largest repository, and hold on until `during` has ended. */
export async function besideSlowClients(
  { repositories, tally }: Crowd,
  hub: HubProcess,
  during: () => Promise<unknown>,
): Promise<void> {
  const largest = repositories.reduce((left, right) =>
    right.sourceFiles.length > left.sourceFiles.length ? right : left,
  );
  const ending = new AbortController();
  tally.isBesideSlowClients = true;
  const slow = beSlow(hub, largest.root, ending.signal);
  await during();
  ending.abort();
  await slow;
  tally.isBesideSlowClients = false;
}
