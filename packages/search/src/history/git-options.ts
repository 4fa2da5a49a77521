import path from 'node:path';
import { HubError, isInside, METADATA_FOLDERS } from '@repohub/core';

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
export function pathInHistory(root: string, given: string, field: string): string {
  const absolute = path.resolve(root, given);
  const subject = `${field} ${JSON.stringify(given)}`;
  if (!isInside(root, absolute))
    throw new HubError(
      'workspace_escape',
      `${subject} leads out of the project. Use a path in it.`,
    );
  const relative = path.relative(root, absolute);
  if (!relative.split('/').some((name) => METADATA_FOLDERS.has(name))) return relative;
  throw new HubError('invalid_argument', `${subject} is repository metadata, which is not read.`);
}
