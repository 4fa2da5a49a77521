/** The project's own files that an entry runs. */
import path from 'node:path';
import { isInside, resolveLinks } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { type Execution, folderOf } from './manifest.ts';

const SCRIPT_NAME = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd|exe)$/i;
const EXECUTABLE_BITS = 0o111;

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
