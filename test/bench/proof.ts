/** Replays real commits as tasks, and counts the doubts that honest work gets. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Command } from 'commander';
import type { TaskView } from '../../packages/workplan/src/index.ts';
import { HubProcess } from '../support/hub-process.ts';
import { Plans } from '../support/plans.ts';
import { type Reach, reachOf } from './commit-reach.ts';
import { describeMachine, printTable } from './measure.ts';

interface Replay {
  reach: Reach;
  /** Undefined if the task could not be completed, as when the commit's own tests fail here. */
  codes: string[] | undefined;
}

const command = new Command('npm run bench:proof --')
  .argument('<repositories...>', 'clean clones with their dependencies installed, and no catalog')
  .option('--commits <count>', 'how many of the last commits of each to replay', '60')
  .option('--doubts <file>', 'write each doubt and each refusal there, with its commit')
  .parse();
const options = command.opts<{ commits: string; doubts?: string }>();
const fromCaller = (given: string): string => path.resolve(process.env.INIT_CWD ?? '.', given);
const doubtsFile = options.doubts && fromCaller(options.doubts);
let installed: unknown;

function git(root: string, ...words: string[]): string {
  const output = execFileSync('git', words, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 30 });
  return output.trimEnd();
}

async function runOrThrow(root: string, ...words: string[]): Promise<void> {
  const { status, stderr } = await hub.run(words, root);
  assert.equal(status, 0, stderr);
}

/** It moves the clone from commit to commit, and puts it back at the end. */
async function replayAll(root: string): Promise<Replay[]> {
  assert.equal(git(root, 'status', '--porcelain'), '', `${root} has uncommitted changes.`);
  assert(!existsSync(`${root}/catalog`), `${root} has a catalog already.`);
  const start = git(root, 'branch', '--show-current') || git(root, 'rev-parse', 'HEAD');
  const filters = ['--no-merges', '--min-parents=1', `--max-count=${options.commits}`];
  const commits = git(root, 'rev-list', '--reverse', ...filters, 'HEAD').split('\n');
  const replays: Replay[] = [];
  try {
    await hub.add(root);
    await runOrThrow(root, 'catalog', 'init');
    await runOrThrow(root, 'approve', 'test', '--always');
    for (const commit of commits) replays.push(await replay(root, commit));
  } finally {
    git(root, 'checkout', '--quiet', '--force', start);
    rmSync(`${root}/catalog`, { recursive: true, force: true });
  }
  return replays;
}

async function replay(root: string, commit: string): Promise<Replay> {
  git(root, 'checkout', '--quiet', '--force', '--detach', `${commit}^`);
  const plans = new Plans(client, root, { session: commit });
  await plans.create([{ title: 'Make the change', checks: ['test'] }]);
  // Checking the commit out would look like a pull, which is no part of a plan's change.
  git(root, 'read-tree', '-u', '--reset', commit);
  installPackages(root);
  const reach = reachOf((...words) => git(root, ...words), commit);
  const heading = `${path.basename(root)} ${git(root, 'log', '-1', '--format=%h %s', commit)}`;
  try {
    const { doubts = [] } = await complete(plans);
    if (doubts.length > 0) record(`${heading} [${reach}]`, JSON.stringify(doubts, null, 1));
    return { reach, codes: doubts.map(({ code }) => code) };
  } catch (error) {
    record(`${heading} [not completed]`, String(error).slice(0, 600));
    return { reach, codes: undefined };
  }
}

/** A commit's tests may need the very packages that it names. */
function installPackages(root: string): void {
  const manifest = `${root}/package.json`;
  const wanted = existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).dependencies;
  if (!wanted || isDeepStrictEqual(wanted, installed)) return;
  execFileSync('npm', ['install', '--no-package-lock', '--no-audit'], { cwd: root });
  installed = wanted;
}

/** A person approves a changed script again, and a long run is waited for. */
async function complete(plans: Plans, triesLeft = 5): Promise<TaskView> {
  try {
    await plans.complete('T-001', { run: true });
    return await plans.task('T-001');
  } catch (error) {
    const needsApproval = /approv/i.test(String(error));
    if (triesLeft === 0 || !(needsApproval || /still (?:going|running)/.test(String(error))))
      throw error;
    if (needsApproval) await runOrThrow(plans.root, 'approve', 'test', '--always');
    return complete(plans, triesLeft - 1);
  }
}

function record(heading: string, text: string): void {
  if (doubtsFile) appendFileSync(doubtsFile, `## ${heading}\n${text}\n\n`);
}

function rowOf(name: string, replays: Replay[]): (string | number)[] {
  const completed = replays.filter(({ codes }) => codes !== undefined);
  const doubted = completed.filter(({ codes }) => codes?.length);
  const codes = doubted.flatMap((one) => [...new Set(one.codes)]);
  const byCode = [...new Set(codes)]
    .sort()
    .map((code) => `${code} ${codes.filter((one) => one === code).length}`);
  const among = (reach: Reach): string =>
    [doubted, completed]
      .map((some) => some.filter((one) => one.reach === reach).length)
      .join(' of ');
  const share = Math.round((100 * doubted.length) / Math.max(1, completed.length));
  const counts = [replays.length, completed.length, `${doubted.length} (${share}%)`];
  return [name, ...counts, byCode.join(', '), among('neither'), among('adds to tests')];
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const hub = await HubProcess.start({
  stateDirectory: path.join(scratch, 'state'),
  args: ['--enable-runner'],
});
const client = await hub.connect();
try {
  if (doubtsFile) writeFileSync(doubtsFile, '');
  const rows: (string | number)[][] = [
    [
      'Repository',
      'Commits',
      'Completed',
      'With a doubt',
      'By code',
      'Doubted, of those that touch no old test or set-up',
      'Doubted, of those that only add lines to tests',
    ],
  ];
  const all: Replay[] = [];
  for (const root of command.args.map(fromCaller)) {
    const name = `${path.basename(root)} at ${git(root, 'rev-parse', '--short=10', 'HEAD')}`;
    const replays = await replayAll(root);
    rows.push(rowOf(name, replays));
    all.push(...replays);
  }
  console.log(`${describeMachine()}\n`);
  printTable([...rows, rowOf('All', all)]);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
