/** Measures what a large log that keeps growing costs the hub. It needs Linux's /proc. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntilIndexed } from '../support/hub-process.ts';
import { writeFiles } from '../support/sandbox.ts';
import { search, startOn } from './hub-run.ts';
import { describeMachine, printTable } from './measure.ts';

const LOG_BYTES = 84e6;
const LINE_EVERY_S = 3;
const SECONDS = 210;
const TICKS_PER_SECOND = 100;

function lineOf(number: number): string {
  const id = Math.imul(number, 2654435761) >>> 0;
  return `${new Date(number * 1000).toISOString()} INFO request ${id.toString(16)} took ${id % 900} ms\n`;
}

function spentBy(pid: number): { seconds: number; bytes: number } {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  const written = /^wchar: (\d+)/m.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))?.[1];
  const ticks = Number(fields[11]) + Number(fields[12]);
  return { seconds: ticks / TICKS_PER_SECOND, bytes: Number(written) };
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const root = path.join(scratch, 'project');
const lines = Array.from({ length: LOG_BYTES / lineOf(1).length }, (_, at) => lineOf(at));
writeFiles(root, { 'server.log': lines.join('') });
const { hub, client } = await startOn(root, path.join(scratch, 'state'), 'auto');
try {
  await waitUntilIndexed(client);
  const before = spentBy(hub.pid);
  for (let second = 0; second < SECONDS; second += LINE_EVERY_S) {
    await sleep(LINE_EVERY_S * 1000);
    appendFileSync(path.join(root, 'server.log'), `a later line ${second}\n`);
  }
  const after = spentBy(hub.pid);
  const { counts } = await search(client, { pattern: 'a later line' });
  assert.equal(counts.matched, SECONDS / LINE_EVERY_S);
  console.log(`${describeMachine()}\n`);
  printTable([
    ['Percent of a core', 'Written, MB/s'],
    [
      (100 * (after.seconds - before.seconds)) / SECONDS,
      (after.bytes - before.bytes) / 1e6 / SECONDS,
    ],
  ]);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
