/** The programs, and the project's own scripts, that an entry runs. */

import path from 'node:path';
import { isInside, printable, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { isProgram, programsOnPath } from '@repohub/core/toolchains';
import { type Execution, folderOf } from '../catalog/manifest.ts';

const SCRIPT_NAME = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd|exe)$/i;
const INTERPRETER = /^(?:python|pypy)[\d.]*[dmt]?$/i;
const EXECUTABLE_BITS = 0o111;

/** Where a program is, or a sentence on why it cannot be run. */
export type Program = { file: string } | { problem: string };

export function findProgram(ref: string, root: string, searchPath: string): Program {
  const own = projectPathOf(ref);
  if (own === undefined) return findOnPath(ref, searchPath);

  const file = path.resolve(root, own);
  const name = printable(ref);
  if (!isInside(root, file) || !(isInside(root, resolveLinks(file)) || isOfVenv(root, file))) {
    return { problem: `${name} leads out of the project.` };
  }
  if (!statIfPresent(file)?.isFile()) return { problem: `${name} is not a file of the project.` };
  if (isProgram(file)) return { file };
  return { problem: `${name} is not executable. Run chmod +x on it, or name its interpreter.` };
}

/** A virtual environment's interpreter is a link to the machine's, and worktrees often share one environment by a link. */
function isOfVenv(root: string, file: string): boolean {
  const venv = path.resolve(file, '../..');
  const isVenv =
    path.basename(path.dirname(file)) === 'bin' &&
    isInside(root, resolveLinks(venv === root ? venv : path.dirname(venv))) &&
    statIfPresent(`${venv}/pyvenv.cfg`)?.isFile() === true;
  const real = resolveLinks(file);
  const isInterpreter = [file, real].every((name) => INTERPRETER.test(path.basename(name)));
  return isVenv && (isInterpreter || isInside(resolveLinks(venv), real));
}

export function findOnPath(name: string, searchPath: string): Program {
  const [file] = programsOnPath(name, searchPath);
  if (file) return { file };
  return {
    problem:
      `${printable(name)} is not on the hub's PATH, which is ${printable(searchPath)}. ` +
      'Install it, or start the hub with a PATH that has it.',
  };
}

export function looksLikeScript(file: string): boolean {
  const stats = statIfPresent(file);
  if (!stats?.isFile()) return false;
  return SCRIPT_NAME.test(file) || (stats.mode & EXECUTABLE_BITS) !== 0;
}

/** The path, for a program that is named by one rather than looked up on PATH. */
export function projectPathOf(ref: string): string | undefined {
  return /[/\\]/.test(ref) ? path.normalize(ref.replaceAll('\\', '/')) : undefined;
}

/** The scripts that the command line names, from the project's top. */
export function scriptsOf(root: string, execution: Execution): string[] {
  const folder = path.resolve(root, folderOf(execution));
  const named = execution.argv_template
    .filter((word) => word !== '' && word.length <= 4096 && !/^-|[{\n]/.test(word))
    .map((word) => path.resolve(folder, word))
    .filter((file) => isInside(root, file) && looksLikeScript(file))
    .map(resolveLinks)
    .filter((file) => isInside(root, file));
  return [...new Set(named)].map((file) => path.relative(root, file)).sort();
}
