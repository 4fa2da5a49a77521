import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { statIfPresent } from '@repohub/core/files';
import type { Target, TestRequest } from './test-runner.ts';

const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
const DEPENDENCIES = /^(?:\..*|node_modules|vendor)$/;

/** For runners that know tests by name and not by file. Its paths start where the command runs. */
export class Sources {
  constructor(private readonly place: Pick<TestRequest, 'root' | 'folder'>) {}

  has(path: string): boolean {
    return statIfPresent(posix.join(this.place.folder, path)) !== undefined;
  }

  /** Empty for a file that cannot be read. */
  textOf(path: string): string {
    const { root, folder } = this.place;
    const fromTop = posix.relative(root, posix.join(folder, path));
    const file = unlessRefused(() => readProjectFile({ root }, fromTop, 'It', MAX_SOURCE_BYTES));
    return file?.bytes.toString() ?? '';
  }

  /** The target itself, or the files below it, whose names match. */
  filesOf({ path, isFolder }: Omit<Target, 'selector'>, name: RegExp): string[] {
    if (!isFolder) return name.test(posix.basename(path)) ? [path] : [];
    return this.entriesOf(path)
      .filter((entry) => !DEPENDENCIES.test(posix.basename(entry.path)))
      .flatMap((entry) => this.filesOf(entry, name));
  }

  /** The nearest file of such a name in the target's folder, or above it. */
  nearest({ path, isFolder }: Omit<Target, 'selector'>, name: RegExp): string | undefined {
    const folder = isFolder ? path : posix.dirname(path);
    const found = this.entriesOf(folder).find(
      (entry) => !entry.isFolder && name.test(posix.basename(entry.path)),
    );
    if (found || posix.basename(folder) === '..' || folder === '.') return found?.path;
    return this.nearest({ path: posix.dirname(folder), isFolder: true }, name);
  }

  private entriesOf(folder: string): Omit<Target, 'selector'>[] {
    try {
      return readdirSync(posix.join(this.place.folder, folder), { withFileTypes: true })
        .map((entry) => ({ path: posix.join(folder, entry.name), isFolder: entry.isDirectory() }))
        .sort((left, right) => (left.path < right.path ? -1 : 1));
    } catch {
      return [];
    }
  }
}

/** Go, Java, PCRE and CMake all read such a pattern as the text itself. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
