/** Asks ranked search about a tree that is too large to parse, and pastes issues into a tenth of it. See docs/benchmarks.md. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import type { RankedReply } from '../../packages/search/src/tools.ts';
import { Code } from '../support/code.ts';
import { HubProcess, waitUntilIndexed } from '../support/hub-process.ts';
import { copyEveryTenthFile } from './corpus.ts';
import {
  describeMachine,
  median,
  percentile,
  printTable,
  residentMemory,
  timed,
  timeRipgrep,
} from './measure.ts';

const QUESTIONS = 20;
const COMMENT_LINE = /^\s*\* ([A-Z][a-z]+(?: [a-z]+){7,12})/gm;

process.chdir(process.env.INIT_CWD ?? '.');
const command = new Command('npm run bench:large-tree --')
  .argument('<corpus>', 'a tree of C, such as Linux')
  .requiredOption('--labels <file>', 'issues as JSON lines, of which only the texts are used')
  .parse();
const corpus = path.resolve(command.args[0] ?? '');
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));

function scanTimeOf(root: string): number {
  const times = Array.from({ length: 5 }, () =>
    timeRipgrep(root, { pattern: 'zqxjv_no_such_symbol' }, path.join(scratch, 'lines')),
  );
  return median(times);
}

async function withHub(
  root: string,
  measure: (code: Code, hub: HubProcess) => Promise<void>,
): Promise<void> {
  const stateDirectory = mkdtempSync(path.join(scratch, 'state'));
  const hub = await HubProcess.start({
    stateDirectory,
    args: ['--embeddings', 'off', '--workspace', root],
  });
  await measure(new Code(await hub.connect(), root), hub).finally(() => hub.stop());
}

/** Each question is a comment's words in reverse, and its answer is that comment's file. */
async function askWholeTree(files: string[], code: Code, hub: HubProcess): Promise<void> {
  const all = files
    .filter((file) => file.endsWith('.c'))
    .flatMap((file) => {
      // The first comment is often a licence, which thousands of files share.
      const words = [...readFileSync(path.join(corpus, file), 'utf8').matchAll(COMMENT_LINE)]
        .slice(2)
        .at(-1)?.[1];
      return words ? { file, query: words.split(' ').reverse().join(' ') } : [];
    });
  await waitUntilIndexed(code.client);
  const scan = scanTimeOf(corpus);
  const times: number[] = [];
  let found = 0;
  for (const { file, query } of all.filter(
    (_, at) => at % Math.ceil(all.length / QUESTIONS) === 0,
  )) {
    const start = performance.now();
    const { results } = await code.call<RankedReply>('search', { query });
    times.push(performance.now() - start);
    found += Number(results.some((each) => each.path === file));
  }
  printTable([
    [
      'Its file is in the results',
      'First question, scans',
      'Median',
      'Slowest',
      'ripgrep scan, ms',
      'Peak MB',
    ],
    [
      `${found} of ${times.length}`,
      (times[0] ?? 0) / scan,
      median(times) / scan,
      Math.max(...times) / scan,
      scan,
      residentMemory(hub.pid).peak,
    ],
  ]);
}

async function pasteIssues(code: Code): Promise<void> {
  const lines = readFileSync(command.opts().labels, 'utf8').trim().split('\n');
  await code.ready();
  const times: number[] = [];
  for (const line of lines) times.push(await timed(() => code.search(JSON.parse(line).query)));
  const scan = scanTimeOf(code.root);
  printTable([
    ['An issue, p50 ms', 'p95, ms', 'ripgrep scan, ms', 'p95 as a share of a scan'],
    [median(times), percentile(times, 0.95), scan, percentile(times, 0.95) / scan],
  ]);
}

try {
  console.log(`${describeMachine()}\n`);
  const tenth = path.join(scratch, 'tenth');
  const files = copyEveryTenthFile(corpus, tenth);
  await withHub(corpus, (code, hub) => askWholeTree(files, code, hub));
  await withHub(tenth, pasteIssues);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
