import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { keyOfStamps } from '../files/file-stamp.ts';
import { findGitLayout, type GitLayout } from '../files/git-layout.ts';
import { Rounds } from '../rounds.ts';
import { type ExecuteGit, executeGit, type GitJob } from './execute-git.ts';
import { pathsOfBranches, pathsOfHead } from './ref-files.ts';
import {
  type GitOutput,
  type GitPlace,
  runGit,
  splitOutput,
  streamGit,
  withoutFilters,
} from './run-git.ts';

export const COMMIT_SHAPE = /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/;

/** Nearly every call asks about refs, which seldom move. So those answers outlast the call. */
const answersAboutRefs = new LRUCache<string, { stamps: string; answer: string }>({ max: 1000 });

/** Looking for untracked files reads every folder, so calls that ask at once share one look. */
const untrackedRounds = new LRUCache<string, Rounds<string | undefined>>({ max: 64 });

export interface Difference {
  path: string;
  /** The earlier state had no file here. */
  isNew: boolean;
}

/** What a command reads: only `HEAD`, only refs, the worktree's folders, or the contents of its files too. */
type Reads = 'head' | 'branches' | 'folders' | 'files';

export interface Removal {
  /** The last commit that had the file. */
  parent: string;
  renamedTo: string | undefined;
}

/**
 * What Git says about a project's folder, for one call: each question is asked once. Paths start at
 * that folder. An answer is undefined where there is no repository, or Git cannot run.
 */
export class Checkout {
  /** What Git said when it last gave no answer, as a sentence. */
  problem: string | undefined;
  private readonly answers = new Map<string, Promise<string | undefined>>();
  private found: { place: (GitPlace & GitLayout) | undefined } | undefined;

  constructor(
    readonly root: string,
    private readonly deadline: number,
    private readonly execute: ExecuteGit = executeGit,
  ) {}

  get isInRepository(): boolean {
    return this.place !== undefined;
  }

  /** Also undefined before the first commit. */
  async head(): Promise<string | undefined> {
    return (await this.ask(['rev-parse', '--verify', '--quiet', 'HEAD'], 'head'))?.trim();
  }

  /** Also undefined if HEAD is detached. */
  async branch(): Promise<string | undefined> {
    const ref = await this.ask(['symbolic-ref', '--quiet', 'HEAD'], 'head');
    return ref?.trim().replace(/^refs\/heads\//, '');
  }

  get isAtTop(): boolean {
    return this.place?.top === this.root;
  }

  async isShallow(): Promise<boolean | undefined> {
    const answer = await this.ask(['rev-parse', '--is-shallow-repository']);
    return answer === undefined ? undefined : answer.trim() === 'true';
  }

  /** The hash of the commit that a caller's revision names. It is never taken for an option. */
  async commitOf(revision: string): Promise<string | undefined> {
    const verify = async (name: string): Promise<string | undefined> => {
      const id = (
        await this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', name])
      )?.trim();
      return id && COMMIT_SHAPE.test(id) ? id : undefined;
    };
    const object = revision.startsWith('-') ? undefined : await verify(revision);
    return object && verify(`${object}^{commit}`);
  }

  /** `name` starts with a commit's hash. */
  async blobSize(name: string): Promise<number | undefined> {
    const [type, size] = await Promise.all(
      ['-t', '-s'].map((fact) => this.ask(['cat-file', fact, name])),
    );
    return type?.trim() === 'blob' ? Number(size) : undefined;
  }

  /** The last rule that matches a path which is not tracked. It may be a `!` rule. */
  async ignoreRuleFor(
    file: string,
  ): Promise<{ source: string; line: number; pattern: string } | undefined> {
    const args = ['check-ignore', '--verbose', '-z', '--stdin'];
    const output = this.place && (await runGit(this.place, args, { input: `./${file}\0` }));
    const [source, line, pattern] = splitOutput(output ?? '');
    return source && pattern ? { source, line: Number(line), pattern } : undefined;
  }

  /** Those of the paths that Git ignores. They need not exist, and a final slash marks a folder. */
  async ignoredAmong(files: string[]): Promise<string[]> {
    const input = files.map((file) => `./${file}\0`).join('');
    const args = ['check-ignore', '-z', '--stdin'];
    const output = this.place && (await runGit(this.place, args, { input }));
    return splitOutput(output ?? '').map((file) => file.slice('./'.length));
  }

  /**
   * Gives the cause if Git failed. The caller must switch off what would run a diff's programs.
   * `excluded` are folders to leave out, for a command that ends with `--` and its paths.
   */
  async stream(
    args: string[],
    output: GitOutput,
    excluded: string[] = [],
  ): Promise<string | undefined> {
    return this.place ? streamGit(this.place, args, output, excluded) : 'There is no repository.';
  }

  /** Untracked files count. */
  async isDirty(within = '.'): Promise<boolean | undefined> {
    const uncommitted = await this.uncommitted(within);
    return uncommitted && uncommitted.length > 0;
  }

  async isTracked(file: string): Promise<boolean | undefined> {
    const listed = await this.ask(['ls-files', '-z', '--', file]);
    return listed === undefined ? undefined : listed !== '';
  }

  async trackedFiles(): Promise<string[] | undefined> {
    const listed = await this.ask(['ls-files', '-z', '--cached']);
    return listed === undefined ? undefined : splitOutput(listed);
  }

  /** All that is tracked or not ignored. A submodule or a nested repository is one entry. */
  async entries(): Promise<string[] | undefined> {
    const listed = await this.ask(['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
    return listed === undefined ? undefined : splitOutput(listed).map(withoutFinalSlash);
  }

  /** The outermost folders that are neither tracked nor ignored, empty ones too. */
  async untrackedFolders(): Promise<string[] | undefined> {
    const listed = await this.ask([
      'ls-files',
      '-z',
      '--others',
      '--exclude-standard',
      '--directory',
    ]);
    if (listed === undefined) return undefined;
    return splitOutput(listed)
      .filter((entry) => entry.endsWith('/'))
      .map(withoutFinalSlash);
  }

  /** The URL of each Git remote, as it is written and as each `insteadOf` would rewrite it. */
  async remoteUrls(): Promise<string[]> {
    const keys = '^(remote\\..*\\.url|url\\..*\\.insteadof)$';
    const listed = await this.ask(['config', '-z', '--get-regexp', keys]);
    const settings = splitOutput(listed ?? '').map((setting) => setting.split('\n'));
    const urls = settings.flatMap(([key, url = '']) => (key?.startsWith('remote.') ? url : []));
    const rewritten = settings.flatMap(([key = '', start = '']) => {
      const base = /^url\.(.*)\.insteadof$/s.exec(key)?.[1];
      const fitting = base ? urls.filter((url) => url.startsWith(start)) : [];
      return fitting.map((url) => `${base}${url.slice(start.length)}`);
    });
    return [...urls, ...rewritten];
  }

  /** The file that `core.excludesFile` names. */
  async excludesFile(): Promise<string | undefined> {
    const named = await this.ask(['config', '--path', '--get', 'core.excludesFile']);
    return named && this.place && path.resolve(this.place.top, named.trimEnd());
  }

  /** What was committed since, and what is uncommitted. Undefined for an unknown commit too. */
  async differencesFrom(commit: string): Promise<Difference[] | undefined> {
    if (!COMMIT_SHAPE.test(commit)) return undefined;
    const [committed, uncommitted] = await Promise.all([
      this.differencesBetween(commit, 'HEAD'),
      this.uncommitted(),
    ]);
    return uncommitted && committed?.concat(uncommitted);
  }

  /** The files that the commit lacks, tracked or not. It costs half of `differencesFrom`, which compares the others too. */
  async addedSince(commit: string): Promise<string[] | undefined> {
    if (!COMMIT_SHAPE.test(commit)) return undefined;
    const options = [
      '--cached',
      '-z',
      '--relative',
      '--no-renames',
      '--name-only',
      '--diff-filter=AU',
    ];
    const [staged, untracked] = await Promise.all([
      this.ask(['diff-index', ...options, commit, '--']),
      this.ask(['ls-files', '-z', '--others', '--exclude-standard'], 'folders'),
    ]);
    if (staged === undefined || untracked === undefined) return undefined;
    return splitOutput(staged + untracked);
  }

  /** Both are hashes, or `HEAD`. */
  async differencesBetween(from: string, to: string): Promise<Difference[] | undefined> {
    const options = ['-r', '-z', '--relative', '--no-renames', '--name-status'];
    const output = await this.ask(['diff-tree', ...options, from, to, '--']);
    if (output === undefined) return undefined;

    const fields = splitOutput(output);
    const differences: Difference[] = [];
    for (let at = 0; at < fields.length; at += 2) {
      differences.push({ path: fields[at + 1] as string, isNew: fields[at] === 'A' });
    }
    return differences;
  }

  /** The tracked files whose edits Git has been told to overlook. */
  async overlookedFiles(): Promise<string[] | undefined> {
    const listed = await this.ask(['ls-files', '-z', '-v']);
    const flagged =
      listed === undefined
        ? undefined
        : splitOutput(listed).filter((line) => /^[a-zS] /.test(line));
    return flagged?.map((line) => line.slice('S '.length));
  }

  /** The ignored files that lie outside every ignored folder. */
  async ignoredFiles(): Promise<string[]> {
    const listed = await this.ask([
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ]);
    return splitOutput(listed ?? '').filter((entry) => !entry.endsWith('/'));
  }

  /** For the questions of `Commits`, whose commands read no file of the worktree. */
  askOfCommits(
    args: string[],
    options?: Pick<GitJob, 'input' | 'encoding'>,
  ): Promise<string | undefined> {
    return options && this.place ? runGit(this.place, args, options) : this.ask(args);
  }

  /** For a command that only lists branches or worktrees. */
  askOfBranches(args: string[]): Promise<string | undefined> {
    return this.ask(args, 'branches');
  }

  async isInHead(file: string): Promise<boolean> {
    return Boolean(await this.ask(['ls-tree', '-z', '--name-only', 'HEAD', '--', file]));
  }

  /** `commit` is a hash. Undefined too if it has no such file. No filter is applied. */
  textAt(commit: string, file: string): Promise<string | undefined> {
    return this.ask(['cat-file', 'blob', `${commit}:./${file}`]);
  }

  async lastCommitOf(file: string): Promise<string | undefined> {
    return (await this.ask(['rev-list', '-1', 'HEAD', '--', file]))?.trim() || undefined;
  }

  /** For a file that HEAD lacks: how it left, if a commit after `since` took it away. */
  async removalOf(file: string, since: string): Promise<Removal | undefined> {
    if (!COMMIT_SHAPE.test(since)) return undefined;
    const listed = await this.ask(['rev-list', '-1', `${since}..HEAD`, '--', file]);
    const commit = listed?.trim();
    const parent =
      commit && (await this.ask(['rev-parse', '--verify', '--quiet', `${commit}^`]))?.trim();
    if (!commit || !parent) return undefined;

    const options = [
      '-r',
      '-z',
      '--relative',
      '--find-renames',
      '--diff-filter=R',
      '--name-status',
    ];
    const fields = splitOutput((await this.ask(['diff-tree', ...options, parent, commit])) ?? '');
    const composed = file.normalize();
    const from = fields.findIndex((field, at) => at % 3 === 1 && field.normalize() === composed);
    return { parent, renamedTo: from < 0 ? undefined : fields[from + 1] };
  }

  async uncommitted(within = '.'): Promise<Difference[] | undefined> {
    const { place } = this;
    // Looking inside a submodule would run Git under that one's configuration.
    const options = ['--no-renames', '--untracked-files=all', '--ignore-submodules=dirty'];
    const output = await this.ask(
      ['status', '--porcelain', '-z', ...options, '--', within],
      'files',
    );
    if (!place || output === undefined) return undefined;

    // Folders are counted, since on macOS Git may spell their names with fewer characters.
    const depth = path.relative(place.top, this.root).split('/').filter(Boolean).length;
    return splitOutput(output).map((line) => ({
      path: withoutFinalSlash(line.slice('XY '.length).split('/').slice(depth).join('/')),
      isNew: /[A?]/.test(line.slice(0, 2)),
    }));
  }

  private get place(): (GitPlace & GitLayout) | undefined {
    if (!this.found) {
      const { root: folder, deadline } = this;
      const layout = findGitLayout(folder);
      const execute: ExecuteGit = async (job) => {
        const outcome = await this.execute(job);
        this.problem = outcome.problem ?? this.problem;
        return outcome;
      };
      this.found = { place: layout && { ...layout, folder, deadline, execute } };
    }
    return this.found.place;
  }

  private ask(args: string[], reads?: Reads): Promise<string | undefined> {
    const key = args.join('\0');
    const answer = this.answers.get(key) ?? this.run(args, reads);
    this.answers.set(key, answer);
    return answer;
  }

  private async run(args: string[], reads?: Reads): Promise<string | undefined> {
    const { place } = this;
    if (!place) return undefined;
    if (!reads) return runGit(place, args);
    if (reads === 'files') return runGit(place, args, { settings: await withoutFilters(place) });

    const question = [place.folder, ...args].join('\0');
    if (reads === 'folders') {
      const rounds = untrackedRounds.get(question) ?? new Rounds();
      untrackedRounds.set(question, rounds);
      return rounds.join(() => runGit(place, args));
    }

    const stamps = keyOfStamps(reads === 'head' ? pathsOfHead(place) : pathsOfBranches(place));
    const known = answersAboutRefs.get(question);
    if (known?.stamps === stamps) return known.answer;
    const answer = await runGit(place, args);
    if (answer !== undefined) answersAboutRefs.set(question, { stamps, answer });
    return answer;
  }
}

function withoutFinalSlash(entry: string): string {
  return entry.endsWith('/') ? entry.slice(0, -1) : entry;
}
