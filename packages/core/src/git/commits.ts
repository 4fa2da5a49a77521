/** Questions about commits and how they are related. Every commit is named by its hash. */

import { LRUCache } from 'lru-cache';
import { type Checkout, COMMIT_SHAPE } from './checkout.ts';

const MAX_LOG_ENTRIES = 5000;
const MAX_BRANCHES = 50;

/** What a commit has at a path never changes. The entries still expire, since a partial clone gains blobs. */
const knownBlobs = new LRUCache<string, { blob: Blob | undefined }>({ max: 20_000, ttl: 60_000 });

/** One move of `HEAD` or of a branch. */
export interface RefMove {
  /** `HEAD`, or a branch's short name. */
  ref: string;
  to: string;
  parents: string[];
  /** The address of whoever moved it. */
  by: string;
  /** Git's own words, such as `commit (amend): …` or `pull: Fast-forward`. */
  action: string;
}

export interface Blob {
  id: string;
  size: number;
}

export class Commits {
  constructor(private readonly checkout: Checkout) {}

  /** The names that the repository's main line may have. */
  async mainBranches(): Promise<string[]> {
    const [remote] =
      (await this.lines(['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'])) ?? [];
    return remote ? [remote.replace('refs/remotes/origin/', '')] : ['main', 'master'];
  }

  /** The newest tips of the local branches that `HEAD` does not contain. */
  async unmergedTips(): Promise<string[]> {
    const options = ['--no-merged=HEAD', '--sort=-committerdate', `--count=${MAX_BRANCHES}`];
    return (
      (await this.lines(['for-each-ref', ...options, '--format=%(objectname)', 'refs/heads'])) ?? []
    );
  }

  /** The commits that `tip` contains and none of `others` does. One of `others` may be gone. */
  async only(tip: string, others: string[]): Promise<string[] | undefined> {
    if (![tip, ...others].every((id) => COMMIT_SHAPE.test(id))) return undefined;
    return this.lines(['rev-list', '--ignore-missing', tip, ...others.map((id) => `^${id}`), '--']);
  }

  /** The addresses of those who made commits up to `tip` since then, which no remote and none of `others` has. */
  async localCommitters(tip: string, others: string[], since: string): Promise<string[]> {
    const options = ['--format=%ce', '--no-show-signature', '--ignore-missing', `--since=${since}`];
    const excluded = [...others.map((other) => `^${other}`), '--not', '--remotes'];
    return (await this.lines(['log', ...options, tip, ...excluded, '--'])) ?? [];
  }

  /** Where `tip` left all of `others`. */
  async forkPoint(tip: string, others: string[]): Promise<string | undefined> {
    return (await this.lines(['merge-base', '--end-of-options', tip, ...others]))?.[0];
  }

  /** The reflog of this worktree's `HEAD`, or those of all branches. Each is newest first. */
  async moves(of: 'HEAD' | '--branches'): Promise<RefMove[]> {
    const options = ['--walk-reflogs', '--no-show-signature', `--max-count=${MAX_LOG_ENTRIES}`];
    const lines = await this.lines([
      'log',
      ...options,
      '--format=%gd%x00%H%x00%P%x00%ge%x00%gs',
      of,
      '--',
    ]);
    return (lines ?? []).map((line) => {
      const [selector = '', to = '', parents = '', by = '', action = ''] = line.split('\0');
      return { ref: selector.replace(/@\{.*/, ''), to, parents: parents.split(' '), by, action };
    });
  }

  /** What each commit has at each path. Undefined where that is no file, and as a whole if Git fails. */
  async blobsAt(
    places: { commit: string; path: string }[],
  ): Promise<(Blob | undefined)[] | undefined> {
    // A line feed would end the question early, so such a file counts as absent.
    const names = places.map(({ commit, path }) => `${commit}:./${path.replaceAll('\n', '?')}`);
    const keyOf = (name: string): string => `${this.checkout.root}\0${name}`;
    const found = names.map((name) => knownBlobs.get(keyOf(name)));
    const unknown = [...found.keys()].filter((at) => !found[at]);
    if (unknown.length === 0) return found.map((each) => each?.blob);

    // A commit that is missing may yet be fetched, so what it seems to lack is not kept.
    const commits = new Set(unknown.map((at) => places[at]?.commit));
    const input = [...unknown.map((at) => names[at]), ...commits, ''].join('\n');
    const output = await this.checkout.askOfCommits(['cat-file', '--batch-check'], { input });
    if (output === undefined) return undefined;
    const lines = output.split('\n');
    const present = new Set(lines.slice(unknown.length).map((line) => line.split(' commit ')[0]));
    for (const [line, at] of unknown.entries()) {
      const [, id, size] = /^([0-9a-f]+) blob (\d+)$/.exec(lines[line] ?? '') ?? [];
      found[at] = { blob: id ? { id, size: Number(size) } : undefined };
      if (present.has(places[at]?.commit)) knownBlobs.set(keyOf(names[at] as string), found[at]);
    }
    return found.map((each) => each?.blob);
  }

  /** Each version that a commit after `since`, up to `tip`, gave a file. The id of a deletion is all zeros. */
  async versionsSince(since: string, tip: string): Promise<{ path: string; id: string }[]> {
    if (![since, tip].every((id) => COMMIT_SHAPE.test(id))) return [];
    const options = ['--format=', '--raw', '-z', '--no-abbrev', '--no-renames', '--relative'];
    const range = [`--max-count=${MAX_LOG_ENTRIES}`, '--ignore-missing', tip, `^${since}`];
    const args = ['log', ...options, '--cc', '--no-show-signature', ...range, '--'];
    const output = (await this.checkout.askOfCommits(args)) ?? '';
    return Array.from(
      output.matchAll(/ ([0-9a-f]+) [A-Z]+\0([^\0]+)\0/g),
      ([, id = '', path = '']) => ({ path, id }),
    );
  }

  /** No filter is applied. */
  async contentsOf(blobs: Blob[]): Promise<Buffer[] | undefined> {
    if (blobs.length === 0) return [];
    const input = blobs.map(({ id }) => `${id}\n`).join('');
    const output = await this.checkout.askOfCommits(['cat-file', '--batch'], {
      input,
      encoding: 'latin1',
    });
    if (output === undefined) return undefined;
    let at = 0;
    return blobs.map(({ size }) => {
      const start = output.indexOf('\n', at) + 1;
      at = start + size + 1;
      return Buffer.from(output.slice(start, start + size), 'latin1');
    });
  }

  private async lines(args: string[]): Promise<string[] | undefined> {
    return (await this.checkout.askOfCommits(args))?.split('\n').filter(Boolean);
  }
}
