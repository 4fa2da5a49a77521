import { posix } from 'node:path';
import type { Ecosystem } from './ecosystems.ts';

const PROSE = /\.(?:md|mdx|rst|adoc)$|^(?:licen[sc]e|copying|notice|authors|changelog|readme)\b/i;
/** Folders at the top that checks seldom read, unless they hold code. */
const ASIDE = /^(?:\..*|docs?|documentation|catalog)$/i;
const ANY_CODE = /\.(?:[cm]?[jt]sx?|go|rs|py|java|rb|c|cc|cpp|h)$/;
const PLAIN_EXTENSION = /^\w{1,16}$/;
const MAX_GLOBS = 100;
const MAX_BARE_NAMES = 3;

/**
 * Globs for an ecosystem's code, and for the kinds of file that lie beside it now. Prose, the code
 * of other ecosystems and what builds leave among the sources then outdate no proof.
 */
export function narrowInputs(ecosystem: Ecosystem, paths: string[]): string[] {
  const isOwn = (path: string): boolean => ecosystem.extensions.includes(extensionOf(path));
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const top = path.slice(0, Math.max(0, path.indexOf('/')));
    if (!byFolder.has(top)) byFolder.set(top, []);
    byFolder.get(top)?.push(path);
  }

  const { anywhere, generated } = ecosystem;
  const isListed = (path: string): boolean => !(anywhere && isOwn(path));
  const globs = anywhere ? [...anywhere] : [];
  for (const [folder, files] of byFolder) {
    if (folder === '') {
      globs.push(...files.filter((file) => !PROSE.test(file) && !ANY_CODE.test(file)));
      globs.push(...globFor('*', files.filter(isOwn).filter(isListed)));
      continue;
    }
    const isForeign = ASIDE.test(folder) || files.some((file) => ANY_CODE.test(file));
    if (isForeign && !files.some(isOwn)) continue;
    const data = files.filter((file) => isListed(file) && !/(?:^|\/)readme[^/]*$/i.test(file));
    globs.push(...globsBelow(folder, data));
  }

  const isUnlisted = (name: string): boolean =>
    !paths.some((path) => path.split('/').includes(name));
  const exclusions = generated.filter(isUnlisted).map((name) => `!**/${name}/**`);
  // With none declared, every file counts, which is at least never too few.
  const isUsable = globs.length <= MAX_GLOBS && !globs.some((glob) => /^!|\\/.test(glob));
  return isUsable ? [...globs, ...exclusions] : [];
}

function globsBelow(folder: string, files: string[]): string[] {
  // Fixtures and scripts often have no extension.
  const bare = new Set(
    files.filter((path) => !extensionOf(path)).map((path) => posix.basename(path)),
  );
  if (bare.size > MAX_BARE_NAMES) return [`${folder}/**`];
  return [...globFor(`${folder}/**/*`, files), ...[...bare].map((name) => `${folder}/**/${name}`)];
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
