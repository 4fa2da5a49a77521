import path from 'node:path';
import { type Boundary, relativeInProject } from '@repohub/core';

/** Each sets aside something in a repository's configuration that would run a program or change the output. */
export const PLAIN_DIFFS = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-show-signature',
  '--submodule=short',
  '--diff-merges=off',
  '--no-notes',
  '--no-color',
  '--no-decorate',
  '--no-mailmap',
  '--no-follow',
  '--root',
  '--relative',
  '--find-renames',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--encoding=UTF-8',
  '-O/dev/null',
];

/** A path from the project's top that need not exist any more. */
export function pathInHistory(boundary: Boundary, given: string, field: string): string {
  const subject = `${field} ${JSON.stringify(given)}`;
  return relativeInProject(boundary, path.resolve(boundary.root, given), subject);
}
