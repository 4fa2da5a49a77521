/** Tells code that has changed in this worktree from code that has not reached it yet. */
import path from 'node:path';
import { type Project, preview, unlessRefused } from '@repohub/core';
import { findGitLayout } from '@repohub/core/files';
import { type Checkout, COMMIT_SHAPE, Commits } from '@repohub/core/git';
import { LRUCache } from 'lru-cache';
import { type Anchor, hashOf, IMPORTED, MAX_FILE_BYTES } from './anchor.ts';
import { type SourceFiles, textOfBlob } from './source-file.ts';

const MAX_BRANCHES = 50;
const MAX_VERSIONS = 50;
const MAX_READ_BYTES = 32 * 1024 * 1024;
const MAX_NAME_LENGTH = 100;
const REMEMBERED_READINGS = 4;

interface Branch {
  name: string;
  commit: string;
}

/** Whether a file's text has what an anchor cites. */
type Test = (text: string) => boolean;

/** Each text that a file has in some commits, with those commits. */
type Versions = { text: string; commits: string[] }[];

/** It serves one call, whose checkout asks Git each question once. */
export class OtherBranches {
  private readonly commits: Commits;
  /** Many memos cite one file, and each reading of it starts Git twice. */
  private readonly readings = new LRUCache<string, Promise<Versions>>({ max: REMEMBERED_READINGS });

  constructor(
    private readonly project: Project,
    private readonly checkout: Checkout,
    private readonly files: SourceFiles,
  ) {
    this.commits = new Commits(checkout);
  }

  /** The branch that has the cited text, if this worktree's own history never had it. */
  async find(anchor: Anchor, cited: string | undefined): Promise<string | undefined> {
    const { origin } = anchor;
    if (!this.checkout.isInRepository) return undefined;
    if (origin.worktree === this.project.id && origin.branch === (await this.checkout.branch()))
      return undefined;

    const hasIt: Test = (text) =>
      anchor.lines && cited ? `\n${text}`.includes(`\n${cited}`) : hashOf(text) === anchor.fileHash;
    const branch =
      (await this.committedOn(anchor, hasIt)) ??
      (await this.uncommittedOn(anchor, hasIt)) ??
      (await this.onAnotherMachine(anchor, hasIt));
    if (!branch || (await this.wasHere(anchor, branch, hasIt))) return undefined;
    return preview(branch.name, MAX_NAME_LENGTH);
  }

  private async committedOn(anchor: Anchor, hasIt: Test): Promise<Branch | undefined> {
    const options = ['--no-merged=HEAD', '--sort=-committerdate', `--count=${MAX_BRANCHES}`];
    const format = '--format=%(objectname) %(refname:lstrip=2)';
    const listing = await this.checkout.askOfBranches([
      'for-each-ref',
      ...options,
      format,
      'refs/heads',
      'refs/remotes',
    ]);
    const branches = linesOf(listing)
      .map((line) => ({ commit: line.split(' ')[0] as string, name: line.split(' ')[1] as string }))
      .filter(({ name }) => !name.endsWith('/HEAD'));
    const having = await this.having(
      branches.map(({ commit }) => commit),
      anchor.path,
      hasIt,
    );
    const found = branches.filter(({ commit }) => having.has(commit));
    return found.find(({ name }) => name === anchor.origin.branch) ?? found[0];
  }

  private async uncommittedOn(anchor: Anchor, hasIt: Test): Promise<Branch | undefined> {
    const { root } = this.project;
    const top = findGitLayout(root)?.top ?? root;
    const listing = (await this.checkout.askOfBranches(['worktree', 'list', '--porcelain'])) ?? '';
    for (const entry of listing.split('\n\n').slice(0, MAX_BRANCHES)) {
      const [, folder, commit, name] =
        /^worktree (.+)\nHEAD (\w+)(?:\nbranch refs\/heads\/(.+))?/.exec(entry) ?? [];
      if (!folder || !commit || folder === top) continue;
      const boundary = { root: path.join(folder, path.relative(top, root)) };
      const file = unlessRefused(() => this.files.read(boundary, anchor.path, 'the file'));
      if (file && hasIt(file.text)) return { commit, name: name ?? commit.slice(0, 12) };
    }
    return undefined;
  }

  /** A teammate's memo can arrive before its commit does, or cite what that commit lacks. */
  private async onAnotherMachine(anchor: Anchor, hasIt: Test): Promise<Branch | undefined> {
    const { worktree, commit, branch } = anchor.origin;
    if (worktree !== IMPORTED || !commit || !COMMIT_SHAPE.test(commit)) return undefined;
    const name = branch ?? commit.slice(0, 12);
    if (!(await this.checkout.commitOf(commit)))
      return { commit, name: `${name} (not fetched, or not pushed)` };
    const wasCommitted = (await this.having([commit], anchor.path, hasIt)).has(commit);
    return wasCommitted ? undefined : { commit, name: `${name} (uncommitted where it was cited)` };
  }

  /** A squash or a cherry-pick brings the text without its commit, so each version since the fork counts. */
  private async wasHere(anchor: Anchor, branch: Branch, hasIt: Test): Promise<boolean> {
    const head = await this.checkout.head();
    if (!head) return false;
    const before = `--min-age=${Math.floor(anchor.origin.time / 1000)}`;
    const start =
      (await this.commits.forkPoint(head, [branch.commit])) ??
      (await this.lines(['rev-list', '-1', before, head, '--']))[0];
    const range = start ? `${start}..${head}` : head;
    const since = await this.lines(['rev-list', `-${MAX_VERSIONS}`, range, '--', anchor.path]);
    const having = await this.having([start ?? head, head, ...since], anchor.path, hasIt);
    return having.size > 0 || since.length === MAX_VERSIONS;
  }

  /** Those of the commits whose file passes the test. */
  private async having(commits: string[], file: string, hasIt: Test): Promise<Set<string>> {
    const key = `${commits} ${file}`;
    const reading = this.readings.get(key) ?? this.versionsOf(file, commits);
    this.readings.set(key, reading);
    return new Set(
      (await reading).flatMap((version) => (hasIt(version.text) ? version.commits : [])),
    );
  }

  private async versionsOf(file: string, commits: string[]): Promise<Versions> {
    const blobs =
      (await this.commits.blobsAt(commits.map((commit) => ({ commit, path: file })))) ?? [];
    let room = MAX_READ_BYTES;
    const versions = [
      ...new Map(blobs.flatMap((blob) => (blob ? [[blob.id, blob]] : []))).values(),
    ];
    const read = versions.filter(({ size }) => {
      room -= size;
      return size <= MAX_FILE_BYTES && room >= 0;
    });
    const contents = (await this.commits.contentsOf(read)) ?? [];
    return contents.map((bytes, at) => ({
      text: textOfBlob(bytes),
      commits: commits.filter((_, place) => blobs[place]?.id === read[at]?.id),
    }));
  }

  private async lines(args: string[]): Promise<string[]> {
    return linesOf(await this.checkout.askOfCommits(args));
  }
}

function linesOf(output = ''): string[] {
  return output.split('\n').filter(Boolean);
}
