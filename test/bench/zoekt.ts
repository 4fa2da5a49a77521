import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Query } from '../support/ripgrep-oracle.ts';
import { LightClient } from './light-client.ts';

const NO_LIMIT = 100_000_000;
const START_ATTEMPTS = 600;

/** A `zoekt-webserver` on loopback, asked through its JSON API. */
export class Zoekt {
  private constructor(
    readonly server: ChildProcess,
    private readonly client: LightClient,
    /** NaN if the index was there already. */
    readonly buildMs: number,
  ) {}

  /** `bin` holds Zoekt's programs. */
  static async start(bin: string, corpus: string, index: string): Promise<Zoekt> {
    const buildMs = existsSync(index) ? Number.NaN : buildIndex(bin, corpus, index);
    const address = `127.0.0.1:${await freePort()}`;
    const serverArguments = ['-index', index, '-rpc', '-listen', address];
    const server = spawn(path.join(bin, 'zoekt-webserver'), serverArguments, { stdio: 'ignore' });
    const zoekt = new Zoekt(server, new LightClient(`http://${address}/api/search`), buildMs);
    // Until its shards are loaded, it reports a crash with each answer.
    for (let attempt = 0; attempt < START_ATTEMPTS; attempt++) {
      const result = await zoekt.ask({ pattern: 'loaded' }).catch(() => undefined);
      if (result?.Crashes === 0) return zoekt;
      await sleep(200);
    }
    server.kill();
    throw new Error('Zoekt did not start');
  }

  async ask({
    pattern,
    mode,
    case_sensitive,
  }: Query): Promise<{ MatchCount: number; Crashes: number }> {
    const regex = mode === 'regex' ? pattern : pattern.replace(/[^\w ]/g, '\\$&');
    const Q = `case:${case_sensitive ? 'yes' : 'no'} content:${JSON.stringify(regex)}`;
    const Opts = {
      ShardMaxMatchCount: NO_LIMIT,
      TotalMaxMatchCount: NO_LIMIT,
      MaxDocDisplayCount: 50,
      MaxMatchDisplayCount: 50,
    };
    return JSON.parse((await this.client.post({ Q, Opts })).text).Result;
  }
}

function buildIndex(bin: string, corpus: string, index: string): number {
  // By default it leaves out large files, which the others search.
  const everyFile = ['-file_limit', String(NO_LIMIT), '-max_trigram_count', String(NO_LIMIT)];
  const indexArguments = ['-index', index, '-disable_ctags', ...everyFile, corpus];
  const start = performance.now();
  execFileSync(path.join(bin, 'zoekt-index'), indexArguments, { stdio: 'ignore' });
  return performance.now() - start;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
