/** Measures a large plan against a small one, and a briefing against ripgrep. See docs/benchmarks.md. */

import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { waitUntilFilesSettle } from '../support/clock.ts';
import { HubProcess, PROGRAM, waitUntilIndexed, waitUntilRanked } from '../support/hub-process.ts';
import { numberedTasks, Plans } from '../support/plans.ts';
import { Records } from '../support/records.ts';
import { entry, Runs } from '../support/runs.ts';
import { writeFiles } from '../support/sandbox.ts';
import { commitAll, copyEveryTenthFile } from './corpus.ts';
import {
  describeMachine,
  inTurns,
  median,
  percentile,
  printTable,
  timed,
  timeRipgrep,
} from './measure.ts';

const LARGE = { tasks: 2000, events: 20_000 };
const SMALL = { tasks: 10, events: 10 };
const CALLS = 300;
const BRIEFINGS = 30;
const MEMOS = 50;
const CHANGED_FILES = 20;
const JUDGEMENTS = 60;
const STEPS = 60;

const command = new Command('npm run bench:workplan --')
  .argument('<corpus>')
  .option(
    '--other <program>',
    "another build's dist/repohub.js, to compare the judging of a plan with",
  )
  .option('--steps', "measure only what a host's hooks ask at each model step")
  .parse();
const [corpus = ''] = command.args;
const { other, steps } = command.opts<{ other?: string; steps?: boolean }>();
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const root = path.join(scratch, 'project');
const files = copyEveryTenthFile(corpus, root);
const narrowFolder = files[Math.floor(files.length / 2)]?.split('/').slice(0, 2).join('/');
writeFiles(root, {
  ...entry('narrow', ['true'], { inputs: [`${narrowFolder}/**`] }),
  ...entry('whole', ['true']),
});
commitAll(root);

/** Half of its tasks are completed, and each waits for the one before. */
async function fill(plans: Plans, { tasks, events }: typeof LARGE): Promise<Plans> {
  const chain = numberedTasks(tasks).map((task, index) => ({
    ...task,
    dependsOn: index > 0 ? [`T-${index}`] : [],
  }));
  await plans.create(chain);
  for (let task = 1; task <= tasks / 2; task++) await plans.complete(`T-${task}`);
  while (plans.revision < events) await annotate(plans, 1 + (plans.revision % tasks));
  return plans;
}

function annotate(plans: Plans, task: number): Promise<unknown> {
  return plans.update(`T-${task}`, { notes: `As of revision ${plans.revision}` });
}

async function measurePlans(hub: HubProcess): Promise<void> {
  const large = await fill(new Plans(await hub.connect(), root), LARGE);
  const small = await fill(new Plans(await hub.connect(), root), SMALL);
  const calls: Record<string, (plans: Plans) => Promise<unknown>> = {
    Update: (plans) => annotate(plans, SMALL.tasks),
    'Summary read': (plans) => plans.read(),
  };
  const rows: (string | number)[][] = [
    ['Call', '10 tasks, ms', '2,000 tasks, ms', 'Ratio', 'Ratio of means', 'Ratio of p95s'],
  ];
  const sum = (times: number[]): number => times.reduce((total, time) => total + time);
  for (const [name, call] of Object.entries(calls)) {
    const [few = [], many = []] = await inTurns(
      CALLS,
      () => call(small),
      () => call(large),
    );
    const ratios = [
      median(many) / median(few),
      sum(many) / sum(few),
      percentile(many, 0.95) / percentile(few, 0.95),
    ];
    rows.push([name, median(few), median(many), ...ratios]);
  }
  printTable(rows);
}

async function measureBriefing(hub: HubProcess): Promise<void> {
  const client = await hub.connect();
  const records = new Records(client, root);
  const sources = files.filter((file) => file.endsWith('.c'));
  for (const file of sources.slice(0, MEMOS))
    await records.save(`About ${file}`, { anchors: [`${file}:1`] });
  await records.checkpoint({ goal: 'Measure', next_action: 'Go on' });

  const rows: (string | number)[][] = [
    ["The plan's check has", 'Briefing, ms', 'p95, ms', 'ripgrep scan, ms', 'Share of a scan'],
  ];
  const inputs = {
    narrow: `the inputs ${narrowFolder}/**`,
    whole: 'no declared inputs, so every file',
  };
  for (const [check, label] of Object.entries(inputs)) {
    const plans = new Plans(await hub.connect(), root);
    await plans.create(numberedTasks(10, { checks: [check] }));
    await new Runs(client, root).run(check);
    await plans.complete('T-001');

    const [briefings, scans]: [number[], number[]] = [[], []];
    for (const file of sources.slice(0, BRIEFINGS)) {
      writeFiles(root, { [file]: `// ${readFileSync(path.join(root, file), 'utf8')}` });
      const start = performance.now();
      const text = await plans.text('briefing');
      briefings.push(performance.now() - start);
      assert.match(text, /written since the checkpoint.*cites code that has changed/s);
      scans.push(
        timeRipgrep(root, { pattern: 'zqxjv_no_such_symbol' }, path.join(scratch, 'lines')),
      );
    }
    rows.push([
      label,
      median(briefings),
      percentile(briefings, 0.95),
      median(scans),
      median(briefings) / median(scans),
    ]);
  }
  printTable(rows);
}

/** A read of a plan with a proven task, by each hub in turn. */
async function measureJudging(hubs: HubProcess[]): Promise<void> {
  const clients = await Promise.all(hubs.map((hub) => hub.connect()));
  const tests = files.filter((file) => /selftests\/.*\.c$/.test(file)).slice(0, CHANGED_FILES / 4);
  const changed = [...tests, ...files.filter((file) => file.endsWith('.c'))].slice(
    0,
    CHANGED_FILES,
  );
  const rows: (string | number)[][] = [
    ['Inputs', 'Read', 'Other build, ms', 'This build, ms', 'Ratio'],
  ];
  for (const check of ['whole', 'narrow']) {
    const agents = await Promise.all(hubs.map(async (hub) => new Plans(await hub.connect(), root)));
    for (const plans of agents) await plans.create(numberedTasks(10, { checks: [check] }));
    const editAndPass = async (some: string[]): Promise<void> => {
      for (const file of some) appendFileSync(path.join(root, file), '// More\n');
      await waitUntilFilesSettle();
      for (const client of clients) await new Runs(client, root).run(check);
    };
    await editAndPass(changed);
    for (const plans of agents) await plans.complete('T-001');

    const reads = agents.map(
      (plans) => async () => assert.equal((await plans.read()).evidence?.proven, 1),
    );
    const repeated = await inTurns(JUDGEMENTS, ...reads);
    const first: number[][] = reads.map(() => []);
    for (const file of changed) {
      await editAndPass([file]);
      for (const [at, read] of reads.entries()) first[at]?.push(await timed(read));
    }
    for (const [label, [ours = [], theirs = []]] of Object.entries({
      Repeated: repeated,
      'First after an edit and a pass': first,
    })) {
      rows.push([check, label, median(theirs), median(ours), median(ours) / median(theirs)]);
    }
    commitAll(root);
  }
  printTable(rows);
}

/** The request that OpenCode's plugin makes before each model step, for two plans in turn. */
async function measureSteps(hub: HubProcess): Promise<void> {
  const client = await hub.connect();
  await waitUntilIndexed(client);
  const headers = { authorization: `Bearer ${hub.secret()}` };
  const checks = ['narrow', 'whole'];
  for (const check of checks) {
    const plans = new Plans(client, root, { cwd: root, session: check });
    await plans.create(numberedTasks(20, { checks: [check] }));
    await new Runs(client, root).run(check);
    await plans.complete('T-001');
  }
  const file = path.join(root, files.find((each) => each.startsWith(`${narrowFolder}/`)) ?? '');
  const edit = (): void => appendFileSync(file, '// More\n');
  const rows: (string | number)[][] = [
    ['Evidence', 'One folder, ms', 'Every file, ms', 'Ratio', 'Steps left unjudged'],
  ];
  for (const label of ['Proven', 'Stale', 'An edit before each step']) {
    if (label === 'Stale') edit();
    let unjudged = 0;
    const step = (session: string) => async (): Promise<void> => {
      if (label.startsWith('An edit')) edit();
      const reply = await hub.post('/host/context', { cwd: root, session }, headers);
      const text = await reply.text();
      if (text.includes('was not judged')) unjudged++;
      else assert.match(text, label === 'Proven' ? /T-001 \(proven/ : /T-001 \(stale/);
    };
    const [narrow = [], whole = []] = await inTurns(STEPS, ...checks.map(step));
    rows.push([label, median(narrow), median(whole), median(whole) / median(narrow), unjudged]);
  }
  printTable(rows);
}

// The steps need no ranking, which would take a while to build.
const profile = path.join(scratch, 'profile.yaml');
writeFileSync(profile, steps ? 'search: {eager_files: 0}' : '{}');
const programs = [PROGRAM, ...(other ? [other] : [])];
const hubs = await Promise.all(
  programs.map((program, at) =>
    HubProcess.start({
      stateDirectory: path.join(scratch, `state${at}`),
      command: [process.execPath, program],
      args: ['--workspace', root, '--enable-runner', '--embeddings', 'off', '--profile', profile],
    }),
  ),
);
try {
  const [{ total_files } = {}] = await Promise.all(
    hubs.map(async (hub) => waitUntilRanked(await hub.connect())),
  );
  console.log(`${describeMachine()}; ${total_files} files\n`);
  if (steps) {
    await measureSteps(hubs[0] as HubProcess);
  } else {
    await measureJudging(hubs);
    await hubs[1]?.stop();
    await measureBriefing(hubs[0] as HubProcess);
    await measurePlans(hubs[0] as HubProcess);
  }
} finally {
  await Promise.all(hubs.map((hub) => hub.stop()));
  rmSync(scratch, { recursive: true, force: true });
}
