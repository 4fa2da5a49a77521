/** Lists what Git does not ignore, and notes the files whose change could alter Git's answer. */

import { lstatSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import { filesAt } from '../contents.ts';
import { checkDeadline } from '../deadline.ts';
import { HubError } from '../errors.ts';
import { findGitLayout, type GitLayout, gitLayoutAt, userGitFolder } from '../files/git-layout.ts';
import { statIfPresent } from '../files/if-present.ts';
import { mayBeMisnamed } from '../files/index.ts';
import { Checkout } from '../git/checkout.ts';
import { METADATA_FOLDERS } from '../project.ts';
import { foldersUpFrom, isInside, resolveLinks } from '../safe-paths.ts';
import type { Walk } from './glob-walker.ts';
import type { PathGlob } from './globs.ts';
import type { Listing } from './listing.ts';

/** Below an untracked folder, Git does not say which folders are ignored, so all are looked at. */
const MAX_UNTRACKED_FOLDERS = 2000;
const ORIGIN = 'What Git lists';

/** Adds the files that the globs cover and Git does not ignore. Gives the globs that cover any. */
export async function listUnignored(walk: Walk): Promise<Set<PathGlob>> {
  const layout = findGitLayout(walk.set.root);
  const lister = new GitLister(walk);
  if (layout) await lister.list('', layout);
  if (walk.set.followsLinks) lister.followLinks();
  return lister.matched;
}

class GitLister {
  readonly matched = new Set<PathGlob>();
  /** Whether each folder seen is reached without a link, by its name in the form that Git gives on macOS. */
  private readonly folders = new Map<string, boolean>();
  private readonly plainFiles = new Map<string, Set<string>>();
  private readonly links: string[] = [];
  private readonly root: string;
  private readonly listing: Listing;
  private untrackedFolders = 0;

  constructor(private readonly walk: Walk) {
    this.root = walk.set.root;
    this.listing = walk.listing;
  }

  /** `base` is the project itself, or a submodule or repository within it. */
  async list(base: string, layout: GitLayout): Promise<void> {
    const { globs, pacer, deadline } = this.walk;
    const checkout = new Checkout(posix.join(this.root, base), deadline);
    const [entries, untracked, excludesFile] = await Promise.all([
      checkout.entries(),
      checkout.untrackedFolders(),
      checkout.excludesFile(),
    ]);
    if (!entries || !untracked) {
      const message = `Git could not list ${base || 'the project'}. ${checkout.problem ?? 'Check that git status works there.'}`;
      throw new HubError('backend_unavailable', message);
    }
    for (const file of ruleFilesOf(layout, checkout.root, excludesFile))
      this.listing.dependOn(file);

    this.enter(posix.join(base, '.'));
    for (const entry of entries) {
      const path = base === '' ? entry : posix.join(base, entry);
      if (globs.included.some((glob) => glob.mayCover(path))) await this.addEntry(path);
      if (!pacer.isDue()) continue;
      await pacer.rest();
      checkDeadline(deadline);
    }
    for (const folder of untracked) this.enterAllBelow(posix.join(base, folder, '.'));
  }

  /** A link stands for the file that it leads to as well, even an ignored one. */
  followLinks(): void {
    for (const link of this.links) {
      const file = `${this.root}/${link}`;
      this.listing.dependOn(file);
      const stats = statIfPresent(file);
      const target = posix.relative(this.root, resolveLinks(file)) || '.';
      const isReadable = !target
        .split('/')
        .some((name) => name === '..' || METADATA_FOLDERS.has(name));
      if (isReadable && stats?.isFile()) this.addIfCovered(target);
      else if (stats && !this.folders.get(target.normalize())) this.listing.unseen.push(link);
    }
  }

  private async addEntry(path: string): Promise<void> {
    const folder = posix.dirname(path);
    if (!this.enter(folder)) return;
    const file = `${this.root}/${path}`;
    if (mayBeMisnamed(path)) this.listing.unseen.push(path);
    if (this.plainFilesIn(folder).has(posix.basename(path))) return this.addIfCovered(path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats) return;
    if (stats.isSymbolicLink() && !this.walk.globs.excludes(path)) this.links.push(path);
    if (!stats.isDirectory()) return this.addIfCovered(path);
    if (this.walk.set.takesSubmodulesWhole) return this.addAllBelow(path);
    const inner = this.enter(path) && gitLayoutAt(file);
    if (inner) await this.list(path, inner);
  }

  /** Listing a folder costs far less than an `lstat` of each file in it. */
  private plainFilesIn(folder: string): Set<string> {
    let names = this.plainFiles.get(folder);
    if (names) return names;
    names = new Set();
    this.plainFiles.set(folder, names);
    try {
      for (const child of readdirSync(`${this.root}/${folder}`, { withFileTypes: true }))
        if (child.isFile()) names.add(child.name);
    } catch {
      // Each of its files is then asked about by name.
    }
    return names;
  }

  private addIfCovered(path: string): void {
    const { globs } = this.walk;
    const covering = globs.included.filter((glob) => glob.covers(path));
    for (const glob of covering) this.matched.add(glob);
    if (covering.length > 0 && !globs.excludes(path)) this.listing.add(path, ORIGIN);
  }

  private addAllBelow(folder: string): void {
    // Nothing here notes the folders in it, so a new file would go unseen.
    this.listing.useOnce();
    for (const path of filesAt(this.root, folder, this.walk.deadline)) this.addIfCovered(path);
  }

  /** False where a link or a file has taken the place of a folder that Git still lists. */
  private enter(folder: string): boolean {
    const known = this.folders.get(folder.normalize());
    if (known !== undefined) return known;
    const absolute = posix.join(this.root, folder);
    const isPlain =
      (folder === '.' || this.enter(posix.dirname(folder))) &&
      lstatSync(absolute, { throwIfNoEntry: false })?.isDirectory() === true;
    this.folders.set(folder.normalize(), isPlain);
    if (!isPlain) return false;

    this.listing.dependOn(absolute);
    const rules = `${absolute}/.gitignore`;
    if (lstatSync(rules, { throwIfNoEntry: false })) this.listing.dependOn(rules);
    return true;
  }

  private enterAllBelow(folder: string): void {
    const isTooMany = ++this.untrackedFolders > MAX_UNTRACKED_FOLDERS;
    if (isTooMany) this.listing.useOnce();
    try {
      if (isTooMany || !this.enter(folder)) return;
      for (const child of readdirSync(`${this.root}/${folder}`, { withFileTypes: true })) {
        if (!child.isDirectory() || METADATA_FOLDERS.has(child.name)) continue;
        this.enterAllBelow(posix.join(folder, child.name));
      }
    } catch {
      // Git could not look there either.
      this.listing.useOnce();
    }
  }
}

function ruleFilesOf(
  layout: GitLayout,
  folder: string,
  excludesFile: string | undefined,
): string[] {
  const { top, gitDir, commonDir } = layout;
  const userFolder = userGitFolder();
  const above = foldersUpFrom(folder).filter((candidate) => isInside(top, candidate));
  return [
    ...['index', 'config.worktree'].map((name) => `${gitDir}/${name}`),
    ...['config', 'info/exclude'].map((name) => `${commonDir}/${name}`),
    ...above.map((candidate) => `${candidate}/.gitignore`),
    process.env.GIT_CONFIG_GLOBAL || `${homedir()}/.gitconfig`,
    `${userFolder}/config`,
    excludesFile || `${userFolder}/ignore`,
  ];
}
