import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { checkDeadline, isInside, METADATA_FOLDERS, resolveLinks } from '@repohub/core';
import type { PathPattern } from '@repohub/core/contents';
import { mayBeMisnamed, Pacer, statIfPresent, unlessMissing } from '@repohub/core/files';
import { type FilePatterns, globOf } from './file-patterns.ts';
import { Listing } from './listing.ts';

export interface Walk {
  root: string;
  patterns: FilePatterns;
  deadline: number;
  /** A link within the project then stands for what it leads to as well. */
  followsLinks: boolean;
}

type Kind = Pick<Dirent, 'isDirectory' | 'isSymbolicLink'>;

/** Every file that the globs cover, whether Git ignores it or not. */
export async function listMatches(walk: Walk, listing = new Listing()): Promise<Listing> {
  const pacer = new Pacer();
  for (const pattern of walk.patterns.included) {
    const walker = new GlobWalker(walk, pattern, listing, pacer);
    await walker.start();
    if (!walker.hasMatched) listing.idleGlobs.push(globOf(pattern));
  }
  return listing;
}

class GlobWalker {
  hasMatched = false;
  /** Those that the walk is inside of now, so that a loop ends. */
  private readonly linkedFolders = new Set<string>();

  constructor(
    private readonly walk: Walk,
    private readonly pattern: PathPattern,
    private readonly listing: Listing,
    private readonly pacer: Pacer,
  ) {}

  async start(): Promise<void> {
    const { root, patterns, followsLinks } = this.walk;
    const { base } = this.pattern;
    const parent = posix.join(root, posix.dirname(base));
    // Not on the parent, which at the project's top changes with every build.
    this.listing.dependOn(posix.join(root, base));
    if (patterns.excludes(base) || base.split('/').some((name) => METADATA_FOLDERS.has(name)))
      return;

    const realParent = resolveLinks(parent);
    if (realParent !== parent && !(followsLinks && isInside(root, realParent))) {
      this.listing.unseen.push(base);
      return;
    }
    const stats = unlessMissing(base, () => lstatSync(`${root}/${base}`));
    if (stats) await this.visit(base, stats, base !== '' && this.pattern.matches(base));
  }

  private async visit(path: string, kind: Kind, isCovered: boolean): Promise<void> {
    if (kind.isDirectory()) return this.visitFolder(path, isCovered);
    if (isCovered) this.add(path);
    if (kind.isSymbolicLink() && this.walk.followsLinks) await this.follow(path, isCovered);
  }

  private async visitFolder(folder: string, isCovered: boolean): Promise<void> {
    if (!isCovered && folder !== '' && !this.pattern.mayMatchBelow(folder)) return;
    const { root, patterns, deadline } = this.walk;
    checkDeadline(deadline);
    if (this.pacer.isDue()) await this.pacer.rest();

    this.listing.dependOn(`${root}/${folder}`);
    const list = (): Dirent[] => readdirSync(`${root}/${folder}`, { withFileTypes: true });
    for (const child of unlessMissing(folder, list) ?? []) {
      const path = folder === '' ? child.name : `${folder}/${child.name}`;
      if (METADATA_FOLDERS.has(child.name) || patterns.excludesName(path)) continue;
      const isMatch = isCovered || this.pattern.matches(path);
      if (!child.isFile()) await this.visit(path, child, isMatch);
      else if (isMatch) this.add(path);
    }
  }

  private async follow(link: string, isCovered: boolean): Promise<void> {
    const { root } = this.walk;
    this.listing.dependOn(`${root}/${link}`);
    const stats = statIfPresent(`${root}/${link}`);
    const isWanted = isCovered || (stats?.isDirectory() && this.pattern.mayMatchBelow(link));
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
    this.listing.add(path, JSON.stringify(globOf(this.pattern)));
  }
}
