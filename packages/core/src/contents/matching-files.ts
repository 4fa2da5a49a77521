import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { checkDeadline } from '../deadline.ts';
import { compileGlob, GlobError, type GlobMatcher } from '../files/glob.ts';
import { unlessMissing } from '../files/if-present.ts';
import type { Checkout } from '../git/index.ts';
import { METADATA_FOLDERS } from '../project.ts';
import { resolveLinks } from '../safe-paths.ts';

const WILDCARD = /[*?[{]/;

/**
 * A glob that starts at the project's top. One that matches a folder covers all that is in it.
 * It compares in Unicode's composed form, since on macOS Git and the disk spell one name differently.
 */
export class PathPattern {
  /** The folder or file that holds every match. */
  readonly base: string;
  private readonly composedBase: string;
  private readonly matcher: GlobMatcher;
  /** The most names that a match can have. */
  private readonly depth: number;

  /** Throws `GlobError`. */
  constructor(readonly source: string) {
    const glob = posix.normalize(source.replaceAll('\\', '/')).replace(/^\/|\/$/g, '');
    if (glob.split('/').includes('..')) throw new GlobError('it leads out of the project');
    if (glob.startsWith('!')) throw new GlobError('a pattern cannot be negated');

    const names = glob === '.' ? ['**'] : glob.split('/');
    const firstWild = names.findIndex((name) => WILDCARD.test(name));
    this.base = names.slice(0, firstWild < 0 ? undefined : firstWild).join('/');
    this.composedBase = this.base.normalize();
    this.matcher = compileGlob(names.join('/').normalize(), true, true);
    this.depth = names.some((name) => name.includes('**')) ? Infinity : names.length;
  }

  /** Unlike `covers`, it does not look at the folders above the path. */
  matches(path: string): boolean {
    return this.matcher(path.normalize(), '');
  }

  mayMatchBelow(folder: string): boolean {
    return folder.split('/').length < this.depth;
  }

  /** Whether every match lies below this folder. */
  liesBelow(folder: string): boolean {
    return this.composedBase.startsWith(`${folder.normalize()}/`);
  }

  mayCover(path: string): boolean {
    return path.normalize().startsWith(this.composedBase);
  }

  covers(given: string): boolean {
    const path = given.normalize();
    if (!path.startsWith(this.composedBase)) return false;
    for (let end = path.length; end >= this.composedBase.length && end > 0; ) {
      if (this.matcher(path.slice(0, end), '')) return true;
      end = path.lastIndexOf('/', end - 1);
    }
    return false;
  }
}

/**
 * The files that the patterns cover, in order. What Git ignores is left out, unless a pattern
 * covers nothing else: then it can only have meant those files.
 */
export async function matchingFiles(
  checkout: Checkout,
  patterns: PathPattern[],
  deadline: number,
): Promise<string[]> {
  const { root } = checkout;
  const entries = (await checkout.entries()) ?? [];
  const isPlainFolder = plainFolderTest(root);
  const files = new Set<string>();
  for (const pattern of patterns) {
    const covered = (paths: string[]): string[] => paths.filter((path) => pattern.covers(path));
    const nearby = entries.filter((entry) => pattern.mayCover(entry));
    const reachable = nearby.filter((entry) => isPlainFolder(posix.dirname(entry)));
    let found = covered(reachable.flatMap((entry) => filesAt(root, entry, deadline)));
    if (found.length === 0 && isPlainFolder(posix.dirname(pattern.base))) {
      found = covered(filesAt(root, pattern.base, deadline));
    }
    for (const path of found) files.add(path);
  }
  return [...files].sort();
}

/** The file at a path, or every file below it. No link is followed. */
export function filesAt(root: string, path: string, deadline: number): string[] {
  const files: string[] = [];
  const visit = (at: string, entry: Pick<Dirent, 'isDirectory'>): void => {
    if (METADATA_FOLDERS.has(posix.basename(at))) return;
    if (!entry.isDirectory()) return void files.push(at);
    const list = (): Dirent[] => readdirSync(`${root}/${at}`, { withFileTypes: true });
    for (const child of unlessMissing(at, list) ?? []) visit(posix.join(at, child.name), child);
    checkDeadline(deadline);
  };
  const stats = unlessMissing(path, () => lstatSync(`${root}/${path}`));
  if (stats) visit(path, stats);
  return files;
}

/** Git still lists what was below a folder when a link has taken that folder's place. */
function plainFolderTest(root: string): (folder: string) => boolean {
  const answers = new Map<string, boolean>();
  return (folder) => {
    const absolute = posix.join(root, folder);
    if (!answers.has(folder)) answers.set(folder, resolveLinks(absolute) === absolute);
    return answers.get(folder) as boolean;
  };
}
