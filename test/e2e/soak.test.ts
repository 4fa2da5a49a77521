// @module-tag stress
// The short forms of `npm run soak`. They count actions, where the long ones count minutes.
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { besideSlowClients, DAY_MIX, work } from '../soak/busy-day.ts';
import { Crowd } from '../soak/crowd.ts';
import { killRepeatedly } from '../soak/kills.ts';
import { Team } from '../soak/team.ts';
import { Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
const sourceOf = (name) => fileURLToPath(new URL(`../../packages/${name}/src`, import.meta.url));

it('gives a crowd of agents no wrong answer, beside slow clients', async () => {
  const sources = ['core', 'workplan'].map(sourceOf);
  const crowd = await Crowd.gather({ sources, scratch: sandbox.folder(), clients: 16, seed: 1 });
  const hub = await crowd.startHub();
  try {
    await besideSlowClients(crowd, hub, () => work(crowd, 0, (done) => done < 30));
  } finally {
    await crowd.kill(hub);
  }
  await crowd.auditAfterRestart();

  expect(crowd.tally.problems).toEqual([]);
  expect([...crowd.tally.checked.keys()].sort()).toEqual([...Object.keys(DAY_MIX), 'audit'].sort());
});

it('loses no acknowledged write, and proves no task wrongly, through kills', async () => {
  const sources = [sourceOf('workplan')];
  const crowd = await Crowd.gather({ sources, scratch: sandbox.folder(), clients: 4, seed: 1 });
  await killRepeatedly(crowd, 4);

  expect(crowd.tally.problems).toEqual([]);
  expect(crowd.tally.unanswered).toBeGreaterThan(0);
  expect(crowd.acknowledgedWrites).toBeGreaterThanOrEqual(20);
});

it('lets a team finish a shared plan through kills, with no task held twice or lost', async () => {
  const sizes = { agents: 4, tasks: 24, hubKills: 2, deathsOneIn: 4 };
  const team = new Team({
    source: sourceOf('inspect'),
    scratch: sandbox.folder(),
    seed: 1,
    ...sizes,
  });
  await team.work();
  for (const name of ['hubKills', 'refusedAfterDeath', 'toldToMerge'])
    expect(team.counts[name], name).toBeGreaterThan(0);
});
