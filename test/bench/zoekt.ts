import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BenchQuery, medianTime, residentMemory } from './measure.ts';

const NO_LIMIT = 100_000_000;
const START_ATTEMPTS = 600;

export interface ZoektFigures {
  buildMs: number;
  indexBytes: number;
  residentMb: number;
  queries: { ms: number; matches: number }[];
}

/** Indexes the corpus with the Zoekt programs in `bin`, and asks its JSON API on loopback. */
export async function measureZoekt(
  bin: string,
  corpus: string,
  index: string,
  queries: BenchQuery[],
  runs: number,
): Promise<ZoektFigures> {
  // By default it leaves out large files, which the others search.
  const everyFile = ['-file_limit', String(NO_LIMIT), '-max_trigram_count', String(NO_LIMIT)];
  const indexArguments = ['-index', index, '-disable_ctags', ...everyFile, corpus];
  const start = performance.now();
  execFileSync(path.join(bin, 'zoekt-index'), indexArguments, { stdio: 'ignore' });
  const buildMs = performance.now() - start;
  const shards = readdirSync(index).map((name) => statSync(path.join(index, name)).size);

  const address = `127.0.0.1:${await freePort()}`;
  const serverArguments = ['-index', index, '-rpc', '-listen', address];
  const server = spawn(path.join(bin, 'zoekt-webserver'), serverArguments, { stdio: 'ignore' });
  try {
    await waitUntilLoaded(address, queries[0] as BenchQuery);
    const results: ZoektFigures['queries'] = [];
    for (const query of queries) {
      const { MatchCount: matches } = await ask(address, query);
      results.push({ matches, ms: await medianTime(runs, () => ask(address, query)) });
    }
    const indexBytes = shards.reduce((sum, size) => sum + size, 0);
    return {
      buildMs,
      indexBytes,
      residentMb: residentMemory(server.pid as number).now,
      queries: results,
    };
  } finally {
    server.kill();
  }
}

async function ask(
  address: string,
  query: BenchQuery,
): Promise<{ MatchCount: number; Crashes: number }> {
  const regex = query.mode === 'regex' ? query.pattern : query.pattern.replace(/[^\w ]/g, '\\$&');
  const Q = `case:${query.case_sensitive ? 'yes' : 'no'} content:${JSON.stringify(regex)}`;
  const Opts = {
    ShardMaxMatchCount: NO_LIMIT,
    TotalMaxMatchCount: NO_LIMIT,
    MaxDocDisplayCount: 50,
    MaxMatchDisplayCount: 50,
  };
  const response = await fetch(`http://${address}/api/search`, {
    method: 'POST',
    body: JSON.stringify({ Q, Opts }),
  });
  if (!response.ok) throw new Error(`Zoekt: ${await response.text()}`);
  return (await response.json()).Result;
}

/** Until its shards are loaded, it reports a crash with each answer. */
async function waitUntilLoaded(address: string, query: BenchQuery): Promise<void> {
  for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
    const result = await ask(address, query).catch(() => undefined);
    if (result?.Crashes === 0) return;
    await sleep(200);
  }
  throw new Error('Zoekt did not start');
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
