/** Measures ranked search on labelled queries, with semble beside it. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { Command } from 'commander';
import type { RankedReply } from '../../packages/search/src/tools.ts';
import { callTool, HubProcess, waitUntilRanked } from '../support/hub-process.ts';
import { type LabelledRepository, ndcg, RESULT_COUNT, readLabels, type Span } from './labels.ts';
import { describeMachine, median, percentile, printTable, timed } from './measure.ts';
import { type EngineRun, runPeers } from './python-peers.ts';
import { measureLargeProject } from './ranking-at-size.ts';

/** The weights were chosen on these. The others' results were not looked at. */
const TUNED_ON = ['cobra', 'flask', 'gson', 'libuv', 'rack', 'redux', 'serde', 'trpc'];
const TIMED_ROUNDS = 5;

process.chdir(process.env.INIT_CWD ?? '.');
const options = new Command('npm run bench:ranking --')
  .requiredOption('--labels <folder>', 'NAME.json for each repository, and meta/repos.json')
  .requiredOption('--corpora <folder>', 'a checkout named NAME for each repository')
  .option('--embeddings <source>', 'as for repohub serve', 'minishlab/potion-code-16M-v2')
  .option('--python <program>', 'a Python that has semble')
  .option('--large <corpus>', 'also measure memory and speed on every tenth file of this')
  .parse()
  .opts<{ labels: string; corpora: string; embeddings: string; python?: string; large?: string }>();

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const stateDirectory = path.join(scratch, 'state');
const isFolder = existsSync(options.embeddings);
const embeddings = isFolder ? path.resolve(options.embeddings) : options.embeddings;
const modelFolder = isFolder ? embeddings : path.join(stateDirectory, 'models', embeddings);

// Copies, so that neither engine sees rules or files above the benchmark's root.
const repositories = readLabels(options.labels, options.corpora).map((repository) => {
  const folder = path.join(scratch, 'corpora', repository.name);
  cpSync(repository.folder, folder, {
    recursive: true,
    filter: (file) => path.basename(file) !== '.git',
  });
  return { ...repository, folder };
});

function ask(
  client: Client,
  project: string,
  query: string,
  semantic_mode = 'auto',
): Promise<RankedReply> {
  return callTool(client, 'search', { project, query, semantic_mode, limit: RESULT_COUNT });
}

async function answers(
  client: Client,
  { folder, queries }: LabelledRepository,
  mode: string,
): Promise<Span[][]> {
  const all: Span[][] = [];
  for (const { query } of queries) {
    const { results, ranked_by, warnings } = await ask(client, folder, query, mode);
    assert.deepEqual([ranked_by, warnings], [mode, undefined]);
    all.push(results);
  }
  return all;
}

/** Both engines have their model in memory before the first repository is timed. */
async function loadModel(hub: HubProcess, client: Client): Promise<boolean> {
  const { layers, warnings } = await waitUntilRanked(
    client,
    await hub.add(mkdtempSync(path.join(scratch, 'empty'))),
  );
  for (const { message } of warnings) console.error(message);
  return layers.vectors === 'ready';
}

function scoresOf(runs: Pick<EngineRun, 'results'>[] | undefined): number[] {
  return repositories.map(({ queries }, at) => {
    const results = runs?.[at]?.results;
    return results
      ? mean(queries.map(({ targets }, query) => ndcg(results[query] ?? [], targets)))
      : Number.NaN;
  });
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function printScores(scores: number[][], times: number[][]): void {
  const rowOf = (label: string, isIn: (name: string) => boolean): (string | number)[] => {
    const meanOf = (values: number[]): number =>
      mean(values.filter((_, at) => isIn(repositories[at]?.name ?? '')));
    const shown = scores
      .map(meanOf)
      .map((score) => (Number.isNaN(score) ? score : score.toFixed(3)));
    return [label, ...shown, ...times.map(meanOf)];
  };
  printTable([
    ['Repository', 'Hybrid', 'No model', 'semble', 'Cold index, ms', 'semble, ms'],
    ...repositories.map(({ name }) =>
      rowOf(TUNED_ON.includes(name) ? name : `${name} (held out)`, (each) => each === name),
    ),
    rowOf('**Tuned on**', (name) => TUNED_ON.includes(name)),
    rowOf('**Held out**', (name) => !TUNED_ON.includes(name)),
    rowOf('**All**', () => true),
  ]);
}

async function measureQueries(client: Client): Promise<void> {
  const searches: number[] = [];
  const pings: number[] = [];
  for (let round = 0; round < TIMED_ROUNDS; round++) {
    for (const { folder, queries } of repositories) {
      for (const { query } of queries) {
        pings.push(await timed(() => client.ping()));
        searches.push(await timed(() => ask(client, folder, query)));
      }
    }
  }
  printTable([
    ['Query p50, ms', 'p95, ms', 'Ping p50, ms', 'Ratio of p50s'],
    [median(searches), percentile(searches, 0.95), median(pings), median(searches) / median(pings)],
  ]);
}

async function measureLabelled(hub: HubProcess): Promise<void> {
  const client = await hub.connect();
  const hasModel = await loadModel(hub, client);
  const indexTimes: number[] = [];
  for (const { folder } of repositories) {
    indexTimes.push(await timed(async () => waitUntilRanked(client, await hub.add(folder))));
  }
  const runsIn = async (mode: string): Promise<Pick<EngineRun, 'results'>[]> => {
    const runs = [];
    for (const repository of repositories)
      runs.push({ results: await answers(client, repository, mode) });
    return runs;
  };
  const hybrid = hasModel ? await runsIn('hybrid') : undefined;
  const lexical = await runsIn('lexical');
  await measureQueries(client);

  const { python } = options;
  const peers =
    python && hasModel ? runPeers(python, modelFolder, repositories, scratch) : undefined;
  const sembleTimes = repositories.map((_, at) => peers?.semble[at]?.indexMs ?? Number.NaN);
  printScores([hybrid, lexical, peers?.semble].map(scoresOf), [indexTimes, sembleTimes]);
  if (!peers) return;
  const least = Math.min(...peers.cosines);
  console.log(
    `Least cosine of our vector and model2vec's, over ${peers.cosines.length} texts: ${least.toFixed(5)}\n`,
  );
  assert(least > 0.99, 'The vectors differ from those of model2vec.');
}

console.log(`${describeMachine()}; embeddings: ${path.basename(embeddings)}\n`);
try {
  const args = ['--embeddings', embeddings];
  const hub = await HubProcess.start({ stateDirectory, args });
  await measureLabelled(hub).finally(() => hub.stop());
  const model = existsSync(modelFolder) ? modelFolder : embeddings;
  if (options.large) await measureLargeProject(options.large, scratch, ['--embeddings', model]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
