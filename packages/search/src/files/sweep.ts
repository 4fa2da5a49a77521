/** Finds what has changed without events: each stamp is checked, and only what differs is looked at. */
import { basename } from 'node:path';
import type { StampChecker } from '@repohub/core/file-sets';
import type { FileStamp } from '@repohub/core/files';
import type { FolderEntry, TreeEntry } from './entries.ts';
import type { TreeWalker } from './tree-walker.ts';

/** The part of a tree that an answer depends on. */
export interface Scope {
  /** Those of a folder's entries that lie in it. */
  entriesIn(folder: FolderEntry): readonly TreeEntry[];
}

export const WHOLE_TREE: Scope = { entriesIn: (folder) => folder.children ?? [] };
export const OWN_FILES: Scope = {
  entriesIn: (folder) => (folder.children ?? []).filter(({ kind }) => kind === 'file'),
};

/** Brings the folders in line with the disk, and all of the scope that lies below them. */
export async function sweep(
  walker: TreeWalker,
  checker: StampChecker,
  starts: Iterable<FolderEntry>,
  scope: Scope,
): Promise<void> {
  const folders = [...starts];
  const paths: string[] = [];
  const stamps: (FileStamp | undefined)[] = [];
  /** Where each folder stands in `paths`. Its files follow it. */
  const places: number[] = [];
  for (const folder of folders) {
    places.push(paths.length);
    paths.push(folder.path);
    stamps.push(walker.listedStampOf(folder));
    for (const entry of scope.entriesIn(folder)) {
      if (entry.kind === 'folder' && entry.children) folders.push(entry);
      if (entry.kind !== 'file' || !entry.stamp) continue;
      paths.push(entry.path);
      stamps.push(entry.stamp);
    }
  }

  const changed = await checker.findChanged(walker.root, paths, stamps);
  let next = 0;
  for (const [at, folder] of folders.entries()) {
    const first = next;
    while ((changed[next] ?? Infinity) < (places[at + 1] ?? Infinity)) next++;
    if (changed[first] === places[at] || walker.hasStaleRules(folder)) {
      await walker.refresh(folder, false);
    } else if (next > first) {
      const names = changed.slice(first, next).map((place) => basename(paths[place] as string));
      await walker.reconcile(folder, names, false, undefined);
    }
  }
}
