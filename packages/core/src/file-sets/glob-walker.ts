import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { checkDeadline } from '../deadline.ts';
import { statIfPresent, unlessMissing } from '../files/if-present.ts';
import { mayBeMisnamed } from '../files/index.ts';
import type { Pacer } from '../files/pacer.ts';
import { METADATA_FOLDERS } from '../project.ts';
import { isInside, resolveLinks } from '../safe-paths.ts';
import type { Globs, PathGlob } from './globs.ts';
import type { FileSet, Listing } from './listing.ts';

/** One listing in progress. */
export interface Walk {
  set: FileSet;
  globs: Globs;
  listing: Listing;
  pacer: Pacer;
  deadline: number;
}

type Kind = Pick<Dirent, 'isDirectory' | 'isSymbolicLink'>;

/** Adds every file that one glob covers, whether Git ignores it or not. Gives whether there was any. */
export async function walkGlob(walk: Walk, glob: PathGlob): Promise<boolean> {
  const walker = new GlobWalker(walk, glob);
  await walker.start();
  return walker.hasMatched;
}

class GlobWalker {
  hasMatched = false;
  /** The linked folders that the walk is inside of now, so that a loop of links ends. */
  private readonly linkedFolders = new Set<string>();
  private readonly listing: Listing;

  constructor(
    private readonly walk: Walk,
    private readonly glob: PathGlob,
  ) {
    this.listing = walk.listing;
  }

  async start(): Promise<void> {
    const { root, followsLinks } = this.walk.set;
    const { base } = this.glob;
    const parent = posix.join(root, posix.dirname(base));
    // The listing does not depend on the folder above, since a build changes the project's top each time.
    this.listing.dependOn(posix.join(root, base));
    if (
      this.walk.globs.excludes(base) ||
      base.split('/').some((name) => METADATA_FOLDERS.has(name))
    )
      return;

    const realParent = resolveLinks(parent);
    if (realParent !== parent && !(followsLinks && isInside(root, realParent))) {
      this.listing.unseen.push(base);
      return;
    }
    const stats = unlessMissing(base, () => lstatSync(`${root}/${base}`));
    if (stats) await this.visit(base, stats, base !== '' && this.glob.matches(base));
  }

  private async visit(path: string, kind: Kind, isCovered: boolean): Promise<void> {
    if (kind.isDirectory()) return this.visitFolder(path, isCovered);
    if (isCovered) this.add(path);
    if (kind.isSymbolicLink() && this.walk.set.followsLinks) await this.follow(path, isCovered);
  }

  private async visitFolder(folder: string, isCovered: boolean): Promise<void> {
    if (!isCovered && folder !== '' && !this.glob.mayMatchBelow(folder)) return;
    const {
      set: { root, listsFolders },
      globs,
      pacer,
      deadline,
    } = this.walk;
    checkDeadline(deadline);
    if (pacer.isDue()) await pacer.rest();

    this.listing.dependOn(`${root}/${folder}`);
    const isListed = listsFolders && folder !== '' && (isCovered || this.glob.matchesAllIn(folder));
    if (isListed) {
      this.hasMatched = true;
      this.listing.folders.add(folder);
    }
    const list = (): Dirent[] => readdirSync(`${root}/${folder}`, { withFileTypes: true });
    for (const child of unlessMissing(folder, list) ?? []) {
      const path = folder === '' ? child.name : `${folder}/${child.name}`;
      if (globs.excludesName(path)) continue;
      if (METADATA_FOLDERS.has(child.name)) {
        if (isListed) this.listing.unseen.push(path);
        continue;
      }
      const isMatch = isCovered || this.glob.matches(path);
      if (!child.isFile()) await this.visit(path, child, isMatch);
      else if (isMatch) this.add(path);
    }
  }

  private async follow(link: string, isCovered: boolean): Promise<void> {
    const { root } = this.walk.set;
    this.listing.dependOn(`${root}/${link}`);
    const stats = statIfPresent(`${root}/${link}`);
    const isWanted = isCovered || (stats?.isDirectory() && this.glob.mayMatchBelow(link));
    if (!stats || !isWanted) return;

    const target = resolveLinks(`${root}/${link}`);
    const relative = posix.relative(root, target);
    if (!isInside(root, target) || relative.split('/').some((name) => METADATA_FOLDERS.has(name))) {
      this.listing.unseen.push(link);
    } else if (!stats.isDirectory()) {
      this.add(relative);
    } else if (!this.linkedFolders.has(target)) {
      this.linkedFolders.add(target);
      await this.visitFolder(link, isCovered);
      this.linkedFolders.delete(target);
    }
  }

  private add(path: string): void {
    this.hasMatched = true;
    if (mayBeMisnamed(path)) this.listing.unseen.push(path);
    this.listing.add(path, JSON.stringify(this.glob.source));
  }
}
