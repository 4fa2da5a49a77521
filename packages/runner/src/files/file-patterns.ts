import { PathPattern } from '@repohub/core/contents';
import { GlobError } from '@repohub/core/files';

/** The globs of `inputs` or `outputs`. One that starts with `!` takes files away from the others. */
export class FilePatterns {
  readonly included: PathPattern[] = [];
  private readonly excluded: PathPattern[] = [];

  /** Throws `GlobError`. */
  constructor(readonly globs: string[]) {
    for (const given of globs) {
      if (/^!?[/\\]/.test(given)) throw new GlobError("it must start at the project's top");
      // Brackets are common in folder names, and RepoPlane's globs take them literally.
      const glob = given.replaceAll('[', '[[]');
      if (!glob.startsWith('!')) this.included.push(new PathPattern(glob));
      // Without its last stars it matches the folder itself, which then need not be entered.
      else this.excluded.push(new PathPattern(glob.slice(1).replace(/(.)\/\*\*$/, '$1')));
    }
  }

  /** For a walk, which has already judged the folders above the path. */
  excludesName(path: string): boolean {
    return this.excluded.some((pattern) => pattern.matches(path));
  }

  excludes(path: string): boolean {
    return this.excluded.some((pattern) => pattern.covers(path));
  }

  covers(path: string): boolean {
    return this.included.some((pattern) => pattern.covers(path)) && !this.excludes(path);
  }
}

export function globOf(pattern: PathPattern): string {
  return pattern.source.replaceAll('[[]', '[');
}
