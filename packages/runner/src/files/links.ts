import path from 'node:path';
import { foldersUpFrom, isInside } from '@repohub/core';
import { linkStatIfPresent } from '@repohub/core/files';

/** Whether a path stays in the project and meets no link on the way, even one that leads nowhere. */
export function isPlainPath(root: string, given: string): boolean {
  const file = path.resolve(root, given);
  const steps = foldersUpFrom(file).filter((step) => step !== root && isInside(root, step));
  return isInside(root, file) && !steps.some((step) => linkStatIfPresent(step)?.isSymbolicLink());
}
