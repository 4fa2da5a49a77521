/** What the cache must know of a run's outputs besides their bytes, so that a hit leaves the same. */
import { constants } from 'node:fs';
import { posix } from 'node:path';
import { nameSome } from '@repohub/core';
import type { StampedFiles } from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';
import type { CachedFolder, CachedOutput } from '../schema.ts';

const PERMISSION_BITS = 0o7777;

export interface OutputTree {
  /** Each comes after the one that holds it. */
  folders: CachedFolder[];
  /** What was there before the run, and shows no sign that the run would make it. */
  leftovers: string[];
  /** Whether anything was there before the run, and so may have kept an earlier mode. */
  hasSurvivors: boolean;
  /** Why a restore could not make the same, if it could not. */
  obstacle: string | undefined;
}

export function permissionsOf({ mode }: { mode: number }): number {
  return mode & PERMISSION_BITS;
}

/** An entry from before modes were stored knows only whether a file is executable. */
export function hasModeOf(output: CachedOutput, mode: number): boolean {
  if (output.mode !== undefined) return output.mode === permissionsOf({ mode });
  return Boolean(mode & constants.S_IXUSR) === output.isExecutable;
}

/** The folders on the way to these paths, below the project's top. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    let folder = posix.dirname(path);
    for (; folder !== '.' && !folders.has(folder); folder = posix.dirname(folder)) {
      folders.add(folder);
    }
  }
  return folders;
}

export function outputTreeOf(root: string, before: StampedFiles, after: StampedFiles): OutputTree {
  const holders = foldersAbove([...after.files.keys(), ...after.folders.keys()]);
  const folders = [...new Set([...holders, ...after.folders.keys()])].sort().flatMap((path) => {
    const stats = after.folders.get(path) ?? statIfPresent(`${root}/${path}`);
    return stats ? [{ path, mode: permissionsOf(stats), isOutput: after.folders.has(path) }] : [];
  });

  const keptFiles = survivorsOf(before.files, after.files);
  const keptFolders = survivorsOf(before.folders, after.folders);
  // A change of mode alone, as by chmod -R, does not show that the run makes a file.
  const isUnwritten = (path: string): boolean =>
    before.files.get(path)?.mtimeMs === after.files.get(path)?.mtimeMs &&
    before.files.get(path)?.size === after.files.get(path)?.size;
  return {
    folders,
    leftovers: [
      ...keptFiles.filter(isUnwritten),
      ...keptFolders.filter((path) => !holders.has(path)),
    ],
    hasSurvivors: keptFiles.length + keptFolders.length > 0,
    obstacle: obstacleIn(after, folders),
  };
}

/** A file system may give a new file the inode of one just deleted, so the time of birth counts too. */
function survivorsOf(before: StampedFiles['files'], after: StampedFiles['files']): string[] {
  return [...after]
    .filter(([path, now]) => {
      const then = before.get(path);
      return then?.ino === now.ino && then.birthtimeMs === now.birthtimeMs;
    })
    .map(([path]) => path);
}

function obstacleIn({ files, unseen }: StampedFiles, folders: CachedFolder[]): string | undefined {
  const namesByInode = new Map<number, number>();
  for (const { ino } of files.values()) namesByInode.set(ino, (namesByInode.get(ino) ?? 0) + 1);
  const linked = [...files].filter(([, { isFile, ino }]) => !isFile || namesByInode.get(ino) !== 1);
  const locked = folders.filter(({ mode }) => (mode & constants.S_IRWXU) !== constants.S_IRWXU);
  const paths = [...unseen, ...linked.map(([path]) => path), ...locked.map(({ path }) => path)];
  if (paths.length === 0) return undefined;
  return `The cache could not restore ${nameSome(paths)}. It keeps no link, repository or read-only folder.`;
}
