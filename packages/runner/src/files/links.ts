import { lstatSync } from 'node:fs';
import path from 'node:path';
import { foldersUpFrom, isInside } from '@repohub/core';

/** Whether a path stays in the project and meets no link on the way, even one that leads nowhere. */
export function isPlainPath(root: string, given: string): boolean {
  const file = path.resolve(root, given);
  const steps = foldersUpFrom(file).filter((step) => step !== root && isInside(root, step));
  return isInside(root, file) && !steps.some(isLink);
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  } catch {
    return false;
  }
}
