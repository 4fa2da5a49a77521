import {
  type FileStamp,
  findGitLayout,
  sameStamp,
  stampOf,
  statIfPresent,
} from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { languageOf } from '../code/languages/languages.ts';

const GIT_TIMEOUT_MS = 10_000;
/** Others' code is no source of the project, even where it is committed. */
const THIRD_PARTY = /^vendor\/|(?:^|\/)(?:node_modules|\.yarn)\//;
const MARKS_VENDOR_FOLDER = /^(.*\/vendor\/)(?:modules\.txt|autoload\.php)$/;

/** The project's own files among those that Git tracks. They are read again when Git's index changes. */
export class GitSources {
  /** Sorted, so that all that lies in a folder stands together. */
  private paths: string[] = [];
  private stamp: FileStamp | undefined;

  constructor(private readonly root: string) {}

  /** Whether the path is one of them, or a folder that holds one. */
  has(path: string): boolean {
    return this.firstFrom(path) === path || this.firstFrom(`${path}/`).startsWith(`${path}/`);
  }

  /** Gives the paths that have come or gone. */
  async update(): Promise<string[]> {
    const layout = findGitLayout(this.root);
    const stats = layout && statIfPresent(`${layout.gitDir}/index`);
    if (stats && this.stamp && sameStamp(this.stamp, stats)) return [];
    const deadline = Date.now() + GIT_TIMEOUT_MS;
    const listed = stats ? await new Checkout(this.root, deadline).trackedFiles() : [];
    // Git is asked again if it was only too slow.
    if (listed || Date.now() < deadline) this.stamp = stats && stampOf(stats);
    const [before, now] = [new Set(this.paths), new Set(ownAmong(listed ?? this.paths))];
    this.paths = [...now].sort();
    return [
      ...this.paths.filter((path) => !before.has(path)),
      ...[...before].filter((path) => !now.has(path)),
    ];
  }

  private firstFrom(path: string): string {
    let low = 0;
    let high = this.paths.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.paths[middle] as string) < path) low = middle + 1;
      else high = middle;
    }
    return this.paths[low] ?? '';
  }
}

/** What is hidden is mostly settings, and may be secret, so there only code counts. */
function ownAmong(paths: string[]): string[] {
  const vendored = paths.flatMap((path) => MARKS_VENDOR_FOLDER.exec(path)?.[1] ?? []);
  return paths.filter(
    (path) =>
      !THIRD_PARTY.test(path) &&
      !vendored.some((folder) => path.startsWith(folder)) &&
      (!/(?:^|\/)\./.test(path) || languageOf(path)?.imports),
  );
}
