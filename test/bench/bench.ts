import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { copyEveryTenthFile } from './corpus.ts';
import { type BenchQuery, describeMachine } from './measure.ts';
import { printReport } from './report.ts';
import { measureBusyBuild, measureChokidar, measureDefaultHub, type Setup } from './stages.ts';

const DEFAULT_QUERIES = fileURLToPath(new URL('./linux-queries.json', import.meta.url));

const command = new Command('npm run bench --')
  .argument('<corpus>', 'a folder of source code; a scratch folder is made in it and removed')
  .option('--tenth', 'measure a copy of every tenth file')
  .option(
    '--queries <file>',
    'a JSON list of queries; the first should be a rare identifier',
    DEFAULT_QUERIES,
  )
  .option('--runs <number>', 'timed runs of each query', Number, 9)
  .option('--rounds <number>', 'edit-then-search rounds', Number, 10_000)
  .parse();
const options = command.opts();
process.chdir(process.env.INIT_CWD ?? '.');

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const given = path.resolve(command.args[0] as string);
const identityFolder = path.join(given, '.repohub');
const hadIdentity = existsSync(identityFolder);
try {
  const corpus = options.tenth ? path.join(scratch, 'tenth') : given;
  if (options.tenth) copyEveryTenthFile(given, corpus);
  // These defaults are ripgrep's own, so that it runs with no option that would slow it.
  const likeRipgrep = { case_sensitive: true, generated: 'include', vendor: 'include' };
  const listed: BenchQuery[] = JSON.parse(readFileSync(options.queries, 'utf8'));
  const queries = listed.map((query) => ({ ...likeRipgrep, ...query }) as BenchQuery);
  const setup: Setup = { corpus, scratch, queries, runs: options.runs, rounds: options.rounds };

  console.log(`${describeMachine()}\n`);
  const hub = await measureDefaultHub(setup);
  const busyBuild = await measureBusyBuild(setup);
  const chokidar = await measureChokidar(setup);
  printReport({ queries, hub, busyBuild, chokidar });
  if (hub.stale + chokidar.stale > 0) process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
  if (!hadIdentity) rmSync(identityFolder, { recursive: true, force: true });
}
