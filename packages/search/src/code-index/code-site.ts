import path from 'node:path';
import type { Boundary, Project } from '@repohub/core';

/** Larger files are nearly all generated. They are parsed on request, but not ranked. */
export const MAX_RANKED_BYTES = 1024 * 1024;
export const MAX_PARSED_BYTES = 4 * 1024 * 1024;

/** What a thread must know to read a project's code. */
export interface CodeSite extends Boundary {
  encoding: string;
  /** One for all worktrees of a repository. */
  cacheFile: string;
}

export function siteOf(
  { root, encoding, repositoryId }: Project,
  indexDirectory: string,
): CodeSite {
  return { root, encoding, cacheFile: path.join(indexDirectory, repositoryId, 'code.sqlite') };
}
