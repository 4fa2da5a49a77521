import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { isInside, printable, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { projectPathOf } from '../catalog/scripts.ts';

/** Where a program is, or a sentence on why it cannot be run. */
export type Program = { file: string } | { problem: string };

export function findProgram(ref: string, root: string, searchPath: string): Program {
  const own = projectPathOf(ref);
  if (own === undefined) return findOnPath(ref, searchPath);

  const file = path.resolve(root, own);
  const name = printable(ref);
  if (!isInside(root, file) || !isInside(root, resolveLinks(file))) {
    return { problem: `${name} leads out of the project.` };
  }
  if (!statIfPresent(file)?.isFile()) return { problem: `${name} is not a file of the project.` };
  if (isExecutable(file)) return { file };
  return { problem: `${name} is not executable. Run chmod +x on it, or name its interpreter.` };
}

export function findOnPath(name: string, searchPath: string): Program {
  const file = searchPath
    .split(':')
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find((candidate) => statIfPresent(candidate)?.isFile() && isExecutable(candidate));
  if (file) return { file };
  return {
    problem:
      `${printable(name)} is not on the hub's PATH, which is ${printable(searchPath)}. ` +
      'Install it, or start the hub with a PATH that has it.',
  };
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
