/** Every file that Git does not ignore. Git is asked again only when its answer could differ. */

import { lstatSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import {
  checkDeadline,
  foldersUpFrom,
  HubError,
  isInside,
  METADATA_FOLDERS,
  resolveLinks,
} from '@repohub/core';
import {
  findGitLayout,
  type GitLayout,
  gitLayoutAt,
  mayBeMisnamed,
  Pacer,
  statIfPresent,
  userGitFolder,
} from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { FilePatterns } from './file-patterns.ts';
import { listMatches } from './glob-walk.ts';
import { Listing } from './listing.ts';

/** Below an untracked folder, Git does not say which folders are ignored, so all are looked at. */
const MAX_UNTRACKED_FOLDERS = 2000;
const ORIGIN = 'With no inputs declared, the whole project';

export async function listUnignored(root: string, deadline: number): Promise<Listing> {
  const listing = new Listing();
  const layout = findGitLayout(root);
  const lister = new GitLister(root, listing, deadline);
  if (layout) await lister.list('', layout);
  lister.followLinks();
  // Git knows nothing of a project in a folder that it ignores, such as one below a home folder.
  if (listing.paths.size > 0) return listing;
  const patterns = new FilePatterns(['**']);
  return listMatches({ root, patterns, deadline, followsLinks: true }, listing);
}

class GitLister {
  private readonly pacer = new Pacer();
  /** Whether each folder seen is reached without a link, by its name in the form that Git gives on macOS. */
  private readonly folders = new Map<string, boolean>();
  private readonly links: string[] = [];
  private untrackedFolders = 0;

  constructor(
    private readonly root: string,
    private readonly listing: Listing,
    private readonly deadline: number,
  ) {}

  /** `base` is the project itself, or a submodule or repository within it. */
  async list(base: string, layout: GitLayout): Promise<void> {
    const checkout = new Checkout(posix.join(this.root, base), this.deadline);
    const [entries, untracked, excludesFile] = await Promise.all([
      checkout.entries(),
      checkout.untrackedFolders(),
      checkout.excludesFile(),
    ]);
    if (!entries || !untracked) {
      const message = `Git could not list ${base || 'the project'}. ${checkout.problem ?? 'Check that git status works there.'} An entry that declares inputs needs no Git.`;
      throw new HubError('backend_unavailable', message);
    }
    for (const file of ruleFilesOf(layout, checkout.root, excludesFile))
      this.listing.dependOn(file);

    this.enter(posix.join(base, '.'));
    for (const entry of entries) {
      await this.addEntry(posix.join(base, entry));
      if (!this.pacer.isDue()) continue;
      await this.pacer.rest();
      checkDeadline(this.deadline);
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
      if (isReadable && stats?.isFile()) this.listing.add(target, ORIGIN);
      else if (stats && !this.folders.get(target.normalize())) this.listing.unseen.push(link);
    }
  }

  private async addEntry(path: string): Promise<void> {
    if (!this.enter(posix.dirname(path))) return;
    const file = `${this.root}/${path}`;
    if (mayBeMisnamed(path)) this.listing.unseen.push(path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) this.links.push(path);
    if (!stats?.isDirectory()) return this.listing.add(path, ORIGIN);
    const inner = this.enter(path) && gitLayoutAt(file);
    if (inner) await this.list(path, inner);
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
