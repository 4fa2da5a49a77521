import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { isMissingPath, METADATA_FOLDERS, systemCode } from '@repohub/core';
import { type FileStamp, mayBeMisnamed } from '@repohub/core/files';
import type { IgnoreRules, IgnoreState } from './ignore-rules.ts';

interface BaseEntry {
  readonly name: string;
  /** Relative to the project; empty for the project's own folder. */
  readonly path: string;
  readonly ignoreState: IgnoreState;
  /** The path of the nearest ignored folder around it. */
  readonly ignoredAbove?: string;
  /** Its name or a rule of Git would leave it out, but it is the project's source, or holds some. */
  readonly isSource?: boolean;
}

/** The `id` of a file whose changes the tree does not follow. */
export const UNTRACKED = -1;

export interface FileEntry extends BaseEntry {
  readonly kind: 'file';
  /** A small number, reused after the file is gone, for use as an array index. */
  readonly id: number;
  /** Every change makes a new object, even with equal fields. Untracked files have none. */
  stamp: FileStamp | undefined;
}

export interface FolderEntry extends BaseEntry {
  readonly kind: 'folder';
  /** The array is sorted by name, and replaced, never edited. An unfollowed folder has none. */
  children: readonly TreeEntry[] | undefined;
  /** The rules in force where this folder stands. */
  inheritedRules: IgnoreRules;
  /** Why the folder could not be listed. */
  problem: string | undefined;
}

/** Something that holds no searchable text of its own. */
interface OtherEntry extends BaseEntry {
  readonly kind: 'link' | 'special' | 'misnamed';
}

export type TreeEntry = FileEntry | FolderEntry | OtherEntry;

export function absolutePath(root: string, entry: TreeEntry): string {
  return entry.path === '' ? root : `${root}/${entry.path}`;
}

export function pathIn(folder: FolderEntry, name: string): string {
  return folder.path === '' ? name : `${folder.path}/${name}`;
}

/** The `ignoredAbove` of a folder's entries. */
export function ignoredAround(folder: FolderEntry): string | undefined {
  return folder.ignoreState === 'ignored' ? folder.path : folder.ignoredAbove;
}

export function byName(left: TreeEntry, right: TreeEntry): number {
  return left.name < right.name ? -1 : 1;
}

export function findChild(children: readonly TreeEntry[], name: string): TreeEntry | undefined {
  let low = 0;
  let high = children.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const child = children[middle] as TreeEntry;
    if (child.name === name) return child;
    if (child.name < name) low = middle + 1;
    else high = middle;
  }
  return undefined;
}

export function findEntry(top: FolderEntry, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = top;
  for (const name of path.split('/').filter(Boolean))
    entry = entry?.kind === 'folder' ? findChild(entry.children ?? [], name) : undefined;
  return entry;
}

/** Whether the tree hears of each change to it. */
export function isFollowed(entry: TreeEntry | undefined): boolean {
  if (entry?.kind === 'folder') return entry.children !== undefined && !entry.problem;
  return entry?.kind === 'file' && entry.stamp !== undefined;
}

export function followedPaths(entry: TreeEntry, paths: string[] = []): string[] {
  if (isFollowed(entry)) paths.push(entry.path);
  if (entry.kind === 'folder')
    for (const child of entry.children ?? []) followedPaths(child, paths);
  return paths;
}

/** Looks only at the files whose changes the tree follows. */
export function pathsWrittenSince(
  folder: FolderEntry,
  time: number,
  paths: string[] = [],
): string[] {
  for (const child of folder.children ?? []) {
    if (child.kind === 'folder') pathsWrittenSince(child, time, paths);
    else if (child.kind === 'file' && child.stamp && child.stamp.ctimeMs > time)
      paths.push(child.path);
  }
  return paths;
}

export function kindOf(facts: Stats | Dirent): TreeEntry['kind'] {
  if (facts.isFile()) return 'file';
  if (facts.isDirectory()) return 'folder';
  return facts.isSymbolicLink() ? 'link' : 'special';
}

/** Makes an entry that the tree does not follow yet: a file is untracked, and a folder unlisted. */
export function createEntry(
  kind: TreeEntry['kind'],
  parent: FolderEntry,
  name: string,
  ignoreState: IgnoreState,
  rules: IgnoreRules,
  isSource = false,
): TreeEntry {
  const path = pathIn(parent, name);
  const ignoredAbove = ignoredAround(parent);
  if (kind === 'file')
    return {
      kind,
      name,
      path,
      ignoreState,
      ignoredAbove,
      isSource,
      id: UNTRACKED,
      stamp: undefined,
    };
  if (kind !== 'folder') return { kind, name, path, ignoreState, ignoredAbove, isSource };
  return {
    kind,
    name,
    path,
    ignoreState,
    ignoredAbove,
    isSource,
    children: undefined,
    inheritedRules: rules,
    problem: undefined,
  };
}

/** Lists a folder that the tree does not follow, such as an ignored one, as it is now. */
export function listOnce(root: string, folder: FolderEntry): FolderEntry {
  const absolute = absolutePath(root, folder);
  let dirents: Dirent[];
  try {
    dirents = readdirSync(absolute, { withFileTypes: true });
  } catch (error) {
    return { ...folder, children: [], problem: listingProblem(error) };
  }

  const names = new Set(dirents.map((dirent) => dirent.name));
  const rules = folder.inheritedRules.descend(absolute, (name) => names.has(name));
  const children: TreeEntry[] = [];
  for (const dirent of dirents) {
    const { name } = dirent;
    if (METADATA_FOLDERS.has(name)) continue;
    const kind = mayBeMisnamed(name) ? 'misnamed' : kindOf(dirent);
    const ignoreState = rules.judge(`${absolute}/${name}`, name, kind === 'folder');
    children.push(createEntry(kind, folder, name, ignoreState, rules));
  }
  return { ...folder, children: children.sort(byName) };
}

/** A folder that has just been removed is no problem, since no file in it can be missed. */
export function listingProblem(error: unknown): string | undefined {
  return isMissingPath(error) ? undefined : (systemCode(error) ?? 'unreadable');
}
