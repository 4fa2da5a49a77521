/** `npm run soak`: the long forms of the soak. docs/benchmarks.md has the method. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { describeMachine } from '../bench/measure.ts';
import { besideSlowClients, DAY_MIX, work } from './busy-day.ts';
import { Crowd, type CrowdOptions } from './crowd.ts';
import { measureIdleHub } from './idle.ts';
import { killRepeatedly } from './kills.ts';
import {
  printOutcomes,
  reportTimes,
  reportVitals,
  type Sample,
  uncheckedActions,
} from './report.ts';
import { Team } from './team.ts';
import { vitalsOf } from './vitals.ts';

/** The slow clients come in the last of every three, so that each third of the run has as many. */
const PERIODS = 27;
const SAMPLES_IN_A_PERIOD = 3;

type Setup = Omit<CrowdOptions, 'clients'> & { hubArguments: string[] };
type Options = Record<'clients' | 'minutes' | 'pause' | 'kills' | 'projects' | 'tasks', number>;

async function soakDay(setup: Setup, { clients, minutes, pause }: Options): Promise<string[]> {
  const crowd = await Crowd.gather({ ...setup, clients });
  const hub = await crowd.startHub();
  const samples: Sample[] = [];
  const watchPeriod = async (): Promise<void> => {
    for (let sample = 0; sample < SAMPLES_IN_A_PERIOD; sample++) {
      await sleep((minutes * 60_000) / PERIODS / SAMPLES_IN_A_PERIOD);
      samples.push({ ...vitalsOf(hub), acknowledgedWrites: crowd.acknowledgedWrites });
    }
  };
  try {
    await crowd.waitUntilIndexed(hub);
    let isOver = false;
    const working = work(crowd, pause, () => !isOver);
    for (let period = 1; period <= PERIODS; period++) {
      await (period % 3 === 0 ? besideSlowClients(crowd, hub, watchPeriod) : watchPeriod());
    }
    isOver = true;
    await working;
  } finally {
    await crowd.kill(hub);
  }
  const heldUp = reportTimes(crowd.tally.calls);
  await crowd.auditAfterRestart();
  printOutcomes(crowd.tally);
  console.log(`${crowd.acknowledgedWrites} writes were acknowledged.\n`);
  return [
    ...crowd.tally.problems,
    ...uncheckedActions(crowd.tally, DAY_MIX),
    ...heldUp,
    ...reportVitals(samples),
  ];
}

async function soakKills(setup: Setup, { clients, kills }: Options): Promise<string[]> {
  const crowd = await Crowd.gather({ ...setup, clients });
  await killRepeatedly(crowd, kills);
  printOutcomes(crowd.tally);
  const { acknowledgedWrites, tally } = crowd;
  console.log(`${acknowledgedWrites} writes were acknowledged, and ${tally.unanswered} calls cut.`);
  return tally.problems;
}

async function soakTeam(
  { sources, scratch, seed }: Setup,
  { clients, tasks, kills }: Options,
): Promise<string[]> {
  const source = sources[0] as string;
  const team = new Team({
    source,
    scratch,
    seed,
    agents: clients,
    tasks,
    hubKills: kills,
    deathsOneIn: 10,
  });
  const startedAt = Date.now();
  const problems = await team.work().then(
    () => [],
    (error: Error) => [error.stack ?? error.message],
  );
  console.log({ ...team.counts, seconds: Math.round((Date.now() - startedAt) / 1000) });
  return problems;
}

function soakIdle(setup: Setup, { projects }: Options): Promise<string[]> {
  return measureIdleHub({ ...setup, projects });
}

const program = new Command('npm run soak --');

function subcommand(name: string, summary: string, run: typeof soakDay): Command {
  return program
    .command(name, { isDefault: run === soakDay })
    .description(summary)
    .argument('<repositories...>', 'folders of source code, which are copied')
    .option('--seed <number>', 'decides every choice', Number, 1)
    .option('--embeddings <folder>', 'a model for the hub', 'off')
    .action(async (sources: string[], options) => {
      const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'repohub-soak-')));
      const hubArguments = ['--embeddings', options.embeddings];
      console.log(`${describeMachine()}, seed ${options.seed}\n`);
      try {
        const problems = await run({ sources, scratch, seed: options.seed, hubArguments }, options);
        console.log([`Problems: ${problems.length}`, ...problems].join('\n'));
        if (problems.length > 0) process.exitCode = 1;
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    });
}

subcommand('day', 'many agents at work', soakDay)
  .option('--clients <number>', 'agents', Number, 32)
  .option('--minutes <number>', 'how long they work', Number, 15)
  .option('--pause <ms>', 'the longest pause between two actions of one agent', Number, 1000);
subcommand('kills', 'a hub that is killed again and again', soakKills)
  .option('--clients <number>', 'agents', Number, 6)
  .option('--kills <number>', 'how often', Number, 200);
subcommand('team', 'agents in worktrees that finish one shared plan, through kills', soakTeam)
  .option('--clients <number>', 'agents', Number, 16)
  .option('--tasks <number>', 'how many', Number, 200)
  .option('--kills <number>', 'how often the hub is killed', Number, 10);
subcommand('idle', 'many small projects and no calls', soakIdle).option(
  '--projects <number>',
  'how many',
  Number,
  50,
);

process.chdir(process.env.INIT_CWD ?? '.');
await program.parseAsync();
