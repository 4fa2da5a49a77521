/** Measures ten times the usual size against the usual, and each refusal against a ping. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { type HubOptions, HubProcess } from '../support/hub-process.ts';
import {
  type LimitCases,
  LOWERED_PROFILE,
  rateCases,
  SITE_FILES,
  Site,
  sizeCases,
  statedLimit,
} from '../support/limits/index.ts';
import { type Files, writeFiles } from '../support/sandbox.ts';
import {
  describeMachine,
  inTurns,
  median,
  medianTime,
  printTable,
  residentMemory,
  timed,
} from './measure.ts';
import { type Desk, projectFiles, SUBJECTS, type Subject } from './scale-subjects.ts';

const GROWTH = 10;
const TURNS = 11;
const REFUSALS = 5;
/** Few enough for the hub whose rate limit is lowered. */
const PINGS = 21;

type Row = (string | number)[];

const parts = new Command('npm run bench:scale --')
  .argument('[part...]', 'files, memos, tasks, runs or refusals; all of them if none is given')
  .parse().args;
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'repohub-bench-')));
const hubs: HubProcess[] = [];

function folderOf(files: Files = {}): string {
  const folder = mkdtempSync(path.join(scratch, 'folder-'));
  writeFiles(folder, files);
  return folder;
}

function repositoryOf(files: Files): string {
  const cwd = folderOf(files);
  const settings = ['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', '-c', 'gc.auto=0'];
  for (const args of ['init', 'add --all', 'commit --quiet --message=all'])
    execFileSync('git', [...settings, ...args.split(' ')], { cwd, stdio: 'pipe' });
  return cwd;
}

async function start(args: string[], options: Partial<HubOptions> = {}): Promise<HubProcess> {
  const hub = await HubProcess.start({ stateDirectory: `${folderOf()}/state`, args, ...options });
  hubs.push(hub);
  return hub;
}

interface Filled extends Desk {
  hub: HubProcess;
  fillMs: number;
}

async function fill(subject: Subject, count: number): Promise<Filled> {
  const root = repositoryOf(projectFiles(subject.fileCount(count)));
  const hub = await start(['--workspace', root, '--enable-runner']);
  const client = await hub.connect(hub.secret('admin-token'));
  const desk = { client, root, outside: folderOf(), count };
  return { ...desk, hub, fillMs: await timed(() => subject.fill(desk)) };
}

async function timeRestart({ calls }: Subject, desk: Filled): Promise<number> {
  await desk.hub.stop();
  return timed(async () => {
    const hub = await start([], desk.hub.options);
    await calls[0]?.[2]({ ...desk, client: await hub.connect(hub.secret('admin-token')) });
  });
}

async function measureGrowth(subject: Subject): Promise<void> {
  const few = await fill(subject, subject.usual);
  const many = await fill(subject, subject.usual * GROWTH);
  const rows: Row[] = [[subject.name, few.count, many.count, 'Ratio', 'The job needs']];
  const add = (name: string, usual: number, large: number, need: string): number =>
    rows.push([name, usual, large, large / usual, need === 'same' ? 1 : `up to ${GROWTH}`]);

  add('Taking them all in, ms', few.fillMs, many.fillMs, 'each');
  for (const [name, need, call] of subject.calls) {
    const [usual = [], large = []] = await inTurns(
      TURNS,
      () => call(few),
      () => call(many),
    );
    add(`${name}, ms`, median(usual), median(large), need);
  }
  const [usual, large] = [residentMemory(few.hub.pid), residentMemory(many.hub.pid)];
  add('Memory, MB', usual.now, large.now, 'each');
  add('Memory at its peak, MB', usual.peak, large.peak, 'each');
  const restarts = [await timeRestart(subject, few), await timeRestart(subject, many)] as const;
  add('Start again and answer, ms', ...restarts, 'each');
  printTable(rows);
}

async function measureRefusals(cases: LimitCases, flags: string[]): Promise<void> {
  const site = await Site.open(repositoryOf(SITE_FILES), folderOf(), (args, options) =>
    start([...args, ...flags], options),
  );
  const times: [string, number][] = [];
  for (const [name, { prepare, loweredTo, slack = 0, isLarge }] of Object.entries(cases)) {
    const { value, code } = statedLimit(name);
    const attempt = await prepare(site, (loweredTo ?? value) + slack + 1);
    const time = await medianTime(isLarge ? 1 : REFUSALS, () => assert.rejects(attempt, { code }));
    await site.tidy();
    times.push([name, time]);
  }
  const ping = await medianTime(PINGS, () => site.client.ping());
  printTable([
    ['Refusal', 'ms', 'In pings'],
    ...times.map(([name, time]) => [name, time, time / ping]),
  ]);
  console.log(
    `The hub's memory at its peak: ${Math.round(residentMemory(site.hub.pid).peak)} MB\n`,
  );
}

async function stopHubs(): Promise<void> {
  await Promise.all(hubs.splice(0).map((hub) => hub.stop()));
}

const isChosen = (part: string): boolean => parts.length === 0 || parts.includes(part);

try {
  console.log(`${describeMachine()}\n`);
  for (const subject of SUBJECTS.filter(({ name }) => isChosen(name.toLowerCase()))) {
    await measureGrowth(subject);
    await stopHubs();
  }
  if (isChosen('refusals')) {
    await measureRefusals(sizeCases, []);
    await measureRefusals(rateCases, ['--profile', `${folderOf({ low: LOWERED_PROFILE })}/low`]);
  }
} finally {
  await stopHubs();
  rmSync(scratch, { recursive: true, force: true });
}
