import { opendirSync } from 'node:fs';
import path from 'node:path';
import type { RunnerProject } from '../settings.ts';

/** Drafting approves nothing, so an agent may do it. */
export const NO_CATALOG =
  'The project has no catalog of checks. To draft the entry test and others, run this at its top: repohub catalog init.';

/** It reads one name of each root, so the HTTP thread can ask. */
export function lacksCatalog({ root, catalogRoots }: RunnerProject): boolean {
  return catalogRoots.every((folder) => isEmpty(path.resolve(root, folder)));
}

function isEmpty(folder: string): boolean {
  try {
    const listing = opendirSync(folder, { bufferSize: 1 });
    const first = listing.readSync();
    listing.closeSync();
    return first === null;
  } catch {
    return true;
  }
}
