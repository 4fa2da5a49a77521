import { posix } from 'node:path';
import { isInside, unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { filesIn } from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';

const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
const MAX_PATH_LENGTH = 1024;
const DEPENDENCY = /(?:^|\/)(?:node_modules|(?:site|dist)-packages|\.?venv|vendor|\.yarn)\//;

/** Finds the project's own files from the ways in which reports and stack traces name them. */
export class ProjectFiles {
  private readonly found = new Map<string, string | undefined>();
  private byName: Map<string, string[]> | undefined;

  /** `folder` is where the command ran, from the top. `inputs` is the list of a snapshot. */
  constructor(
    private readonly root: string,
    readonly folder: string,
    private readonly inputs: string,
  ) {}

  /** Its path from the top. A relative name is tried in `near` first, and last as the end of a path. */
  find(named: string, near = this.folder): string | undefined {
    const key = `${near}\0${named}`;
    if (!this.found.has(key)) this.found.set(key, this.search(named, near));
    return this.found.get(key);
  }

  /** The inputs whose path ends with these names. */
  endingWith(ending: string): string[] {
    const namesakes = this.index().get(posix.basename(ending)) ?? [];
    return namesakes.filter((path) => `/${path}`.endsWith(`/${ending}`));
  }

  /** The inputs whose own name matches. */
  named(pattern: RegExp): string[] {
    return [...this.index()].flatMap(([name, paths]) => (pattern.test(name) ? paths : []));
  }

  /** Empty for a file that cannot be read. */
  textOf(path: string): string {
    const read = (): Buffer =>
      readProjectFile({ root: this.root }, path, 'The file', MAX_SOURCE_BYTES).bytes;
    return unlessRefused(read)?.toString() ?? '';
  }

  private search(given: string, near: string): string | undefined {
    if (given.length > MAX_PATH_LENGTH || given.includes('\0')) return undefined;
    const named = posix.normalize(given.replace(/^file:\/\//, '').replaceAll('\\', '/'));
    const direct = [near, this.folder, '.']
      .map((base) => posix.resolve(this.root, base, named))
      .find((file) => isInside(this.root, file) && statIfPresent(file)?.isFile());
    if (direct) {
      const path = posix.relative(this.root, direct);
      return DEPENDENCY.test(path) ? undefined : path;
    }
    const candidates = posix.isAbsolute(named) ? [] : this.endingWith(named);
    return candidates.length === 1 ? candidates[0] : nearest(candidates, near);
  }

  private index(): Map<string, string[]> {
    if (this.byName) return this.byName;
    this.byName = new Map();
    for (const { path } of filesIn(this.inputs)) {
      if (DEPENDENCY.test(path)) continue;
      const name = posix.basename(path);
      if (!this.byName.get(name)?.push(path)) this.byName.set(name, [path]);
    }
    return this.byName;
  }
}

/** The one path that shares the most folders with `near`. Where several do, a guess could mislead. */
function nearest(paths: string[], near: string): string | undefined {
  for (let folder = near; folder !== '.' && folder !== '/'; folder = posix.dirname(folder)) {
    const within = paths.filter((path) => path.startsWith(`${folder}/`));
    if (within.length > 0) return within.length === 1 ? within[0] : undefined;
  }
  return undefined;
}
