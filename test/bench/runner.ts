/** Measures the runner against a bare spawn and Turborepo, in one run. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { HubProcess, runCommand, waitUntilRanked } from '../support/hub-process.ts';
import { helperOf } from '../support/processes.ts';
import { cached, entry, Runs, shell } from '../support/runs.ts';
import { commitAll } from './corpus.ts';
import {
  describeMachine,
  inTurns,
  median,
  percentile,
  printTable,
  residentMemory,
  rounded,
  timed,
} from './measure.ts';

const TRIVIAL_RUNS = 200;
const HITS = 30;
const FILES_PER_FOLDER = 50;
const PRINTED_BYTES = 1e9;
const BUILD = 'mkdir -p out && find src -type f | sort | xargs cat | cksum > out/sum.txt';

const options = new Command('npm run bench:runner --')
  .option('--turbo <program>', "Turborepo's native program, to compare a cache hit with")
  .option('--only <part>', 'overhead, cache, flood, inputs or tests')
  .parse()
  .opts<{ turbo?: string; only?: string }>();
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));

function makeRepository(name: string, sourceCount: number, more: Record<string, string>): string {
  const root = path.join(scratch, name);
  const sources = Array.from({ length: sourceCount }, (_, index): [string, string] => [
    `src/part${Math.floor(index / FILES_PER_FOLDER)}/file${index}.ts`,
    `export const value${index} = ${index};\n`.repeat(60),
  ]);
  for (const [file, text] of [...sources, ...Object.entries(more)]) {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  }
  commitAll(root);
  return root;
}

async function withHub(
  root: string,
  measure: (runs: Runs, hub: HubProcess) => Promise<void>,
): Promise<void> {
  const hub = await HubProcess.start({
    stateDirectory: `${root}-state`,
    args: ['--workspace', root, '--enable-runner', '--enable-cache'],
    env: { ...process.env, BENCH_TOKEN: 'a-secret-to-look-for' },
  });
  try {
    const client = await hub.connect();
    await waitUntilRanked(client);
    await measure(new Runs(client, root), hub);
  } finally {
    await hub.stop();
    rmSync(root, { recursive: true });
  }
}

async function expectState(runs: Runs, id: string, state: string): Promise<void> {
  assert.equal((await runs.check(id)).state, state);
}

async function measureOverhead(): Promise<void> {
  const catalog = {
    ...entry('narrow', ['true'], { inputs: ['src/part0/**'] }),
    ...entry('whole', ['true']),
  };
  await withHub(makeRepository('small', 500, catalog), async (runs) => {
    const rows: (string | number)[][] = [
      [
        'Inputs',
        'Spawn, ms',
        'Two calls add, ms',
        'One call adds, ms',
        'Ratio',
        'One call adds at p95, ms',
      ],
    ];
    for (const [id, label] of [
      ['narrow', '50 declared files'],
      ['whole', 'None declared: 500 files'],
    ] as const) {
      const [direct = [], twoCalls = [], oneCall = []] = await inTurns(
        TRIVIAL_RUNS,
        () => once(spawn('true'), 'close'),
        async () => assert.equal((await runs.run(id)).state, 'completed'),
        () => expectState(runs, id, 'completed'),
      );
      const added = (times: number[], share = 0.5): number =>
        percentile(times, share) - percentile(direct, share);
      const [two, one] = [added(twoCalls), added(oneCall)];
      rows.push([label, median(direct), two, one, one / two, added(oneCall, 0.95)]);
    }
    printTable(rows);
  });
}

async function measureCacheHit(): Promise<void> {
  const tasks = { build: { inputs: ['src/**'], outputs: ['out/**'] } };
  const root = makeRepository('cached', 8000, {
    ...entry('build', shell(BUILD), cached(['src/**'], ['out/**'], {}, ['cksum', '/dev/null'])),
    ...entry('qualify', ['true'], { inputs: ['src/**'] }),
    '.gitignore': 'out\n.turbo\n',
    'package.json': JSON.stringify({
      name: 'bench',
      packageManager: 'npm@10.0.0',
      scripts: { build: BUILD },
    }),
    'package-lock.json': JSON.stringify({ name: 'bench', lockfileVersion: 3, packages: {} }),
    'turbo.json': JSON.stringify({ tasks }),
  });
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
  const turbo = async (): Promise<string> =>
    (
      await runCommand([options.turbo as string, 'run', 'build', '--cache=local:rw'], {
        cwd: root,
        env,
      })
    ).stdout;
  const fromEmpty = (hit: () => Promise<unknown>) => (): Promise<unknown> => {
    rmSync(path.join(root, 'out'), { recursive: true, force: true });
    return hit();
  };

  await withHub(root, async (runs) => {
    await expectState(runs, 'qualify', 'completed');
    await expectState(runs, 'build', 'completed');
    const works = [fromEmpty(() => expectState(runs, 'build', 'reused'))];
    if (options.turbo) {
      await turbo();
      works.push(fromEmpty(async () => assert.match(await turbo(), /cache hit/)));
    }
    const [ours = [], theirs = []] = await inTurns(HITS, ...works);
    printTable([
      ['Cache hit over 8,000 files', 'Median, ms', 'p95, ms'],
      ['repohub', median(ours), percentile(ours, 0.95)],
      ['Turborepo', median(theirs), percentile(theirs, 0.95)],
      [
        'Turborepo over repohub',
        median(theirs) / median(ours),
        percentile(theirs, 0.95) / percentile(ours, 0.95),
      ],
    ]);
  });
}

async function measureFlood(): Promise<void> {
  const flood = `yes 'a line of output' | head -c ${PRINTED_BYTES}`;
  const catalog = { ...entry('quiet', ['true']), ...entry('flood', shell(flood)) };
  await withHub(makeRepository('flood', 10, catalog), async (runs, hub) => {
    await sleep(5000);
    const idle = residentMemory(hub.pid).now;
    await expectState(runs, 'quiet', 'completed');
    const before = residentMemory(hub.pid).now;
    const helper = helperOf(hub.pid);
    const helperBefore = residentMemory(helper).now;
    let highest = before;
    const sampler = setInterval(() => {
      highest = Math.max(highest, residentMemory(hub.pid).now);
    }, 50);
    const gated = await timed(() => expectState(runs, 'flood', 'completed')).finally(() =>
      clearInterval(sampler),
    );
    const direct = await timed(() => runCommand(shell(`${flood} | cat > /dev/null`)));
    printTable([
      ['Printing 1 GB', 'Result'],
      ['Memory that it adds to the hub', `${rounded(highest - before)} MB`],
      [
        'The helper process, before and at its peak',
        `${rounded(helperBefore)} MB; ${rounded(residentMemory(helper).peak)} MB`,
      ],
      ["Memory that a hub's first run adds, for its threads", `${rounded(before - idle)} MB`],
      ['Time; through a pipe to cat', `${rounded(gated / 1000)} s; ${rounded(direct / 1000)} s`],
    ]);
  });
}

async function measureManyInputs(): Promise<void> {
  await withHub(
    makeRepository('large', 100_000, entry('all', ['true'], { inputs: ['src/**/*.ts'] })),
    async (runs) => {
      const first = await timed(async () =>
        assert.equal((await runs.prepare('all')).plan.input_count, 100_000),
      );
      const again = await timed(() => runs.prepare('all'));
      const status = await timed(() =>
        runCommand(['git', 'status', '--short'], { cwd: runs.root }),
      );
      printTable([
        ['100,000 inputs', 'ms'],
        ['First prepare', first],
        ['Later prepare', again],
        ['git status', status],
      ]);
    },
  );
}

const MANY_TESTS = {
  'JUnit XML': (names: string[]): string =>
    `<testsuite>${names.map((name) => `<testcase classname="tests.test_cart" name="${name}" time="0.001"/>\n`).join('')}</testsuite>`,
  "Go's events": (names: string[]): string =>
    names
      .flatMap((Test) => [
        { Action: 'run', Test },
        { Action: 'output', Test, Output: `=== RUN   ${Test}\n` },
        { Action: 'output', Test, Output: `--- PASS: ${Test} (0.00s)\n` },
        { Action: 'pass', Test },
      ])
      .map(
        (event) =>
          `${JSON.stringify({ Time: new Date(), Package: 'example.com/cart', ...event })}\n`,
      )
      .join(''),
  "Cargo's output": (names: string[]): string =>
    `running ${names.length} tests\n${names.map((name) => `test cart::${name} ... ok\n`).join('')}test result: ok. ${names.length} passed; 0 failed; 0 ignored\n`,
  TAP: (names: string[]): string =>
    `TAP version 13\n${names.map((name, at) => `ok ${at + 1} - ${name}\n  ---\n  duration_ms: 0.1\n  ...\n`).join('')}1..${names.length}\n`,
};

async function measureManyTests(): Promise<void> {
  const rows: (string | number)[][] = [
    ['Report', 'Tests', 'Run, ms', 'Peak memory added, MB', 'Results on disk, kB'],
  ];
  for (const [format, reportOf] of Object.entries(MANY_TESTS)) {
    const isPrinted = format !== 'JUnit XML';
    const sample = path.join(scratch, 'sample');
    const catalog = isPrinted
      ? entry('unit', ['cat', sample])
      : entry('unit', ['cp', sample, 'out.xml'], { outputs: ['out.xml'] });
    await withHub(makeRepository(`tests${rows.length}`, 10, catalog), async (runs, hub) => {
      let before = 0;
      for (const count of [10, 10_000, 100_000]) {
        writeFileSync(
          sample,
          reportOf(Array.from({ length: count }, (_, at) => `test_case_${at}`)),
        );
        let runId = '';
        const ms = await timed(async () => {
          const { run_id, tests } = await runs.check('unit');
          assert.equal(tests?.passed, count);
          runId = run_id;
        });
        const { size } = statSync(`${hub.options.stateDirectory}/runs/${runId}/tests.json.gz`);
        const { peak } = residentMemory(hub.pid);
        // The first run only starts the threads.
        if (count === 10) before = peak;
        else rows.push([format, count, ms, peak - before, size / 1000]);
      }
    });
  }
  printTable(rows);
}

try {
  console.log(`${describeMachine()}\n`);
  const parts = {
    overhead: measureOverhead,
    cache: measureCacheHit,
    flood: measureFlood,
    inputs: measureManyInputs,
    tests: measureManyTests,
  };
  for (const [name, measure] of Object.entries(parts)) {
    if (name === (options.only ?? name)) await measure();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
