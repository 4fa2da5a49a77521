import { posix } from 'node:path';
import type { Ecosystem } from './proposal.ts';

const PROSE_OR_PICTURE = /\.(?:md|mdx|rst|adoc|png|jpe?g|gif|svg|ico|pdf)$/i;
const PLAIN_EXTENSION = /^\w{1,16}$/;
const MAX_GLOBS = 100;

/**
 * Globs for the folders that hold the ecosystem's code, by the kinds of file that are there now.
 * Prose, other folders and what builds leave beside the sources then outdate no proof.
 */
export function narrowInputs(ecosystem: Ecosystem, paths: string[]): string[] {
  const { source, settings, generated } = ecosystem;
  const atTop = paths.filter((path) => !path.includes('/'));
  const topOf = (path: string): string => path.slice(0, path.indexOf('/'));
  const folders = new Set(
    paths
      .filter((path) => source.test(path))
      .filter((path) => path.includes('/'))
      .map(topOf),
  );

  const isNamed = (path: string): boolean => ecosystem.files.includes(path) || settings.test(path);
  const globs = [
    ...atTop.filter(isNamed),
    ...globFor(
      '*',
      atTop.filter((path) => source.test(path)),
    ),
    ...[...folders].flatMap((folder) => {
      const files = paths.filter(
        (path) => path.startsWith(`${folder}/`) && !PROSE_OR_PICTURE.test(path),
      );
      const bare = new Set(
        files.filter((path) => !extensionOf(path)).map((path) => posix.basename(path)),
      );
      // Fixtures and scripts often have no extension.
      const byName = [...bare].map((name) => `${folder}/**/${name}`);
      return byName.length > 3
        ? [`${folder}/**`]
        : [...globFor(`${folder}/**/*`, files), ...byName];
    }),
  ];
  const isUnlisted = (name: string): boolean =>
    !paths.some((path) => path.split('/').includes(name));
  const exclusions =
    folders.size > 0 ? generated.filter(isUnlisted).map((name) => `!**/${name}/**`) : [];
  // With none declared, every file counts, which is at least never too few.
  const isUsable = globs.length <= MAX_GLOBS && !globs.some((glob) => /^!|\\/.test(glob));
  return isUsable ? [...globs, ...exclusions] : [];
}

function globFor(stem: string, files: string[]): string[] {
  const extensions = [...new Set(files.map(extensionOf).filter(Boolean))].sort();
  if (extensions.length === 0) return [];
  return [
    extensions.length === 1 ? `${stem}.${extensions[0]}` : `${stem}.{${extensions.join(',')}}`,
  ];
}

function extensionOf(path: string): string {
  const extension = posix.extname(path).slice(1);
  return PLAIN_EXTENSION.test(extension) ? extension : '';
}
