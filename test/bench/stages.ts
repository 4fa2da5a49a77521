import assert from 'node:assert/strict';
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { places, ripgrepLines, searchAll } from '../support/ripgrep-oracle.ts';
import {
  countStaleAnswers,
  probeHealth,
  type RunningHub,
  search,
  startOn,
  toolInput,
} from './hub-run.ts';
import {
  type BenchQuery,
  median,
  medianTime,
  percentile,
  residentMemory,
  timed,
  timeRipgrep,
} from './measure.ts';

const RESTARTS = 3;
/** The hub and ripgrep take turns, because a shared machine's speed drifts. */
const RUNS_PER_TURN = 3;
const WARM_UP_CALLS = 200;
/** Each of its answers costs a sweep of the tree, so the chokidar backend gets fewer rounds. */
const CHOKIDAR_ROUND_SHARE = 0.02;

export interface Setup {
  corpus: string;
  scratch: string;
  queries: BenchQuery[];
  runs: number;
  rounds: number;
}

export interface QueryFigures {
  matches: number;
  engine: string;
  ripgrepMs: number;
  hubMs: number;
}

export interface FreshnessFigures {
  rounds: number;
  stale: number;
  roundMs: number;
}

export interface HubFigures extends FreshnessFigures {
  files: number;
  indexBytes: number;
  buildMs: number;
  restartMs: number;
  memory: { now: number; peak: number };
  queries: QueryFigures[];
}

export interface BusyBuildFigures {
  firstAnswerMs: number;
  healthP99Ms: number;
  healthMaxMs: number;
}

export interface ChokidarFigures extends FreshnessFigures {
  queryMs: number[];
  memory: { now: number; peak: number };
}

/** Some systems drop cached files within minutes, and whoever ran next would pay for the disk. */
function warmPageCache({ corpus, scratch, queries }: Setup): void {
  timeRipgrep(corpus, queries[0] as BenchQuery, path.join(scratch, 'ripgrep-output'));
}

async function withHub<Result>(
  setup: Setup,
  stateName: string,
  watcher: string,
  use: (running: RunningHub, startedAt: number) => Promise<Result>,
): Promise<Result> {
  warmPageCache(setup);
  const startedAt = performance.now();
  const running = await startOn(setup.corpus, path.join(setup.scratch, stateName), watcher);
  try {
    return await use(running, startedAt);
  } finally {
    await running.hub.stop();
  }
}

async function checkAgreement(client: Client, corpus: string, query: BenchQuery): Promise<void> {
  const ours = places(await searchAll(client, toolInput(query))).sort();
  assert.deepEqual(ours, ripgrepLines(corpus, query), `The answers to ${query.pattern} differ`);
}

async function measureFreshness(
  client: Client,
  corpus: string,
  rounds: number,
): Promise<FreshnessFigures> {
  const { stale, times } = await countStaleAnswers(client, corpus, rounds);
  return { rounds, stale, roundMs: median(times) };
}

async function measureQuery(
  client: Client,
  setup: Setup,
  query: BenchQuery,
): Promise<QueryFigures> {
  const { corpus, scratch, runs } = setup;
  const input = toolInput(query);
  warmPageCache(setup);
  const output = path.join(scratch, 'ripgrep-output');
  const hubTimes: number[] = [];
  const ripgrepTimes: number[] = [];
  while (hubTimes.length < runs) {
    const count = Math.min(RUNS_PER_TURN, runs - hubTimes.length);
    for (let run = 0; run < count; run++) hubTimes.push(await timed(() => search(client, input)));
    for (let run = 0; run < count; run++) ripgrepTimes.push(timeRipgrep(corpus, query, output));
  }
  const hubMs = median(hubTimes);
  const ripgrepMs = median(ripgrepTimes);
  const { counts, metadata } = await search(client, input);
  return { matches: counts.matched ?? 0, engine: metadata.engine, ripgrepMs, hubMs };
}

/** One hub from an empty state through every query and the edit rounds, then restarts. */
export async function measureDefaultHub(setup: Setup): Promise<HubFigures> {
  const { corpus, queries } = setup;
  const figures = await withHub(setup, 'state', 'auto', async ({ hub, client }, startedAt) => {
    const report = await waitUntilIndexed(client);
    const buildMs = performance.now() - startedAt;
    // A daemon answers long after its start, when the JIT compiler has done its work.
    for (let call = 0; call < WARM_UP_CALLS; call++)
      await search(client, { pattern: `warm_up_${call}` });

    const measured: QueryFigures[] = [];
    for (const query of queries) measured.push(await measureQuery(client, setup, query));
    for (const query of queries) await checkAgreement(client, corpus, query);
    const freshness = await measureFreshness(client, corpus, setup.rounds);
    const sizes = { files: report.total_files, indexBytes: report.index.bytes };
    return { ...sizes, ...freshness, buildMs, queries: measured, memory: residentMemory(hub.pid) };
  });

  const restarts: number[] = [];
  for (let restart = 0; restart < RESTARTS; restart++) {
    await withHub(setup, 'state', 'auto', async ({ client }, startedAt) => {
      const { metadata } = await search(client, toolInput(queries[0] as BenchQuery));
      restarts.push(performance.now() - startedAt);
      assert.equal(metadata.engine, 'index');
    });
  }
  return { ...figures, restartMs: median(restarts) };
}

/** Builds again from nothing while one client searches without a pause and another probes. */
export function measureBusyBuild(setup: Setup): Promise<BusyBuildFigures> {
  return withHub(setup, 'busy-state', 'auto', async ({ hub, client }, startedAt) => {
    const stopProbing = probeHealth(hub.url);
    let isIndexed = false;
    const indexed = waitUntilIndexed(client).then(() => {
      isIndexed = true;
    });

    let firstAnswerMs = Number.NaN;
    const inputs = setup.queries.map(toolInput);
    for (let call = 0; !isIndexed || call < inputs.length; call++) {
      await search(client, inputs[call % inputs.length] as BenchQuery);
      if (call === 0) firstAnswerMs = performance.now() - startedAt;
    }
    await indexed;
    const times = await stopProbing();
    return {
      firstAnswerMs,
      healthP99Ms: percentile(times, 0.99),
      healthMaxMs: percentile(times, 1),
    };
  });
}

export function measureChokidar(setup: Setup): Promise<ChokidarFigures> {
  const { corpus, queries, runs } = setup;
  return withHub(setup, 'state', 'chokidar', async ({ hub, client }) => {
    await waitUntilIndexed(client);
    for (const query of queries) await checkAgreement(client, corpus, query);
    const queryMs: number[] = [];
    for (const query of queries)
      queryMs.push(await medianTime(runs, () => search(client, toolInput(query))));
    const freshness = await measureFreshness(
      client,
      corpus,
      Math.ceil(setup.rounds * CHOKIDAR_ROUND_SHARE),
    );
    return { ...freshness, queryMs, memory: residentMemory(hub.pid) };
  });
}
