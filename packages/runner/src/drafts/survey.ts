/** Finds a project's build files, and asks each ecosystem what they suggest. */

import { posix } from 'node:path';
import { messageOf, preview, printable } from '@repohub/core';
import { Globs, listFiles } from '@repohub/core/file-sets';
import { Checkout } from '@repohub/core/git';
import { BuildFolder } from './build-folder.ts';
import type { Ecosystem, Proposal } from './ecosystem.ts';
import { ECOSYSTEMS } from './ecosystems/ecosystems.ts';

/** A build file below one of these belongs to a sample, or to someone else's code. */
const NOT_OWN_CODE =
  /(?:^|\/)(?:\.[^/]+|node_modules|site-packages|vendor|third[_-]?party|(?:[^/]*[_.-])?(?:fixtures?|examples?|samples?)_*|test[_-]?data|demos?|templates?|playgrounds?|docs?)\//i;
/** Outside Git nothing says what is ignored, and these can be huge. */
const NEVER_LISTED = ['node_modules', '.*/*', 'site-packages', '__pycache__'];

export interface Build {
  ecosystem: Ecosystem;
  folder: BuildFolder;
  proposals: Proposal[];
  /** The builds further up whose commands take this one in. */
  coveredBy: Build[];
}

export interface Survey {
  /** The outermost come first. */
  builds: Build[];
  paths: string[];
  tracked: string[];
  notes: string[];
}

export async function surveyProject(root: string, deadline: number): Promise<Survey> {
  const checkout = new Checkout(root, deadline);
  const [entries, tracked = []] = await Promise.all([checkout.entries(), checkout.trackedFiles()]);
  const paths = entries?.length ? entries.sort() : await filesOutsideGit(root, deadline);
  const survey: Survey = { builds: [], paths, tracked, notes: [] };
  const found = ECOSYSTEMS.flatMap((ecosystem) =>
    foldersOf(ecosystem, checkout, paths).map((folder) => ({ ecosystem, folder })),
  );
  const isTracked = new Set(tracked);
  for (const { ecosystem, folder } of found.sort((a, b) => depthOf(a.folder) - depthOf(b.folder))) {
    const file = posix.join(folder.path, folder.buildFile);
    const above = survey.builds.filter((outer) => isAbove(outer.folder, folder));
    if (!isTracked.has(file) && above.some((outer) => hasGenerated(outer, folder))) continue;
    try {
      const proposals = await ecosystem.propose(folder);
      const coveredBy = above.filter(
        (outer) => outer.ecosystem === ecosystem && ecosystem.covers?.(outer.folder, folder),
      );
      survey.builds.push({ ecosystem, folder, proposals, coveredBy });
    } catch (error) {
      survey.notes.push(`${printable(file)} cannot be read: ${preview(messageOf(error), 200)}`);
    }
  }
  return survey;
}

export function depthOf({ upwards }: BuildFolder): number {
  return upwards.length - 1;
}

async function filesOutsideGit(root: string, deadline: number): Promise<string[]> {
  const globs = ['**', ...NEVER_LISTED.map((name) => `!**/${name}`)];
  return (await listFiles({ root, globs, followsLinks: false }, deadline)).paths;
}

function foldersOf({ buildFiles }: Ecosystem, checkout: Checkout, paths: string[]): BuildFolder[] {
  const folders = new Map<string, BuildFolder>();
  for (const pattern of buildFiles) {
    const ending = pattern.startsWith('*') ? pattern.slice(1) : `/${pattern}`;
    for (const file of paths.filter((path) => `/${path}`.endsWith(ending))) {
      const { dir, base } = posix.parse(file);
      if (folders.has(dir) || NOT_OWN_CODE.test(file)) continue;
      const folder = new BuildFolder(checkout.root, dir || '.', base, paths, checkout);
      // Git still lists a file that has been removed.
      if (folder.has(base)) folders.set(dir, folder);
    }
  }
  return [...folders.values()];
}

function isAbove(outer: BuildFolder, inner: BuildFolder): boolean {
  return outer.path === '.' ? inner.path !== '.' : inner.path.startsWith(`${outer.path}/`);
}

function hasGenerated({ ecosystem, folder, proposals }: Build, inner: BuildFolder): boolean {
  const written = proposals.flatMap(({ generated = [] }) => generated);
  return new Globs([...ecosystem.generated, ...written]).covers(folder.pathTo(inner));
}
