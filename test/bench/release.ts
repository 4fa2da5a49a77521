/** `npm run bench:release`: this build beside another. docs/benchmarks.md has the method. */
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Command } from 'commander';
import { work } from '../soak/busy-day.ts';
import { Crowd } from '../soak/crowd.ts';
import type { CallTime } from '../soak/tally.ts';
import {
  callTool,
  HubProcess,
  PROGRAM,
  runCommand,
  waitUntilIndexed,
} from '../support/hub-process.ts';
import {
  type BenchQuery,
  describeMachine,
  inTurns,
  median,
  percentile,
  printTable,
  residentMemory,
} from './measure.ts';

const STARTS = 30;
const SEARCHES = 21;
const SOAK_CLIENTS = 16;
const SOAK_PAUSE_MS = 1000;
/** Each build goes first as often as last, so that a drift of the machine favours neither. */
const SOAK_ORDER = [0, 1, 1, 0, 1, 0, 0, 1];

/** What was measured, and its value for the other build and for this one. */
type Row = [name: string, ...values: number[]];

const program = new Command('npm run bench:release --')
  .argument('<other>', "the other build's dist/repohub.js")
  .argument('<corpus>', 'the source of Linux, which is searched')
  .argument('<repositories...>', 'folders of source code for the soak, which are copied')
  .option('--seconds <number>', 'the length of each round of the soak', Number, 30)
  .parse();
process.chdir(process.env.INIT_CWD ?? '.');
const [other = '', corpus = '', ...sources] = program.args.map((given) => path.resolve(given));
const commands = [other, PROGRAM].map((file) => [process.execPath, file]);
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'repohub-bench-')));
const problems: string[] = [];

async function timeCommand(name: string, argumentsOf: (build: number) => string[]): Promise<Row> {
  const starts = commands.map((command, build) => async () => {
    const { status, stderr } = await runCommand([...command, ...argumentsOf(build)]);
    if (status !== 0) throw new Error(stderr);
  });
  return [name, ...(await inTurns(STARTS, ...starts)).map(median)];
}

async function measureSearch(): Promise<Row[]> {
  const profile = path.join(scratch, 'profile.yaml');
  writeFileSync(profile, 'search: {eager_files: 0}');
  const args = ['--workspace', corpus, '--profile', profile];
  const hubs: HubProcess[] = [];
  const clients: Client[] = [];
  try {
    for (const [build, command] of commands.entries()) {
      const stateDirectory = path.join(scratch, `state-${build}`);
      const hub = await HubProcess.start({ stateDirectory, args, command });
      hubs.push(hub);
      clients.push(await hub.connect());
      await waitUntilIndexed(clients[build] as Client);
    }

    const listed = readFileSync(new URL('./linux-queries.json', import.meta.url), 'utf8');
    const rows: Row[] = [];
    for (const { kind, indexable, ...query } of JSON.parse(listed) as BenchQuery[]) {
      if (indexable === false) continue;
      const searches = clients.map((client) => () => callTool(client, 'workspace_search', query));
      rows.push([`Search: ${kind}, ms`, ...(await inTurns(SEARCHES, ...searches)).map(median)]);
    }
    const listing = await timeCommand('`repohub project list`, ms', (build) => [
      ...['project', 'list', '--state-dir'],
      path.join(scratch, `state-${build}`),
    ]);
    return [
      ...rows,
      ['Memory after searching, MB', ...hubs.map(({ pid }) => residentMemory(pid).now)],
      listing,
    ];
  } finally {
    await Promise.all(hubs.map((hub) => hub.stop()));
  }
}

async function measureSoak(seconds: number): Promise<Row[]> {
  const calls = commands.map((): CallTime[] => []);
  const memories = commands.map((): number[] => []);
  for (const [round, build] of SOAK_ORDER.entries()) {
    const folder = path.join(scratch, `round-${round}`);
    mkdirSync(folder);
    const seed = 1 + Math.floor(round / 2);
    const command = commands[build];
    const crowd = await Crowd.gather({
      sources,
      scratch: folder,
      clients: SOAK_CLIENTS,
      seed,
      command,
    });
    const hub = await crowd.startHub();
    try {
      await crowd.waitUntilIndexed(hub);
      const end = Date.now() + seconds * 1000;
      await work(crowd, SOAK_PAUSE_MS, () => Date.now() < end);
      memories[build]?.push(residentMemory(hub.pid).now);
    } finally {
      await crowd.kill(hub);
    }
    calls[build]?.push(...crowd.tally.calls);
    problems.push(...crowd.tally.problems);
  }

  const tools = [...new Set(calls.flat().map(({ tool }) => tool))].sort();
  const timesOf = (own: CallTime[], name: string): number[] =>
    own.filter(({ tool }) => name === 'all' || tool === name).map((call) => call.milliseconds);
  return [
    ...[...tools, 'all'].map(
      (name): Row => [
        `Soak: p95 of ${name}, ms`,
        ...calls.map((own) => percentile(timesOf(own, name), 0.95)),
      ],
    ),
    ['Soak: median of all, ms', ...calls.map((own) => median(timesOf(own, 'all')))],
    ['Soak: calls', ...calls.map((own) => own.length)],
    ['Soak: memory, MB', ...memories.map(median)],
  ];
}

try {
  console.log(`${describeMachine()}\n`);
  const rows = [
    await timeCommand('`repohub --version`, ms', () => ['--version']),
    ...(await measureSearch()),
    ...(await measureSoak(program.opts().seconds)),
  ];
  printTable([
    ['Measure', 'The other', 'This', 'Ratio'],
    ...rows.map(([name, before = 0, now = 0]) => [name, before, now, now / before]),
  ]);
  console.log([`Problems: ${problems.length}`, ...problems.slice(0, 20)].join('\n'));
  if (problems.length > 0) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
