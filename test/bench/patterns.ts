/** Times patterns that neither the hub nor Zoekt has seen, against ripgrep. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import type { SearchReply } from '../../packages/search/src/tools.ts';
import { type HubProcess, waitUntilIndexed } from '../support/hub-process.ts';
import type { Query } from '../support/ripgrep-oracle.ts';
import { startOn } from './hub-run.ts';
import { LightClient } from './light-client.ts';
import {
  type BenchQuery,
  describeMachine,
  median,
  printTable,
  residentMemory,
  rounded,
  timed,
  timeRipgrep,
} from './measure.ts';
import { Zoekt } from './zoekt.ts';

const WARM_UP_ROUNDS = 100;
/** These are ripgrep's own defaults, so that it runs with no option that would slow it. */
const LIKE_RIPGREP = { case_sensitive: true, generated: 'include', vendor: 'include' } as const;

type Kind = Omit<BenchQuery, 'pattern'> & { patterns: string[] };
/** Gives the number of matching lines. */
type Engine = (query: Query) => Promise<number>;

interface Timing {
  kind: Kind;
  lines: number;
  ripgrep: number;
  hub: number;
  zoekt: number;
}

process.chdir(process.env.INIT_CWD ?? '.');
const command = new Command('npm run bench:patterns --')
  .argument('<corpus>', 'a folder of source code')
  .option(
    '--patterns <file>',
    'a JSON list of kinds',
    fileURLToPath(new URL('./linux-patterns.json', import.meta.url)),
  )
  .option('--zoekt <folder>', 'where zoekt-index and zoekt-webserver are')
  .option('--zoekt-index <folder>', "where Zoekt's index is, or is to be kept")
  .parse();
const options = command.opts<{ patterns: string; zoekt?: string; zoektIndex?: string }>();
const corpus = path.resolve(command.args[0] ?? '');
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const hubIndex = path.join(scratch, 'state/index');
const zoektIndex = path.resolve(options.zoektIndex ?? path.join(scratch, 'zoekt'));

async function hubEngine(hub: HubProcess): Promise<Engine> {
  const client = new LightClient(hub.url, {
    authorization: `Bearer ${hub.secret()}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  });
  let id = 0;
  const post = (method: string, params: object) =>
    client.post({ jsonrpc: '2.0', id: ++id, method, params });
  const clientInfo = { name: 'bench', version: '0' };
  const { response } = await post('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo,
  });
  client.headers['mcp-session-id'] = String(response.headers['mcp-session-id']);
  return async (query) => {
    const input = { ...query, max_matches: 1_000_000, time_limit_ms: 30_000 };
    const { text } = await post('tools/call', { name: 'workspace_search', arguments: input });
    const reply: SearchReply = JSON.parse(text).result.structuredContent;
    assert.equal(reply.status, 'ok');
    return reply.counts.matched ?? 0;
  };
}

/** A daemon answers long after its start, when its code has been compiled. */
async function warmUp(engine: Engine, round: number): Promise<void> {
  await engine({ ...LIKE_RIPGREP, pattern: `0x${round + 100}0` });
  await engine({ ...LIKE_RIPGREP, pattern: `\\w+ 0x${round + 100}1\\b`, mode: 'regex' });
}

/** Some systems drop cached files within minutes. Gives their size. */
function readAll(folder: string): number {
  return Number(
    execFileSync('sh', ['-c', 'find . -type f -exec cat {} + | wc -c'], { cwd: folder }),
  );
}

async function timeKind(kind: Kind, hub: Engine, zoekt: Engine | undefined): Promise<Timing[]> {
  const { kind: _kind, indexable: _indexable, patterns, ...settings } = kind;
  const queries = patterns.map((pattern): Query => ({ ...LIKE_RIPGREP, ...settings, pattern }));
  const output = path.join(scratch, 'ripgrep-output');
  timeRipgrep(corpus, queries[0] as Query, output);
  const timings = queries.map((query): Timing => {
    const ripgrep = timeRipgrep(corpus, query, output);
    const lines = readFileSync(output, 'latin1').split('\n').length - 1;
    return { kind, lines, ripgrep, hub: Number.NaN, zoekt: Number.NaN };
  });
  for (const [name, engine, index] of [
    ['hub', hub, hubIndex],
    ['zoekt', zoekt, zoektIndex],
  ] as const) {
    if (!engine) continue;
    readAll(index);
    for (let round = 0; round < 3; round++) await warmUp(engine, round);
    for (const [at, query] of queries.entries()) {
      const timing = timings[at] as Timing;
      timing[name] = await timed(async () => {
        const lines = await engine(query);
        if (name === 'hub')
          assert.equal(lines, timing.lines, `The counts of ${query.pattern} differ`);
      });
    }
  }
  return timings;
}

function rowOf(label: string, example: string, timings: Timing[]): (string | number)[] {
  const middle = (of: (timing: Timing) => number): number => median(timings.map(of));
  const speedUps = (['hub', 'zoekt'] as const).map(
    (name) => `${rounded(middle((each) => each.ripgrep / each[name]))}x`,
  );
  const figures = (['lines', 'ripgrep', 'hub', 'zoekt'] as const).map((name) =>
    middle((each) => each[name]),
  );
  return [label, example, ...figures, ...speedUps];
}

async function measure(hub: HubProcess, zoekt: Zoekt | undefined): Promise<void> {
  const ours = await hubEngine(hub);
  const theirs = zoekt && (async (query: Query) => (await zoekt.ask(query)).MatchCount);
  for (const engine of theirs ? [ours, theirs] : [ours])
    for (let round = 0; round < WARM_UP_ROUNDS; round++) await warmUp(engine, round);

  const kinds: Kind[] = JSON.parse(readFileSync(options.patterns, 'utf8'));
  const all: Timing[] = [];
  for (const kind of kinds) all.push(...(await timeKind(kind, ours, theirs)));
  const indexable = all.filter(({ kind }) => kind.indexable !== false);
  printTable([
    [
      'Kind',
      'Such as',
      'Lines',
      'ripgrep, ms',
      'repohub, ms',
      'Zoekt, ms',
      "repohub's speed-up",
      "Zoekt's",
    ],
    ...kinds.map((kind) =>
      rowOf(
        kind.kind,
        `\`${kind.patterns[0]}\``,
        all.filter((each) => each.kind === kind),
      ),
    ),
    rowOf(`**All ${indexable.length} with a literal of three bytes**`, '', indexable),
  ]);
  const costs = (pid: number, index: string): number[] => [
    residentMemory(pid).now,
    readAll(index) / 1e6,
  ];
  printTable([
    ['Engine', 'Resident MB', 'Index on the disk, MB'],
    ['repohub', ...costs(hub.pid, hubIndex)],
    ...(zoekt ? [['Zoekt', ...costs(zoekt.server.pid as number, zoektIndex)]] : []),
  ]);
  if (zoekt?.buildMs) console.log(`Zoekt built its index in ${rounded(zoekt.buildMs / 1000)} s.`);
}

console.log(`${describeMachine()}\n`);
const identityFolder = path.join(corpus, '.repohub');
const hadIdentity = existsSync(identityFolder);
const zoekt = options.zoekt ? await Zoekt.start(options.zoekt, corpus, zoektIndex) : undefined;
try {
  const { hub, client } = await startOn(corpus, path.join(scratch, 'state'), 'auto');
  await waitUntilIndexed(client);
  await measure(hub, zoekt).finally(() => hub.stop());
} finally {
  zoekt?.server.kill();
  rmSync(scratch, { recursive: true, force: true });
  if (!hadIdentity) rmSync(identityFolder, { recursive: true, force: true });
}
