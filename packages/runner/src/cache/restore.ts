/** Puts cached outputs into a worktree, through no link and over nothing that is not the cache's. */

import {
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { copyFile, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { checkDeadline, HubError, isInside, nameSome, printable } from '@repohub/core';
import { filesIn, Globs } from '@repohub/core/file-sets';
import { isPlainPath, statIfPresent } from '@repohub/core/files';
import { Checkout } from '@repohub/core/git';
import { isolatedRootOf } from '../catalog/manifest.ts';
import type { Resolved } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { CachedOutput } from '../schema.ts';
import type { Blobs } from './blobs.ts';
import type { CacheEntry } from './cache-store.ts';
import { standingOf, standingOfFolder } from './conflicts.ts';

/** Why the entry's isolated root may not be replaced, if it has one and may not. */
export async function isolationProblem(
  view: WorktreeView,
  { entry, inputs }: Resolved,
): Promise<string | undefined> {
  const folder = isolatedRootOf(entry.manifest);
  if (folder === undefined) return undefined;
  const { root } = view.project;
  const name = printable(folder);
  if (!isPlainPath(root, folder)) return `${name} goes through a link.`;
  if (statIfPresent(`${root}/${folder}`)?.isDirectory() === false) return `${name} is a file.`;

  const bases = new Globs(entry.manifest.inputs).included.map((pattern) => pattern.base);
  if (
    [...bases, ...filesIn(inputs.list).map((input) => input.path)].some((input) =>
      isInside(folder, input),
    )
  ) {
    return `${name} holds inputs.`;
  }
  if (existsSync(`${root}/${folder}/.git`)) return `${name} is a repository.`;
  const isTracked = await new Checkout(root, view.deadline).isTracked(folder);
  if (isTracked === false) return undefined;
  return isTracked ? `${name} holds tracked files.` : `Git cannot say whether ${name} is tracked.`;
}

interface Restore extends Pick<CacheEntry, 'outputs' | 'folders'> {
  view: WorktreeView;
  blobs: Blobs;
  runId: string;
}

/** If it fails, it takes away what it made. */
export async function restoreMissing(job: Restore): Promise<void> {
  const { view, outputs, runId } = job;
  const { root } = view.project;
  const made: string[] = [];
  const madeFolders: string[] = [];
  try {
    for (const folder of job.folders ?? []) {
      const standing = standingOfFolder(root, folder);
      if (standing === 'same') continue;
      if (standing === 'taken') throw failure(`${nameSome([folder.path])} is in the way.`);
      makeFolder(path.join(root, folder.path), folder.mode);
      madeFolders.unshift(path.join(root, folder.path));
    }
    for (const output of outputs) {
      const standing = await standingOf(view, output);
      if (standing === 'same') continue;
      if (standing === 'taken') throw failure(`${nameSome([output.path])} is in the way.`);
      const file = path.join(root, output.path);
      const copy = path.join(path.dirname(file), `.repohub-${runId}`);
      made.push(copy);
      await place(job, output, copy);
      renameSync(copy, file);
      made.push(file);
    }
  } catch (error) {
    for (const file of made) await rm(file, { force: true }).catch(() => undefined);
    for (const folder of madeFolders) await rmdir(folder).catch(() => undefined);
    throw error;
  }
}

/** Builds the new folder beside the old one, and swaps them. */
export async function replaceFolder(job: Restore, folder: string): Promise<void> {
  const { staged, retired } = siblingsOf(folder, job.runId);
  const { root } = job.view.project;
  const stagedAt = (file: string): string => path.join(staged, path.relative(folder, file));
  try {
    for (const each of job.folders ?? []) {
      const target = path.join(root, each.path);
      if (isInside(folder, target)) makeFolder(stagedAt(target), each.mode);
      else if (!existsSync(target)) makeFolder(target, each.mode);
    }
    for (const output of job.outputs)
      await place(job, output, stagedAt(path.join(root, output.path)));
    if (lstatSync(folder, { throwIfNoEntry: false })) renameSync(folder, retired);
    renameSync(staged, folder);
  } finally {
    tidyReplacement(folder, job.runId);
  }
}

/** Wherever a swap stopped, this leaves either the old folder or the new one, and nothing else. */
export function tidyReplacement(folder: string, runId: string): void {
  const { staged, retired } = siblingsOf(folder, runId);
  if (existsSync(retired) && !existsSync(folder)) renameSync(retired, folder);
  for (const leftover of [staged, retired]) rmSync(leftover, { recursive: true, force: true });
}

function siblingsOf(folder: string, runId: string): { staged: string; retired: string } {
  const stem = path.join(path.dirname(folder), `.repohub-${runId}`);
  return { staged: `${stem}-new`, retired: `${stem}-old` };
}

/** `mkdir` would pass the mode through the umask. */
function makeFolder(folder: string, mode: number): void {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, mode);
}

async function place({ view, blobs }: Restore, output: CachedOutput, file: string): Promise<void> {
  checkDeadline(view.deadline);
  mkdirSync(path.dirname(file), { recursive: true });
  const flags = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;
  await copyFile(blobs.fileOf(output.identity), file, flags);
  chmodSync(file, output.mode ?? (output.isExecutable ? 0o755 : 0o644));
  if ((await view.contentHashOf(file)) === output.identity) return;
  throw failure(`The stored copy of ${printable(output.path)} is damaged.`);
}

function failure(message: string): HubError {
  return new HubError('plan_stale', message);
}
