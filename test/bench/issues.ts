/** Measures ranked search on whole issues, and on commit messages. See docs/benchmarks.md. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { roleOfPath } from '../../packages/search/src/code/ranking/roles.ts';
import type { RankedReply } from '../../packages/search/src/tools.ts';
import { Code } from '../support/code.ts';
import { HubProcess, PROGRAM } from '../support/hub-process.ts';
import { describeMachine, percentile, printTable, timed } from './measure.ts';

const RESULT_COUNT = 50;
const CODE = /\.(?:[cm]?[jt]sx?|go|rs|java|kt|rb|c|h|cc|cpp|cs|py)$/;
const TRAILER = /^(?:[\w-]+-by|Change-Id|Closes|Fixes|Refs?)\b.*$/gim;
const COMMITS = { searched: 1500, leastWords: 25, mostFiles: 2 };

interface Issue {
  repo: string;
  base_commit: string;
  query: string;
  files: string[];
  functions: string[];
}

interface Outcome {
  issue: Issue;
  /** How many distinct files come before the last of its files. */
  fileRank: number;
  hasFunction: boolean;
  isDoubted: boolean;
  ms: number;
}

process.chdir(process.env.INIT_CWD ?? '.');
const command = new Command('npm run bench:issues --')
  .argument('<repositories...>', 'clones with their history, each in a folder of its own name')
  .option(
    '--labels <file>',
    "issues as JSON lines; without it, each repository's commits are asked",
  )
  .option('--commits <count>', 'how many commits of each', '40')
  .option('--most-characters <count>', 'cut each query, for a build that takes less', '32000')
  .option('--program <file>', "another build's repohub.js", PROGRAM)
  .parse();
const options = command.opts<{
  labels?: string;
  commits: string;
  mostCharacters: string;
  program: string;
}>();

function git(folder: string, ...words: string[]): string {
  return execFileSync('git', words, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
}

function labelledIssuesOf(repository: string, labels: string): Issue[] {
  const all = readFileSync(labels, 'utf8')
    .trim()
    .split('\n')
    .map((line): Issue => JSON.parse(line));
  const timeOf = ({ base_commit }: Issue): number =>
    Number(git(repository, 'log', '-1', '--format=%ct', base_commit));
  const own = all.filter(({ repo }) => path.basename(repo) === path.basename(repository));
  return own
    .map((issue) => ({ issue, time: timeOf(issue) }))
    .sort((left, right) => left.time - right.time)
    .map(({ issue }) => issue);
}

/** The latest commits that explain themselves, and edit one or two files of working code. */
function commitsOf(repository: string): Issue[] {
  const log = git(
    repository,
    'log',
    '--no-merges',
    `-${COMMITS.searched}`,
    '--name-status',
    '--format=%x00%P%x01%B%x01',
  );
  const all = log
    .split('\0')
    .slice(1)
    .flatMap((entry): Issue | [] => {
      const [parent = '', message = '', changes = ''] = entry.split('\x01');
      const query = message.replace(TRAILER, '').trim();
      const inCode = changes
        .trim()
        .split('\n')
        .map((line) => line.split('\t'))
        .filter(([, file = '']) => CODE.test(file) && roleOfPath(file) === 'source');
      const isUsable =
        parent !== '' &&
        query.split(/\s+/).length >= COMMITS.leastWords &&
        inCode.length > 0 &&
        inCode.length <= COMMITS.mostFiles &&
        inCode.every(([status]) => status === 'M');
      return isUsable
        ? {
            repo: repository,
            base_commit: parent,
            query,
            files: inCode.map(([, file = '']) => file),
            functions: [],
          }
        : [];
    });
  return all.slice(0, Number(options.commits)).reverse();
}

async function ask(code: Code, issue: Issue): Promise<Outcome> {
  git(code.root, 'checkout', '--quiet', '--force', issue.base_commit);
  const query = issue.query.slice(0, Number(options.mostCharacters));
  const input = { limit: RESULT_COUNT, semantic_mode: 'lexical' };
  const { results, low_confidence }: RankedReply = await code.search(query, input);
  const files = [...new Set(results.map((each) => each.path))];
  const ranks = issue.files.map((file) =>
    files.includes(file) ? files.indexOf(file) : RESULT_COUNT,
  );
  return {
    issue,
    fileRank: Math.max(...ranks),
    hasFunction: results
      .slice(0, 10)
      .some(({ chunk_id }) => issue.functions.includes(chunk_id.replace(/~\w+$/, ''))),
    isDoubted: Boolean(low_confidence),
    ms: await timed(() => code.search(query)),
  };
}

function rowOf(label: string, outcomes: Outcome[]): (string | number)[] {
  const percent = (all: Outcome[], holds: (each: Outcome) => boolean): number =>
    (100 * all.filter(holds).length) / all.length;
  return [
    label,
    outcomes.length,
    percent(outcomes, ({ fileRank }) => fileRank < 1),
    percent(outcomes, ({ fileRank }) => fileRank < 5),
    percent(
      outcomes.filter(({ issue }) => issue.functions.length > 0),
      ({ hasFunction }) => hasFunction,
    ),
    percentile(
      outcomes.map(({ ms }) => ms),
      0.95,
    ),
  ];
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const hub = await HubProcess.start({
  stateDirectory: path.join(scratch, 'state'),
  args: ['--embeddings', 'off'],
  command: [process.execPath, path.resolve(options.program)],
});
try {
  const client = await hub.connect();
  const rows: (string | number)[][] = [
    ['Repository', 'Questions', 'File@1', 'File@5', 'Function@10', 'p95, ms'],
  ];
  const all: Outcome[] = [];
  for (const repository of command.args.map((given) => path.resolve(given))) {
    const issues = options.labels
      ? labelledIssuesOf(repository, options.labels)
      : commitsOf(repository);
    const root = path.join(scratch, path.basename(repository));
    git(scratch, 'clone', '--quiet', '--shared', '--no-checkout', repository, root);
    git(root, 'checkout', '--quiet', '--force', issues[0]?.base_commit ?? 'HEAD');
    const code = new Code(client, await hub.add(root));
    await code.ready();
    const outcomes: Outcome[] = [];
    for (const issue of issues) outcomes.push(await ask(code, issue));
    rows.push(rowOf(path.basename(repository), outcomes));
    console.error(rows.at(-1)?.join(' '));
    all.push(...outcomes);
  }
  console.log(`${describeMachine()}\n`);
  printTable([
    ...rows,
    rowOf('**All**', all),
    rowOf(
      'With `low_confidence`',
      all.filter(({ isDoubted }) => isDoubted),
    ),
    rowOf(
      'Without it',
      all.filter(({ isDoubted }) => !isDoubted),
    ),
  ]);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
