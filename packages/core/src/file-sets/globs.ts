import { posix } from 'node:path';
import { compileGlob, GlobError, type GlobMatcher } from '../files/glob.ts';

const WILDCARD = /[*?[{]/;

/**
 * One glob that starts at the project's top. One that matches a folder covers all that is in it.
 * It compares in Unicode's composed form, since on macOS Git and the disk spell one name differently.
 */
export class PathGlob {
  /** The folder or file that holds every match. */
  readonly base: string;
  private readonly composedBase: string;
  private readonly matchers: GlobMatcher[];
  /** The most names that a match can have. */
  private readonly depth: number;

  /** Throws `GlobError`. Brackets stand for themselves, as in `app/[id]`, and with `hasClasses` for a choice of characters too. */
  constructor(
    readonly source: string,
    hasClasses = false,
  ) {
    const glob = posix.normalize(source.replaceAll('\\', '/')).replace(/^\/|\/$/g, '');
    if (glob.split('/').includes('..')) throw new GlobError('it leads out of the project');

    const names = glob === '.' ? ['**'] : glob.split('/');
    const firstWild = names.findIndex((name) => WILDCARD.test(name));
    this.base = names.slice(0, firstWild < 0 ? undefined : firstWild).join('/');
    this.composedBase = this.base.normalize();
    this.depth = names.some((name) => name.includes('**')) ? Infinity : names.length;
    const composed = names.join('/').normalize();
    const literal = compileGlob(composed.replaceAll('[', '[[]'), true, true);
    this.matchers = [literal, ...(hasClasses ? asClasses(composed) : [])];
  }

  /** Unlike `covers`, this does not look at the folders above the path. */
  matches(path: string): boolean {
    const composed = path.normalize();
    return this.matchers.some((matcher) => matcher(composed, ''));
  }

  covers(given: string): boolean {
    const path = given.normalize();
    if (!path.startsWith(this.composedBase)) return false;
    for (let end = path.length; end >= this.composedBase.length && end > 0; ) {
      if (this.matches(path.slice(0, end))) return true;
      end = path.lastIndexOf('/', end - 1);
    }
    return false;
  }

  /** Whether it matches anything that the folder could hold, as `dist/**` does. No real name is a NUL. */
  matchesAllIn(folder: string): boolean {
    return this.matches(`${folder}/\0`);
  }

  mayMatchBelow(folder: string): boolean {
    return folder.split('/').length < this.depth;
  }

  mayCover(path: string): boolean {
    return path.normalize().startsWith(this.composedBase);
  }

  /** Whether every match lies below this folder. */
  liesBelow(folder: string): boolean {
    return this.composedBase.startsWith(`${folder.normalize()}/`);
  }
}

/** A name such as `[user-id]` is no valid class, and then stands only for itself. */
function asClasses(glob: string): GlobMatcher[] {
  try {
    return glob.includes('[') ? [compileGlob(glob, true, true)] : [];
  } catch (error) {
    if (error instanceof GlobError) return [];
    throw error;
  }
}

/** The globs of `inputs`, `outputs` or `applies_to`. One that starts with `!` takes files away from the others. */
export class Globs {
  readonly included: PathGlob[] = [];
  private readonly excluded: PathGlob[] = [];

  /** Throws `GlobError`. */
  constructor(globs: string[]) {
    for (const glob of globs) {
      if (!glob.startsWith('!')) this.included.push(new PathGlob(glob, true));
      // Without its last stars it matches the folder itself, which then need not be entered.
      else this.excluded.push(new PathGlob(glob.slice(1).replace(/(.)\/\*\*$/, '$1')));
    }
  }

  /** For a walk, which has already judged the folders above the path. */
  excludesName(path: string): boolean {
    return this.excluded.some((glob) => glob.matches(path));
  }

  excludes(path: string): boolean {
    return this.excluded.some((glob) => glob.covers(path));
  }

  covers(path: string): boolean {
    return this.included.some((glob) => glob.covers(path)) && !this.excludes(path);
  }
}
