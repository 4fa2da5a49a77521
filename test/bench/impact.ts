/** Breaks real repositories with seeded edits, and asks `find_impact` which tests to run. See docs/benchmarks.md. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { sha256Hex } from '../../packages/core/src/index.ts';
import type { RunReply } from '../../packages/runner/src/index.ts';
import { roleOfPath } from '../../packages/search/src/code/ranking/roles.ts';
import type { ImpactReply } from '../../packages/search/src/tools.ts';
import { Code } from '../support/code.ts';
import { HubProcess } from '../support/hub-process.ts';
import { Runs } from '../support/runs.ts';
import { describeMachine, median, printTable, timed, timeRipgrep } from './measure.ts';

/** Each keeps the code compiling, so that only a test can notice it. */
const MUTATIONS: [from: RegExp, to: string][] = [
  [/ ==(=?) /, ' !=$1 '],
  [/ !=(=?) /, ' ==$1 '],
  [/ && /, ' || '],
  [/ \|\| /, ' && '],
  [/(\bif .*) and /, '$1 or '],
  [/\bif not /, 'if '],
  [/\bif (\(?)!(?!=)/, 'if $1'],
  [/ is None\b/, ' is not None'],
  [/ is not None\b/, ' is None'],
  [/ \+ 1\b/, ' - 1'],
  [/(\bif .*) [<>] /, '$1 == '],
];
const CODE = /\.(?:[jt]s|py|go|rs|c)$/;
const TEST_FILE = /(?:^|\/)test_[^/]*\.py$|[._]test\.\w+$|^test\/(?:acceptance\/)?[^/]+\.js$/;
const COMMENT = /^\s*(?:\/\/|\/?\*|#)/;
const SPEED = { changedFiles: 10, changes: 5, calls: 7 };

interface Edit {
  file: string;
  line: number;
  text: string;
}

const command = new Command('npm run bench:impact --')
  .argument('<repositories...>', 'clean checkouts, each with a catalog whose entry test passes')
  .option('--edits <count>', 'how many breaking edits of each', '20')
  .option('--speed', 'time calls about ten changed files, and run no test')
  .option('--misses <file>', 'write each miss there')
  .parse();
const options = command.opts<{ edits: string; speed?: true; misses?: string }>();
const fromCaller = (given: string): string => path.resolve(process.env.INIT_CWD ?? '.', given);
const roots = command.args.map(fromCaller);

class Subject {
  readonly files: string[];

  constructor(readonly code: Code) {
    assert.equal(this.git('status', '--porcelain'), '', `${code.root} must be clean`);
    this.files = this.git('ls-files').split('\n');
  }

  get name(): string {
    return `${path.basename(this.code.root)} at ${this.git('rev-parse', '--short=7', 'HEAD')}`;
  }

  git(...words: string[]): string {
    return execFileSync('git', words, { cwd: this.code.root, encoding: 'utf8' }).trim();
  }

  /** The order depends on the places alone, so each run has the same sample. */
  edits(): Edit[] {
    const sources = this.files.filter(
      (file) =>
        CODE.test(file) && roleOfPath(file) === 'source' && !/^(?:docs|scripts|build)\//.test(file),
    );
    const all = sources.flatMap((file) =>
      this.linesOf(file).flatMap((text, line) => {
        const [from, to = ''] = MUTATIONS.find(([pattern]) => pattern.test(text)) ?? [];
        return from && !COMMENT.test(text)
          ? { file, line, text: text.replace(from, to), order: sha256Hex(`${file}:${line}`) }
          : [];
      }),
    );
    return all.sort((left, right) => (left.order < right.order ? -1 : 1));
  }

  apply({ file, line, text }: Edit): void {
    writeFileSync(path.join(this.code.root, file), this.linesOf(file).with(line, text).join('\n'));
  }

  /** Parsing a repository for the first time can outlast a call. */
  async impact(): Promise<ImpactReply> {
    for (;;) {
      const reply = await this.code.call<ImpactReply>('find_impact', {});
      if (!reply.warnings?.some(({ code }) => code === 'files_not_parsed')) return reply;
    }
  }

  private linesOf(file: string): string[] {
    return readFileSync(path.join(this.code.root, file), 'utf8').split('\n');
  }
}

async function recallOf(subject: Subject): Promise<(string | number)[]> {
  const runs = new Runs(subject.code.client, subject.code.root);
  let patienceMs = 600_000;
  /** A run that takes far longer than the whole suite did has met an endless loop. */
  const fails = async (call: object): Promise<boolean> => {
    const start = Date.now();
    let reply = await runs.call<RunReply>('run_execute', { ...call, wait_ms: 1000 });
    while (reply.state === 'queued' || reply.state === 'running') {
      const action = Date.now() - start > patienceMs ? 'cancel' : undefined;
      reply = await runs.inspect(reply.run_id, { action, wait_ms: 1000 });
    }
    return (
      reply.state === 'cancelled' || (reply.state !== 'completed' && reply.tests?.failed !== 0)
    );
  };
  const whole = { capability_id: 'test' };
  patienceMs =
    15_000 + 3 * (await timed(async () => assert.ok(!(await fails(whole)), 'The suite must pass')));

  /** The place of the first named file that fails. Null if no test fails at all. */
  const rankOfFailure = async ({ tests = [] }: ImpactReply): Promise<number | undefined | null> => {
    if (tests[0]?.run && (await fails(tests[0].run))) return 0;
    if (!(await fails(whole))) return null;
    for (const [rank, { run }] of tests.entries())
      if (rank > 0 && run && (await fails(run))) return rank;
    return undefined;
  };

  const outcomes: { rank: number | undefined; named: number; bytes: number }[] = [];
  for (const edit of subject.edits()) {
    if (outcomes.length === Number(options.edits)) break;
    subject.apply(edit);
    const reply = await subject.impact();
    const text = await subject.code.text('find_impact', {});
    const rank = await rankOfFailure(reply);
    subject.git('checkout', '--quiet', '.');
    if (rank !== null)
      outcomes.push({ rank, named: reply.tests?.length ?? 0, bytes: Buffer.byteLength(text) });
    if (rank === undefined && options.misses)
      appendFileSync(
        fromCaller(options.misses),
        `${subject.name} ${edit.file}:${edit.line + 1} ${edit.text.trim()}\n${text}\n\n`,
      );
  }
  const within = (count: number): number =>
    outcomes.filter(({ rank = count }) => rank < count).length;
  const named = outcomes.reduce((sum, each) => sum + each.named, 0) / outcomes.length;
  const suite = subject.files.filter((file) => TEST_FILE.test(file)).length;
  return [
    subject.name,
    outcomes.length,
    within(Number.MAX_SAFE_INTEGER),
    within(3),
    within(1),
    named,
    named / suite,
    median(outcomes.map(({ bytes }) => bytes)),
  ];
}

/** Each timed call follows a further edit, so that nothing of the last answer can be reused. */
async function speedOf(subject: Subject, scratch: string): Promise<(string | number)[]> {
  const edits = [
    ...new Map(
      subject
        .edits()
        .slice(0, 2000)
        .map((edit) => [edit.file, edit]),
    ).values(),
  ];
  const [firsts, medians, scans]: [number[], number[], number[]] = [[], [], []];
  for (let change = 0; change < SPEED.changes; change++) {
    const own = edits.splice(0, SPEED.changedFiles);
    for (const edit of own) subject.apply(edit);
    firsts.push(await timed(() => subject.impact()));
    const times: number[] = [];
    for (const edit of own.slice(0, SPEED.calls)) {
      subject.apply({ ...edit, text: edit.text.replace(/(\S) /, '$1  ') });
      times.push(await timed(() => subject.impact()));
      scans.push(
        timeRipgrep(
          subject.code.root,
          { pattern: 'zqxjv_no_such_symbol' },
          path.join(scratch, 'lines'),
        ),
      );
    }
    medians.push(median(times));
    console.error(
      `${subject.name}: first ${firsts.at(-1)?.toFixed()} ms, then ${median(times).toFixed()} ms`,
    );
    subject.git('checkout', '--quiet', '.');
  }
  const scan = median(scans);
  return [
    subject.name,
    subject.files.length,
    median(firsts),
    median(medians),
    scan,
    median(medians) / scan,
    Math.max(...medians) / scan,
  ];
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const profile = path.join(scratch, 'profile.json');
const noServers = Object.fromEntries(
  ['typescript', 'python', 'go', 'rust', 'c'].map((name) => [name, { enabled: false }]),
);
writeFileSync(profile, JSON.stringify({ language_servers: { servers: noServers } }));
const hub = await HubProcess.start({
  stateDirectory: path.join(scratch, 'state'),
  args: [
    '--embeddings',
    'off',
    '--profile',
    profile,
    '--enable-runner',
    ...roots.flatMap((root) => ['--workspace', root]),
  ],
});
try {
  const rows: (string | number)[][] = [
    options.speed
      ? [
          'Repository',
          'Files',
          'First call, ms',
          'Warm call, ms',
          'ripgrep scan, ms',
          'Scans',
          'Scans, slowest change',
        ]
      : [
          'Repository',
          'Breaking edits',
          'A named file fails',
          'One of the first three',
          'The first',
          'Files named',
          "Share of the suite's files",
          'Reply, bytes',
        ],
  ];
  for (const root of roots) {
    const code = new Code(await hub.connect(), root);
    await code.ready();
    const subject = new Subject(code);
    rows.push(await (options.speed ? speedOf(subject, scratch) : recallOf(subject)));
  }
  console.log(`${describeMachine()}\n`);
  printTable(rows);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
