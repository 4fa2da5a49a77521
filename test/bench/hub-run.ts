import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { SearchReply } from '../../packages/search/src/tools.ts';
import { callTool, HubProcess } from '../support/hub-process.ts';
import { places, type Query } from '../support/ripgrep-oracle.ts';
import type { BenchQuery } from './measure.ts';

export interface RunningHub {
  hub: HubProcess;
  client: Client;
}

export async function startOn(
  corpus: string,
  stateDirectory: string,
  watcher: string,
): Promise<RunningHub> {
  // The text layer alone, as on any tree of over 20,000 files. The ranking benchmark has all of them.
  const profile = `${stateDirectory}.yaml`;
  writeFileSync(profile, 'search: {eager_files: 0}');
  const args = ['--workspace', corpus, '--watcher', watcher, '--profile', profile];
  const hub = await HubProcess.start({ stateDirectory, args });
  return { hub, client: await hub.connect() };
}

export function toolInput({ kind: _kind, indexable: _indexable, ...query }: BenchQuery): Query {
  return query;
}

/** Counts every match and returns the first page, as an agent gets it. */
export async function search(client: Client, query: Query): Promise<SearchReply> {
  const input = { ...query, max_matches: 1_000_000, time_limit_ms: 30_000 };
  const reply = await callTool<SearchReply>(client, 'workspace_search', input);
  if (reply.status !== 'ok') throw new Error(`${query.pattern}: ${JSON.stringify(reply.warnings)}`);
  return reply;
}

/** Starts probing `/healthz`. The function returned stops, and gives the times. */
export function probeHealth(url: string): () => Promise<number[]> {
  const script = fileURLToPath(new URL('./health-probe.mjs', import.meta.url));
  const probe = spawn(process.execPath, [script, url], { stdio: ['pipe', 'pipe', 'inherit'] });
  return () => {
    probe.stdin.end();
    return json(probe.stdout) as Promise<number[]>;
  };
}

/**
 * Moves one marked line about, by every kind of edit, in a scratch folder of the corpus. After each
 * edit a search must find that line in its new place and nowhere else.
 */
export async function countStaleAnswers(
  client: Client,
  corpus: string,
  rounds: number,
): Promise<{ stale: number; times: number[] }> {
  const scratch = mkdtempSync(path.join(corpus, 'repohub-bench-'));
  const mark = path.basename(scratch);
  const times: number[] = [];
  let stale = 0;
  let file = path.join(scratch, 'first.txt');
  try {
    for (let round = 0; round < rounds; round++) {
      const line = `${mark} ${String(round).padStart(9, '0')}`;
      file = edit(round, scratch, file, `${line}\n`);
      const start = performance.now();
      const reply = await search(client, { pattern: mark });
      times.push(performance.now() - start);
      const isRight =
        places(reply).join() === `${path.relative(corpus, file)}:1` &&
        reply.items[0]?.text === line;
      if (!isRight) stale++;
    }
  } finally {
    rmSync(scratch, { recursive: true });
  }
  return { stale, times };
}

function edit(round: number, scratch: string, file: string, text: string): string {
  const fresh = path.join(scratch, `file-${round}.txt`);
  switch (round % 5) {
    case 0:
      writeFileSync(file, text);
      return file;
    case 1:
      writeFileSync(fresh, text);
      renameSync(fresh, file);
      return file;
    case 2: {
      const nested = path.join(scratch, `folder-${round}`, 'inner', 'file.txt');
      mkdirSync(path.dirname(nested), { recursive: true });
      renameSync(file, nested);
      writeFileSync(nested, text);
      return nested;
    }
    case 3: {
      const renamed = path.join(scratch, `folder-${round}`);
      renameSync(path.join(scratch, `folder-${round - 1}`), renamed);
      writeFileSync(path.join(renamed, 'inner', 'file.txt'), text);
      return path.join(renamed, 'inner', 'file.txt');
    }
    default:
      rmSync(path.join(scratch, `folder-${round - 1}`), { recursive: true });
      writeFileSync(fresh, text);
      return fresh;
  }
}
