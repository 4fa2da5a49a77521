import { posix } from 'node:path';
import { nameSome } from '@repohub/core';
import type { BuildFolder } from './build-folder.ts';
import type { Proposal } from './ecosystem.ts';

export type Leavings = Required<Pick<Proposal, 'generated' | 'notes'>>;

/** What `command` cannot be kept from writing, and Git does not ignore. A final slash marks a folder. */
export async function leavingsOf(
  folder: BuildFolder,
  command: string,
  written: string[],
  advice = 'Add that to .gitignore.',
): Promise<Leavings> {
  const shown = await folder.unignored(written);
  const names = nameSome(shown.map((path) => posix.join(folder.path, path)));
  const note = `${command} writes ${names}, which Git does not ignore, so the drafts leave it out of their inputs. ${advice}`;
  return {
    generated: shown.map((path) => path.replace(/\/$/, '')),
    notes: shown.length > 0 ? [note] : [],
  };
}

/** A library often has no lock file, and its first run then makes one. */
export function missingLock(folder: BuildFolder, command: string, lock: string): Promise<Leavings> {
  const advice = 'Add it to .gitignore, or commit it and remove that exclusion.';
  return leavingsOf(folder, command, folder.has(lock) ? [] : [lock], advice);
}
