/**
 * Counts the bytes that a model reads, from the hub and from ripgrep, files and a shell: for single
 * replies, for look-ups and for whole tasks. See docs/benchmarks.md.
 */
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { HubProcess, waitUntilRanked } from '../support/hub-process.ts';
import { measureLookUps } from './bytes/look-ups.ts';
import { measureReplies } from './bytes/replies.ts';
import { measureTasks } from './bytes/tasks.ts';
import { commitAll, copyWithoutHistory } from './corpus.ts';

const PARTS = ['replies', 'look-ups', 'tasks'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { show: { type: 'boolean', default: false } },
});
const [given, ...named] = positionals;
assert.ok(
  given && named.every((part) => PARTS.includes(part)),
  `Usage: npm run bench:bytes -- CHECKOUTS [${PARTS.join('] [')}] [--show]`,
);
const parts = named.length > 0 ? named : PARTS;
const corpora = path.resolve(process.env.INIT_CWD ?? '.', given);
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));

async function measureReads(): Promise<void> {
  const roots = readdirSync(corpora).map((repository) => {
    const root = path.join(scratch, repository);
    copyWithoutHistory(path.join(corpora, repository), root);
    commitAll(root);
    return root;
  });
  const args = roots.flatMap((root) => ['--workspace', root]);
  const hub = await HubProcess.start({ stateDirectory: path.join(scratch, 'state'), args });
  try {
    const client = await hub.connect();
    for (const root of roots) await waitUntilRanked(client, root);
    if (parts.includes('replies')) await measureReplies(client, roots, values.show);
    if (parts.includes('look-ups')) await measureLookUps(client, scratch);
  } finally {
    await hub.stop();
  }
}

try {
  if (parts.some((part) => part !== 'tasks')) await measureReads();
  if (parts.includes('tasks'))
    await measureTasks(corpora, path.join(scratch, 'tasks'), values.show);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
