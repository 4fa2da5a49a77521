/** Finds a Cargo workspace's crates by their manifests, and modules by where their files lie. */
import { posix as path } from 'node:path';
import type { Layout, Module, ModuleFinder } from '../references/scope-rules.ts';

/** The specifier of what holds all crates. The others are `crate`, `self`, `super` and a file's path. */
export const CRATES = '::';

/** These start a crate, or stand for their folder. */
const OWNS_FOLDER = /(?:^|\/)(?:mod|lib|main|build|(?:tests|examples|benches|bin)\/[^/]+)\.rs$/;

export function packageFolderOf(file: string, layout: Layout): string {
  let folder = path.dirname(file);
  while (folder !== '.' && !layout.has(`${folder}/Cargo.toml`)) folder = path.dirname(folder);
  return folder;
}

export function rustModules(layout: Layout): ModuleFinder {
  const moduleIn = (...files: string[]): Module | undefined => {
    const file = files.map(path.normalize).find((each) => layout.has(each));
    return file ? { files: [file] } : undefined;
  };
  const libraryOf = (manifest: string): [string, Module | undefined] => {
    const text = layout.textOf(manifest);
    const setting = (table: string, key: string): string | undefined =>
      new RegExp(`^\\[${table}\\]\\n(?:(?!\\[).*\\n)*?${key} ?= ?"(.+)"`, 'm').exec(text)?.[1];
    const name = setting('lib', 'name') ?? setting('package', 'name') ?? '';
    const file = path.join(manifest, '..', setting('lib', 'path') ?? 'src/lib.rs');
    return [name.replaceAll('-', '_'), moduleIn(file)];
  };
  // Under another build tool, a crate is named after the folder that holds its `src`.
  const byFolder = layout
    .filesNamed('lib.rs')
    .map((file): [string, Module | undefined] => [
      path.basename(path.join(file, '../..')).replaceAll('-', '_'),
      { files: [file] },
    ]);
  const manifests = layout.filesNamed('Cargo.toml');
  const crates = new Map(manifests.length > 0 ? manifests.map(libraryOf) : byFolder);

  const parentOf = (file: string): Module | undefined => {
    const folder = file.endsWith('/mod.rs') ? path.join(file, '../..') : path.dirname(file);
    const names = [`${folder}.rs`, ...['mod', 'lib', 'main'].map((name) => `${folder}/${name}.rs`)];
    return moduleIn(...names.filter((name) => path.normalize(name) !== file));
  };
  const rootOf = (file: string): Module => {
    const isRoot = OWNS_FOLDER.test(file) && !file.endsWith('/mod.rs');
    const parent = isRoot ? undefined : parentOf(file)?.files[0];
    return parent ? rootOf(parent) : { files: [file] };
  };

  return (specifier, importer) => {
    if (specifier === CRATES) return { files: [], child: (name) => crates.get(name) };
    if (specifier === 'crate') return rootOf(importer);
    if (specifier === 'self') return { files: [importer] };
    if (specifier === 'super') return parentOf(importer);
    const beside = path.join(importer, '..', specifier);
    if (specifier.endsWith('.rs')) return moduleIn(beside);
    const below = path.join(importer.slice(0, -'.rs'.length), specifier);
    const stems = OWNS_FOLDER.test(importer) ? [beside, below] : [below, beside];
    return moduleIn(...stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`]));
  };
}
