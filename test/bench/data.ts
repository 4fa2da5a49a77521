/** Measures a filter over a large JSONL file against jq, which must be on the PATH. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { DataReply } from '../../packages/inspect/src/data/data-query.ts';
import { callTool, HubProcess, waitUntilRanked } from '../support/hub-process.ts';
import { describeMachine, printTable, residentMemory, timed } from './measure.ts';

const FILE_BYTES = 500e6;
const LINES_AT_ONCE = 10_000;
const SAMPLE_INTERVAL_MS = 100;
const LEVELS = ['debug', 'info', 'info', 'info', 'warn', 'info', 'error'];

const QUERIES = [
  {
    name: 'One line in seven',
    filter: { field: 'level', value: 'error' },
    jq: '.level == "error"',
  },
  {
    name: 'A rare nested value',
    filter: { field: 'user.id', value: '4242' },
    jq: '.user.id == 4242',
  },
  { name: 'A comparison', filter: { field: 'ms', op: 'gt', value: '990' }, jq: '.ms > 990' },
];

function eventOf(id: number): string {
  return JSON.stringify({
    id,
    time: new Date(1.8e12 + id * 13).toISOString(),
    level: LEVELS[id % LEVELS.length],
    user: { id: (id * 7919) % 100_003, tags: ['web', `plan-${id % 5}`] },
    ms: ((id * 31) % 10_000) / 10,
    message: `GET /orders/${(id * 104_729) % 1e7}/items answered after reading from the replica`,
  });
}

function writeEvents(file: string): void {
  for (let id = 0, bytes = 0; bytes < FILE_BYTES; id += LINES_AT_ONCE) {
    const text = Array.from({ length: LINES_AT_ONCE }, (_, at) => `${eventOf(id + at)}\n`).join('');
    appendFileSync(file, text);
    bytes += text.length;
  }
}

async function measure(hub: HubProcess, file: string): Promise<void> {
  const client = await hub.connect();
  await waitUntilRanked(client);
  const before = residentMemory(hub.pid).now;
  const rows: (string | number)[][] = [
    ['Filter', 'Matches', 'repohub, s', 'jq, s', 'jq over repohub', 'Memory added, MB'],
  ];
  for (const { name, filter, jq } of QUERIES) {
    let peak = before;
    const sampling = setInterval(() => {
      peak = Math.max(peak, residentMemory(hub.pid).now);
    }, SAMPLE_INTERVAL_MS);
    let reply: DataReply | undefined;
    const ownMs = await timed(async () => {
      reply = await callTool(client, 'data_query', { path: file, filters: [filter] });
    });
    clearInterval(sampling);

    let count = 0;
    const jqMs = await timed(async () => {
      count = Number(execFileSync('sh', ['-c', 'jq -c "select($1)" "$2" | wc -l', 'sh', jq, file]));
    });
    assert.deepEqual([reply?.status, reply?.counts.matched], ['ok', count]);
    rows.push([name, count, ownMs / 1000, jqMs / 1000, jqMs / ownMs, peak - before]);
  }
  printTable(rows);
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const root = path.join(scratch, 'project');
console.log(`${describeMachine()}, ${execFileSync('jq', ['--version'])}`);
try {
  mkdirSync(root);
  // Ignored, as such a file would be, so that indexing it is not measured.
  appendFileSync(path.join(root, '.ignore'), '*.jsonl\n');
  writeEvents(path.join(root, 'events.jsonl'));
  const hub = await HubProcess.start({
    stateDirectory: path.join(scratch, 'state'),
    args: ['--workspace', root],
  });
  await measure(hub, path.join(root, 'events.jsonl')).finally(() => hub.stop());
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
