/** What in a worktree keeps a restore from leaving exactly what the stored run left. */
import path from 'node:path';
import { isPlainPath, statIfPresent } from '@repohub/core/files';
import { isolatedRootOf, type Manifest } from '../catalog/manifest.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { CachedFolder, CachedOutput } from '../schema.ts';
import type { CacheEntry } from './cache-store.ts';
import { foldersAbove, hasModeOf, permissionsOf } from './output-tree.ts';

type Standing = 'free' | 'same' | 'taken';

/**
 * The outputs whose place is taken by something else, and whatever else the globs cover. Only the
 * command knows whether it would remove that.
 */
export async function conflictsWith(
  view: WorktreeView,
  manifest: Manifest,
  { outputs, folders }: CacheEntry,
): Promise<string[]> {
  if (isolatedRootOf(manifest) !== undefined) return [];
  const conflicts = new Set<string>();
  for (const output of outputs) {
    if ((await standingOf(view, output)) === 'taken') conflicts.add(output.path);
  }
  for (const folder of folders ?? []) {
    if (standingOfFolder(view.project.root, folder) === 'taken') conflicts.add(folder.path);
  }

  const paths = [...outputs, ...(folders ?? [])].map((each) => each.path);
  const stored = new Set([...paths, ...foldersAbove(paths)]);
  const present = await view.outputsOf(manifest);
  const strays = [...present.files.keys(), ...present.folders.keys()].filter(
    (each) => !stored.has(each),
  );
  return [...new Set([...conflicts, ...strays, ...present.unseen])];
}

export async function standingOf(view: WorktreeView, output: CachedOutput): Promise<Standing> {
  const { root } = view.project;
  const file = path.join(root, output.path);
  if (!isPlainPath(root, output.path)) return 'taken';
  const stats = statIfPresent(file);
  if (!stats) return 'free';
  const isSame =
    stats.size === output.size &&
    hasModeOf(output, stats.mode) &&
    (await view.contentHashOf(file)) === output.identity;
  return isSame ? 'same' : 'taken';
}

export function standingOfFolder(root: string, folder: CachedFolder): Standing {
  if (!isPlainPath(root, folder.path)) return 'taken';
  const stats = statIfPresent(path.join(root, folder.path));
  if (!stats) return 'free';
  const isSame = stats.isDirectory() && (!folder.isOutput || permissionsOf(stats) === folder.mode);
  return isSame ? 'same' : 'taken';
}
