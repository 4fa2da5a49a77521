import { posix } from 'node:path';
import { checkDeadline, type Project } from '@repohub/core';
import { filesAt } from '@repohub/core/contents';
import { Pacer, statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { type Anchor, MAX_FILE_BYTES } from './anchor.ts';
import { inodeOf } from './source-file.ts';

const MAX_CANDIDATES = 200;
/** The file system's clock runs a little behind ours. */
const CLOCK_SLACK_MS = 25;

interface NewFile {
  path: string;
  inode: string;
  changedAt: number;
}

/** Suggests where a cited file may have gone. It serves one call, and lists each set of files once. */
export class RenameCandidates {
  private readonly listings = new Map<string | undefined, Promise<NewFile[]>>();

  constructor(
    private readonly project: Project,
    private readonly checkout: Checkout,
    private readonly deadline: number,
  ) {}

  /** The likeliest first. A file that was already there beside the cited one is a copy, not it. */
  async for({ path, origin }: Anchor): Promise<string[]> {
    const listing = this.listings.get(origin.commit) ?? this.list(origin.commit);
    this.listings.set(origin.commit, listing);

    const since = origin.worktree === this.project.id ? origin.time - CLOCK_SLACK_MS : 0;
    const likelihood = (file: NewFile): number =>
      4 * Number(file.inode === origin.inode) +
      2 * Number(posix.basename(file.path) === posix.basename(path)) +
      Number(posix.dirname(file.path) === posix.dirname(path)) +
      Number(posix.extname(file.path) === posix.extname(path));
    return (await listing)
      .filter((file) => file.inode === origin.inode || file.changedAt >= since)
      .map((file) => ({ path: file.path, likelihood: likelihood(file) }))
      .sort((left, right) => right.likelihood - left.likelihood)
      .slice(0, MAX_CANDIDATES)
      .map((file) => file.path);
  }

  private async list(commit: string | undefined): Promise<NewFile[]> {
    const pacer = new Pacer();
    const files: NewFile[] = [];
    for (const path of new Set(await this.pathsNotIn(commit))) {
      const stats = statIfPresent(`${this.project.root}/${path}`);
      if (stats?.isFile() && stats.size <= MAX_FILE_BYTES) {
        files.push({ path, inode: inodeOf(stats), changedAt: stats.ctimeMs });
      }
      if (!pacer.isDue()) continue;
      checkDeadline(this.deadline);
      await pacer.rest();
    }
    return files;
  }

  /** Where Git cannot say what is new since the commit, any file may be. */
  private async pathsNotIn(commit: string | undefined): Promise<string[]> {
    const differences = commit ? await this.checkout.differencesFrom(commit) : undefined;
    if (differences) return differences.filter((file) => file.isNew).map((file) => file.path);
    return (await this.checkout.entries()) ?? filesAt(this.project.root, '', this.deadline);
  }
}
