/** What an export or a restore leaves behind when the hub is killed in the middle of it. */
import { writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { readIfPresent } from '@repohub/core/files';

export const UNFINISHED_ENDING = '.unfinished';

export function scratchIn(stateDirectory: string): string {
  return path.join(stateDirectory, 'scratch');
}

/** Call it before the file is made. It lies outside the state directory, where no one would look. */
export function noteUnfinished(stateDirectory: string, file: string): void {
  writeFileSync(noteIn(stateDirectory), file, { mode: 0o600 });
}

export async function removeLeftovers(stateDirectory: string): Promise<void> {
  const unfinished = readIfPresent(noteIn(stateDirectory));
  // The destination may have been locked or unplugged since.
  if (unfinished?.endsWith(UNFINISHED_ENDING)) await rm(unfinished).catch(() => undefined);
  await rm(noteIn(stateDirectory), { force: true });
  await rm(scratchIn(stateDirectory), { recursive: true, force: true });
}

/** It is not in the scratch folder, where a restored archive could put one of its own. */
function noteIn(stateDirectory: string): string {
  return path.join(stateDirectory, 'unfinished_export');
}
