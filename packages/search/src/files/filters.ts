import { isOffLimits, METADATA_FOLDERS, type Project, resolveInProject } from '@repohub/core';
import { GlobFilter } from '@repohub/core/files';
import type { TreeEntry } from './entries.ts';

/** Why an entry is left out although the caller's globs did not ask for that. */
export type SkipReason =
  'ignored' | 'hidden' | 'generated' | 'vendor' | 'links' | 'special' | 'other_projects';

/** The argument that brings each kind of skipped entry into a search. */
export const WIDENING_ARGUMENTS: Partial<Record<SkipReason, string>> = {
  ignored: 'ignored=include',
  hidden: 'hidden=true',
  generated: 'generated=include',
  vendor: 'vendor=include',
};

const GENERATED_FOLDERS: ReadonlySet<string> = new Set(['generated', 'dist', 'build']);
const VENDOR_FOLDERS: ReadonlySet<string> = new Set(['vendor', 'node_modules']);

/** Which files a search covers. The four switches say whether that kind is included. */
export interface Filters {
  root: string;
  include: string[];
  exclude: string[];
  hidden: boolean;
  ignored: boolean;
  generated: boolean;
  vendor: boolean;
  /** The project's source is included wherever it lies, though ripgrep would pass over it. */
  allSource?: boolean;
  /** Folders of other projects, which none of the switches includes. */
  offLimits?: string[];
}

/** What the code tools cover. */
export const DEFAULT_FILTERS: Filters = {
  root: '',
  include: [],
  exclude: [],
  hidden: false,
  ignored: false,
  generated: false,
  vendor: false,
  allSource: true,
};

/** Whether a search leaves out an entry for its name alone, unless it is asked not to. */
export function isSkippedByName(name: string, isFolder: boolean): boolean {
  return (
    name.startsWith('.') || (isFolder && (GENERATED_FOLDERS.has(name) || VENDOR_FOLDERS.has(name)))
  );
}

/** Resolves `root`, and leaves out what the caller's token may not reach. */
export function filtersFor(project: Project, filters: Filters, rootField: string): Filters {
  const root = resolveInProject(project, filters.root || '.', rootField);
  return { ...filters, root, offLimits: project.offLimits };
}

/** Decides which entries a search covers, as ripgrep would. */
export class EntryFilter {
  private readonly globs: GlobFilter;

  constructor(private readonly filters: Filters) {
    this.globs = new GlobFilter(filters.include, filters.exclude);
  }

  /** For a path that need not exist, and so is not judged by ignore files. */
  admits(path: string): boolean {
    return this.judgePath(path) === 'keep';
  }

  /** Judges a file by itself and by each folder between the root and it. */
  judgePath(
    path: string,
    ignoreStateOf?: (path: string, isFolder: boolean) => TreeEntry['ignoreState'],
  ): 'keep' | 'filtered' | SkipReason {
    const { root } = this.filters;
    if (root !== '' && path !== root && !path.startsWith(`${root}/`)) return 'filtered';
    const names = path.split('/');
    for (let at = root === '' ? 0 : root.split('/').length; at < names.length; at++) {
      const isFolder = at + 1 < names.length;
      const own = names.slice(0, at + 1).join('/');
      const outcome = this.judge({
        kind: isFolder ? 'folder' : 'file',
        name: names[at] as string,
        path: own,
        ignoreState: ignoreStateOf?.(own, isFolder),
      });
      if (outcome !== 'keep') return outcome;
    }
    return 'keep';
  }

  judge(
    entry: Pick<TreeEntry, 'kind' | 'name' | 'path' | 'ignoreState' | 'ignoredAbove' | 'isSource'>,
  ): 'keep' | 'filtered' | SkipReason {
    const { filters } = this;
    const isFolder = entry.kind === 'folder';
    if (isFolder && isOffLimits(filters, entry.path)) return 'other_projects';
    const glob = this.globs.judge(entry.path, entry.name, isFolder);
    if (glob === 'filtered') return glob;

    if (filters.allSource && entry.isSource) return 'keep';
    // An ignored folder is entered for the source in it, and for nothing else.
    if (filters.allSource && (entry.ignoredAbove?.length ?? 0) > filters.root.length)
      return 'ignored';
    if (isFolder && !filters.generated && GENERATED_FOLDERS.has(entry.name)) return 'generated';
    if (isFolder && !filters.vendor && VENDOR_FOLDERS.has(entry.name)) return 'vendor';

    // What a glob names is wanted, whether or not it is ignored or hidden.
    if (!glob) {
      const ignoreState = filters.ignored ? undefined : entry.ignoreState;
      if (ignoreState === 'ignored') return 'ignored';
      if (!ignoreState && !filters.hidden && entry.name.startsWith('.')) return 'hidden';
    }
    if (entry.kind === 'link') return 'links';
    return entry.kind === 'special' ? 'special' : 'keep';
  }
}

/** The names of the folders that a search enters nowhere below its root. */
export function foldersLeftOut({ generated, vendor }: Filters): string[] {
  return [...(generated ? [] : GENERATED_FOLDERS), ...(vendor ? [] : VENDOR_FOLDERS)];
}

/** The options with which ripgrep, walking by itself, chooses the files that `EntryFilter` does. */
export function walkOptionsFor(filters: Filters): string[] {
  const rules = [
    ...new GlobFilter(filters.include, filters.exclude).rules.map((rule) => rule.text),
    ...foldersLeftOut(filters).map((name) => `!${name}/`),
    ...[...METADATA_FOLDERS].map((name) => `!${name}`),
    ...(filters.offLimits ?? []).map((folder) => `!/${folder.replace(/[^\w/]/gu, '\\$&')}/`),
  ];
  return [
    ...(filters.hidden ? ['--hidden'] : []),
    ...(filters.ignored ? ['--no-ignore'] : []),
    ...rules.map((rule) => `--glob=${rule}`),
  ];
}
