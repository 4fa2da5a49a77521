import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RankedReply } from '../../packages/search/src/tools.ts';
import { callTool, HubProcess, waitUntilIndexed, waitUntilRanked } from '../support/hub-process.ts';
import { copyEveryTenthFile } from './corpus.ts';
import { median, percentile, printTable, residentMemory, timed, timeRipgrep } from './measure.ts';

const QUERIES = 300;
const EDITS = 30;
/** Longer than the parsing threads stay when they have no work. */
const REST_MS = 7000;
const COMMENT_LINE = /^\s*\* ([A-Z][a-z]+(?: [a-z]+){4,9})/m;
const FUNCTION_NAME = /^static \w+ (\w+)\(/m;

/** By the name of a kind of call. */
type Times = Record<string, number[]>;

/** Samples spread over the corpus, so that common words are asked for as often as they are used. */
function samplesOf(root: string, files: string[], shape: RegExp): string[] {
  const all = files.flatMap(
    (file) => shape.exec(readFileSync(path.join(root, file), 'utf8'))?.[1] ?? [],
  );
  return all.filter((_, at) => at % Math.ceil(all.length / QUERIES) === 0);
}

async function timesOf<Item>(
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<number[]> {
  const times: number[] = [];
  for (const item of items) times.push(await timed(() => work(item)));
  return times;
}

export async function measureLargeProject(
  corpus: string,
  scratch: string,
  modelArgs: string[],
): Promise<void> {
  const root = path.join(scratch, 'large');
  const files = copyEveryTenthFile(corpus, root);
  const start = (): Promise<HubProcess> => {
    const args = [...modelArgs, '--workspace', root];
    return HubProcess.start({ stateDirectory: path.join(scratch, 'large-state'), args });
  };
  const names = samplesOf(root, files, FUNCTION_NAME);

  const startedAt = performance.now();
  let hub = await start();
  try {
    const client = await hub.connect();
    const grep = (pattern: string): Promise<unknown> =>
      callTool(client, 'workspace_search', { pattern });
    await waitUntilIndexed(client);
    const textCalls: Times = {
      'Text search while the other layers build': await timesOf(names, grep),
    };
    await waitUntilRanked(client);
    const buildMs = performance.now() - startedAt;
    textCalls['Text search afterwards'] = await timesOf(names, grep);
    const times = { ...(await timeCalls(client, root, files, names)), ...textCalls };
    printTimes(times, root, names, path.join(scratch, 'ripgrep-output'));
    await sleep(REST_MS);
    const { now, peak } = residentMemory(hub.pid);
    await hub.stop();
    const restartMs = await timed(async () => {
      hub = await start();
      await waitUntilRanked(await hub.connect());
    });
    printTable([
      ['Files', 'All layers built, s', 'Ready after a restart, s', 'Resident MB', 'At its peak'],
      [files.length, buildMs / 1000, restartMs / 1000, now, peak],
    ]);
  } finally {
    await hub.stop();
  }
}

async function timeCalls(
  client: Client,
  root: string,
  files: string[],
  names: string[],
): Promise<Times> {
  const search = (query: string): Promise<RankedReply> => callTool(client, 'search', { query });
  const edited = files.filter((file) => file.endsWith('.c')).slice(0, EDITS);
  const editAndSearch = async (file: string): Promise<void> => {
    const name = `added_in_round_${edited.indexOf(file)}`;
    appendFileSync(path.join(root, file), `\nint ${name}(void) { return 0; }\n`);
    assert.equal((await search(name)).results[0]?.path, file);
  };
  return {
    '`search`, a sentence from a comment': await timesOf(
      samplesOf(root, files, COMMENT_LINE),
      search,
    ),
    '`search`, a name': await timesOf(names, search),
    '`search` right after an edit': await timesOf(edited, editAndSearch),
    '`find`, definition': await timesOf(names, (symbol) => callTool(client, 'find', { symbol })),
    '`find`, usages': await timesOf(names, (symbol) =>
      callTool(client, 'find', { symbol, kind: 'usages' }),
    ),
  };
}

function printTimes(times: Times, root: string, names: string[], output: string): void {
  const scan = median(names.slice(0, 9).map((pattern) => timeRipgrep(root, { pattern }, output)));
  printTable([
    ['Call', 'p50, ms', 'p95, ms', 'ripgrep scan, ms', 'p95 as a share of a scan'],
    ...Object.entries(times).map(([name, each]) => {
      const p95 = percentile(each, 0.95);
      return [name, median(each), p95, scan, p95 / scan];
    }),
  ]);
}
