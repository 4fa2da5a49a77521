/** Inputs are drafted by exclusion: a missed file is a false proof, and an extra one costs only a rerun. */

import { posix } from 'node:path';
import { Globs } from '@repohub/core/file-sets';
import type { Survey } from './survey.ts';

/** A manifest has room for 128, and the user may want some. */
const MAX_EXCLUSIONS = 100;
/** Git tracks these only by accident. A rule such as `.venv/` does not ignore a link. */
const INSTALLED = /(?:^|\/)(?:\.venv(?:\/|$)|(?:venv|node_modules)$|__pycache__\/)/;
const GLOB_SIGN = /[*?{}\\]/;

/** They are the same for every entry, so that one check's leavings outdate no other's proof. */
export function draftInputs({ builds, tracked }: Survey): string[] {
  const generated = builds
    .filter(({ folder }) => !GLOB_SIGN.test(folder.path))
    .flatMap(({ ecosystem, folder, proposals }) =>
      [...ecosystem.generated, ...proposals.flatMap((proposal) => proposal.generated ?? [])].map(
        (glob) => (glob.startsWith('**/') ? glob : posix.join(folder.path, glob)),
      ),
    );
  const sources = tracked.filter((path) => !INSTALLED.test(path));
  const hidesNothing = (exclusion: string): boolean => {
    const globs = new Globs([exclusion]);
    return !sources.some((path) => globs.excludes(path));
  };
  return [...new Set(generated)]
    .slice(0, MAX_EXCLUSIONS)
    .map((glob) => `!${glob}`)
    .filter(hidesNothing);
}
