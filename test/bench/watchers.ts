/** Measures a search with each watcher against ripgrep, in turns. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { HAS_WATCHMAN, Watchman, waitUntilWatched } from '../support/watchman.ts';
import { countStaleAnswers, type RunningHub, search, startOn, toolInput } from './hub-run.ts';
import {
  type BenchQuery,
  describeMachine,
  median,
  printTable,
  residentMemory,
  timed,
  timeRipgrep,
} from './measure.ts';

const WARM_UP_CALLS = 30;
const AT_ONCE = 8;

const command = new Command('npm run bench:watchers --')
  .argument('<corpus>', 'the Linux tree; a scratch folder is made in it and removed')
  .option('--folder <path>', 'a part of it to search alone', 'net')
  .option('--runs <number>', 'timed runs of each query', Number, 5)
  .option('--rounds <number>', 'edit-then-search rounds', Number, 200)
  .parse();
const options = command.opts<{ folder: string; runs: number; rounds: number }>();
const corpus = path.resolve(process.env.INIT_CWD ?? '.', command.args[0] as string);
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const hadIdentity = existsSync(path.join(corpus, '.repohub'));
const likeRipgrep = { case_sensitive: true, generated: 'include', vendor: 'include' };
const listed: BenchQuery[] = JSON.parse(
  readFileSync(new URL('./linux-queries.json', import.meta.url), 'utf8'),
);
const queries = listed
  .filter(({ indexable }) => indexable !== false)
  .map((query) => ({ ...likeRipgrep, ...query }) as BenchQuery);
const rare = queries[0] as BenchQuery;

/** Medians in ms: of the hub's answers, and of ripgrep's between them. */
async function race(
  { client }: RunningHub,
  query: BenchQuery,
  root = '',
): Promise<[number, number]> {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let run = 0; run < options.runs; run++) {
    ours.push(await timed(() => search(client, { ...toolInput(query), root })));
    theirs.push(timeRipgrep(path.join(corpus, root), query, path.join(scratch, 'lines')));
  }
  return [median(ours), median(theirs)];
}

async function measure(watcher: string, running: RunningHub): Promise<(string | number)[]> {
  const { hub, client } = running;
  await waitUntilIndexed(client);
  if (watcher === 'watchman') await waitUntilWatched(client);
  for (let call = 0; call < WARM_UP_CALLS; call++)
    await search(client, { pattern: `warm_${call}` });
  const races: [number, number][] = [];
  for (const query of queries) races.push(await race(running, query));
  const [inFolder, ripgrepInFolder] = await race(running, rare, options.folder);
  const together: number[] = [];
  for (let run = 0; run < options.runs; run++) {
    const ask = (): Promise<unknown> => search(client, toolInput(rare));
    together.push(await timed(() => Promise.all(Array.from({ length: AT_ONCE }, ask))));
  }
  const { stale, times } = await countStaleAnswers(client, corpus, options.rounds);
  assert.equal(stale, 0);
  return [
    watcher,
    median(races.map(([ours, theirs]) => theirs / ours)),
    ...(races[0] ?? []),
    inFolder,
    ripgrepInFolder,
    median(together),
    median(times),
    residentMemory(hub.pid).now,
  ];
}

const watchman = new Watchman(path.join(scratch, 'watchman'));
Object.assign(process.env, watchman.env);
try {
  console.log(`${describeMachine()}\n`);
  if (HAS_WATCHMAN) await watchman.start();
  const rows: (string | number)[][] = [
    [
      'Watcher',
      'Median speed-up',
      'Rare identifier, ms',
      'ripgrep, ms',
      'In one folder, ms',
      'ripgrep, ms',
      `${AT_ONCE} at once, ms`,
      'After an edit, ms',
      'Resident MB',
    ],
  ];
  for (const watcher of ['native', 'chokidar', ...(HAS_WATCHMAN ? ['watchman'] : [])]) {
    const running = await startOn(corpus, path.join(scratch, 'state'), watcher);
    rows.push(await measure(watcher, running).finally(() => running.hub.stop()));
  }
  printTable(rows);
} finally {
  await watchman.stop();
  rmSync(scratch, { recursive: true, force: true });
  if (!hadIdentity) rmSync(path.join(corpus, '.repohub'), { recursive: true, force: true });
}
