import { posix } from 'node:path';
import { checkDeadline, type Project } from '@repohub/core';
import { filesAt } from '@repohub/core/contents';
import { Pacer, statIfPresent } from '@repohub/core/files';
import type { Checkout } from '@repohub/core/git';
import { type Anchor, MAX_FILE_BYTES } from './anchor.ts';
import { inodeOf } from './source-file.ts';

const MAX_CANDIDATES = 200;
const MAX_RENAMES_IN_A_ROW = 8;
/** The file system's clock runs a little behind ours. */
const CLOCK_SLACK_MS = 25;

export interface RenameLeads {
  /** Where Git's history says that the file went. */
  renamedTo: string | undefined;
  /** Other files that it may be, the likeliest first. */
  paths: string[];
}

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

  /** Only new files are suggested: one that existed alongside the cited file is a sibling or a copy. */
  async for({ path, origin }: Anchor): Promise<RenameLeads> {
    const { renamedTo, lastSeenIn } = await this.trace(path, origin.commit);
    const listing = this.listings.get(lastSeenIn) ?? this.list(lastSeenIn);
    this.listings.set(lastSeenIn, listing);

    const since = origin.worktree === this.project.id ? origin.time - CLOCK_SLACK_MS : 0;
    const likelihood = (file: NewFile): number =>
      4 * Number(file.inode === origin.inode) +
      2 * Number(posix.basename(file.path) === posix.basename(path)) +
      Number(posix.dirname(file.path) === posix.dirname(path)) +
      Number(posix.extname(file.path) === posix.extname(path));
    const paths = (await listing)
      .filter(
        (file) => file.path !== path && (file.inode === origin.inode || file.changedAt >= since),
      )
      .map((file) => ({ path: file.path, likelihood: likelihood(file) }))
      .sort((left, right) => right.likelihood - left.likelihood)
      .slice(0, MAX_CANDIDATES)
      .map((file) => file.path);
    return { renamedTo, paths };
  }

  /** Follows the file through the commits since `anchoredIn`, to the last that had it. */
  private async trace(
    cited: string,
    anchoredIn: string | undefined,
  ): Promise<{ renamedTo?: string; lastSeenIn?: string }> {
    const { checkout } = this;
    let path = cited;
    for (let step = 0; anchoredIn && step < MAX_RENAMES_IN_A_ROW; step++) {
      const isPresent = statIfPresent(`${this.project.root}/${path}`) !== undefined;
      if (isPresent)
        return { renamedTo: path === cited ? undefined : path, lastSeenIn: anchoredIn };
      if (await checkout.isInHead(path)) return { lastSeenIn: await checkout.head() };
      const removal = await checkout.removalOf(path, anchoredIn);
      if (!removal?.renamedTo) return { lastSeenIn: removal?.parent ?? anchoredIn };
      path = removal.renamedTo;
    }
    return { lastSeenIn: anchoredIn };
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
    const added = commit ? await this.checkout.addedSince(commit) : undefined;
    return (
      added ?? (await this.checkout.entries()) ?? filesAt(this.project.root, '', this.deadline)
    );
  }
}
