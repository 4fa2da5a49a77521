/** Compares `find` with a language server, on a seeded sample of methods and files. See docs/benchmarks.md. */

import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { sha256Hex } from '../../packages/core/src/index.ts';
import { roleOfPath } from '../../packages/search/src/code/ranking/roles.ts';
import type { ReferenceReply } from '../../packages/search/src/tools.ts';
import { Code } from '../support/code.ts';
import { HubProcess } from '../support/hub-process.ts';
import { LanguageServer } from './language-server.ts';
import { describeMachine, median, printTable, timed } from './measure.ts';

const SERVERS: Record<string, string[]> = {
  ts: [path.resolve(import.meta.dirname, '../../node_modules/.bin/tsc'), '--lsp', '--stdio'],
  py: ['pyright-langserver', '--stdio'],
  go: ['gopls'],
  rs: ['rust-analyzer'],
};
/** The language calls these by itself, so their uses do not spell their names. */
const IMPLICIT = /^(?:constructor$|__\w+__$|\[)/;
const COMMENT = /^\s*(?:\/\/|\/?\*|#(?![\w[]))/;
const NOT_OWN = /(?:^|\/)(?:\.\.|node_modules|\.venv|dist)\//;
const LIMIT = 200;
const MAX_SYMBOLS_OF_A_FILE = 8;

interface Definition {
  id: string;
  path: string;
  name: string;
  line: number;
}

interface Item {
  chunk_id: string;
  path: string;
  kind: string;
  depth: number;
  line: number;
}

const command = new Command('npm run bench:references --')
  .argument('<repositories...>', 'checkouts with their dependencies installed')
  .option('--methods <count>', 'how many methods of each to ask about', '70')
  .option('--files <count>', 'how many files of each to ask about', '15')
  .option('--with-server', 'let the hub use language servers of its own')
  .option('--mistakes <file>', 'write each disagreement there')
  .parse();
const options = command.opts<{
  methods: string;
  files: string;
  withServer?: true;
  mistakes?: string;
}>();
const fromCaller = (given: string): string => path.resolve(process.env.INIT_CWD ?? '.', given);
const mistakesFile = options.mistakes && fromCaller(options.mistakes);

/** The order depends on the names alone, so each run has the same sample. */
function shuffled<Each>(all: Each[], nameOf: (each: Each) => string): Each[] {
  const keyed = all.map((each) => ({ each, key: sha256Hex(nameOf(each)) }));
  return keyed.sort((left, right) => (left.key < right.key ? -1 : 1)).map(({ each }) => each);
}

class Comparison {
  readonly counts = {
    methods: 0,
    usages: 0,
    resolved: 0,
    compiler: 0,
    resolvedUsages: 0,
    right: 0,
    unjudged: 0,
    found: 0,
    importers: 0,
    foundImporters: 0,
  };
  readonly times: number[] = [];

  constructor(
    private readonly code: Code,
    private readonly server: LanguageServer,
  ) {}

  async definitionsOf(item: Item): Promise<[own: Definition | undefined, all: Set<string>]> {
    const name = item.chunk_id.replace(/~.*/, '').replace(/^[^#]*#(?:.*\.)?/, '');
    const all = await this.ask<{ results: Item[] }>({ symbol: name });
    const own = all.results.find(({ chunk_id }) => chunk_id === item.chunk_id);
    const places = new Set(all.results.map((each) => `${each.path}:${each.line}`));
    return [own && { id: own.chunk_id, path: own.path, line: own.line, name }, places];
  }

  /** A definition, or a link in a comment, is no usage. */
  async trueUsages(item: Item): Promise<[Definition, usages: string[], all: string[]] | undefined> {
    const [own, definitions] = await this.definitionsOf(item);
    if (!own || IMPLICIT.test(own.name)) return undefined;
    const places = await this.server.references(own.path, own.line, own.name);
    const isUsage = (place: string): boolean =>
      !definitions.has(place) && !NOT_OWN.test(place) && !COMMENT.test(this.textAt(place));
    return places.length > 0 ? [own, places.filter(isUsage), places] : undefined;
  }

  async compareMethod(item: Item): Promise<void> {
    const [own, usages = [], all = []] = (await this.trueUsages(item)) ?? [];
    if (!own || usages.length > LIMIT) return;
    const input = { symbol: own.id, kind: 'usages' };
    const { results, has_more } = await this.ask<ReferenceReply>(input);
    this.times.push(await timed(() => this.code.call('find', input)));
    for (const file of has_more ? new Set(usages.map((place) => place.replace(/:\d+$/, ''))) : [])
      results.push(...(await this.ask<ReferenceReply>({ ...input, filter_path: file })).results);
    const ours = new Map(results.map((hit) => [`${hit.path}:${hit.line}`, hit]));

    const { counts } = this;
    counts.methods++;
    counts.usages += usages.length;
    for (const place of usages) {
      const basis = ours.get(place)?.basis;
      if (basis) counts.found++;
      if (!basis || basis === 'name') this.note(basis ?? 'missed', own.id, place);
    }
    for (const [place, { basis, path: file, line }] of ours) {
      if (basis === 'name') continue;
      if (basis === 'compiler') counts.compiler++;
      counts.resolved++;
      if (usages.includes(place)) counts.resolvedUsages++;
      // A server lists references only within one build, but can follow a name from outside it.
      const targets = all.includes(place)
        ? all
        : await this.server.definitions(file, line, own.name);
      if (targets.some((target) => all.includes(target))) counts.right++;
      else if (targets.length > 0) this.note('wrong', own.id, place);
      else counts.unjudged++;
    }
  }

  /** Its true importers are the files that name one of its outermost symbols. */
  async compareFile(file: string, outline: Item[]): Promise<void> {
    const importers = new Set<string>();
    const outermost = outline.filter(
      ({ depth, kind }) => depth === 0 && !/Method|Impl|Block|Test/.test(kind),
    );
    for (const item of outermost.slice(0, MAX_SYMBOLS_OF_A_FILE)) {
      const [, usages = []] = (await this.trueUsages(item)) ?? [];
      for (const place of usages) importers.add(place.replace(/:\d+$/, ''));
    }
    importers.delete(file);
    const input = { symbol: file, kind: 'dependents' };
    const { results, has_more } = await this.ask<{ results: Item[]; has_more?: true }>(input);
    for (const importer of importers) {
      const some = has_more
        ? (await this.ask<{ results: Item[] }>({ ...input, filter_path: importer })).results
        : results;
      this.counts.importers++;
      if (some.some((each) => each.path === importer)) this.counts.foundImporters++;
      else this.note('importer', file, `${importer}:1`);
    }
  }

  /** Parsing or loading a repository for the first time can outlast a call. */
  private async ask<Reply>(input: object): Promise<Reply> {
    for (;;) {
      const reply = await this.code.call<Reply & Pick<ReferenceReply, 'warnings'>>('find', {
        ...input,
        limit: LIMIT,
      });
      if (
        !/files_not_parsed|still loading|not answered in time/.test(JSON.stringify(reply.warnings))
      )
        return reply;
      await sleep(200);
    }
  }

  private textAt(place: string): string {
    const [, file = '', line] = /(.*):(\d+)$/.exec(place) ?? [];
    return (
      readFileSync(path.join(this.code.root, file), 'utf8').split('\n')[Number(line) - 1] ?? ''
    );
  }

  private note(kind: string, id: string, place: string): void {
    if (mistakesFile)
      appendFileSync(mistakesFile, `${kind}\t${id}\t${place}\t${this.textAt(place).trim()}\n`);
  }
}

async function rowOf(root: string, hub: HubProcess): Promise<(string | number)[]> {
  const git = (...words: string[]): string =>
    execFileSync('git', words, { cwd: root, encoding: 'utf8' }).trim();
  const all = git('ls-files')
    .split('\n')
    .filter((file) => roleOfPath(file) === 'source');
  const [ending = '', files = []] =
    Object.keys(SERVERS)
      .map(
        (each) =>
          [
            each,
            all.filter((file) => file.endsWith(`.${each}`) && !/(?:^|\/)\./.test(file)),
          ] as const,
      )
      .sort(([, left], [, right]) => right.length - left.length)[0] ?? [];
  const code = new Code(await hub.connect(), await hub.add(root));
  await code.ready();
  const outlines = new Map<string, Item[]>();
  for (const file of files)
    outlines.set(
      file,
      (await code.call<{ results: Item[] }>('explore', { target: file, limit: 1000 })).results,
    );

  const server = await LanguageServer.start(root, SERVERS[ending] ?? []);
  const comparison = new Comparison(code, server);
  try {
    const methods = [...outlines.values()].flat().filter(({ kind }) => kind === 'Method');
    for (const method of shuffled(methods, ({ chunk_id }) => chunk_id)) {
      if (comparison.counts.methods < Number(options.methods))
        await comparison.compareMethod(method);
    }
    for (const [file, outline] of shuffled([...outlines], ([name]) => name).slice(
      0,
      Number(options.files),
    ))
      await comparison.compareFile(file, outline);
  } finally {
    server.stop();
  }
  const { usages, resolved, right, unjudged, found, importers, foundImporters } = comparison.counts;
  return [
    `${path.basename(root)} at ${git('rev-parse', '--short=10', 'HEAD')}`,
    usages,
    right / (resolved - unjudged),
    unjudged,
    comparison.counts.resolvedUsages / usages,
    comparison.counts.compiler / resolved,
    found / usages,
    `${foundImporters} of ${importers}`,
    median(comparison.times),
  ];
}

const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-bench-'));
const workspaces = command.args.flatMap((root) => ['--workspace', fromCaller(root)]);
const hub = await HubProcess.start({
  stateDirectory: path.join(scratch, 'state'),
  args: ['--embeddings', 'off', ...(options.withServer ? ['--enable-runner', ...workspaces] : [])],
});
try {
  if (mistakesFile) writeFileSync(mistakesFile, '');
  const rows: (string | number)[][] = [
    [
      'Repository',
      'True usages',
      'Precision of resolved',
      'Resolved where the server knows nothing',
      'Share resolved',
      'Of those, from the compiler',
      'Share found',
      'Importers found',
      'Warm call, ms',
    ],
  ];
  for (const root of command.args.map(fromCaller)) rows.push(await rowOf(root, hub));
  console.log(`${describeMachine()}\n`);
  printTable(rows);
} finally {
  await hub.stop();
  rmSync(scratch, { recursive: true, force: true });
}
