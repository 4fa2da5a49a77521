/** Decides by paths alone whether an import means a file. No build tool's settings are read. */
import { posix as path } from 'node:path';
import { statIfPresent } from '@repohub/core/files';
import { type Language, languageOf } from '../symbols/languages.ts';
import type { Import } from '../symbols/outline.ts';

const FOLDER_ENTRY = /(?:^|\/)(?:index(?:\.d)?(?:\.[cm]?[jt]sx?)?|(?:mod|lib)\.rs|__init__\.pyi?)$/;
const CODE_ENDING = /(?:\.d)?\.(?:[cm]?[jt]sx?|pyi?|rs|rb|java|cs|php|go)$/i;
const SCRIPT_LANGUAGES = ['typescript', 'tsx', 'javascript'];
const MAX_USE_PATHS = 500;

export interface ImportSite extends Import {
  importer: string;
  statement: string;
  /** The project's folder. */
  root: string;
}

export interface ImportedFile {
  file: string;
  /** What a `go.mod` makes its package's import path. */
  goPackage?: string;
}

type Resolver = (site: ImportSite, file: string) => boolean;

/** The path by which code names a file: no ending, and its folder's if it stands for that. */
export function modulePathOf(file: string): string {
  if (languageOf(file) === 'go') return file.includes('/') ? path.dirname(file) : '';
  return FOLDER_ENTRY.test(file) ? file.replace(FOLDER_ENTRY, '') : file.replace(CODE_ENDING, '');
}

export function importsFile(site: ImportSite, { file, goPackage }: ImportedFile): boolean {
  const language = languageOf(site.importer) ?? 'shell';
  if (goPackage) return language === 'go' && site.imported === goPackage;
  const own = RESOLVERS[language];
  if (own) return language === languageOf(file) && site.importer !== file && own(site, file);
  return (SCRIPT_LANGUAGES.includes(language) ? byScriptPath : byFilePath)(site, file);
}

const RESOLVERS: Partial<Record<Language, Resolver>> = {
  python: byPythonModule,
  rust: byRustPath,
  go: ({ imported }, file) => {
    const folder = modulePathOf(file);
    // A standard package, such as `net/http`, has no host at its start.
    return folder !== '' && imported !== folder && endsWith(imported, folder);
  },
  java: byQualifiedName,
  csharp: byQualifiedName,
};

function byScriptPath({ imported, importer }: ImportSite, file: string): boolean {
  const isSameModule = (given: string): boolean =>
    given === file || (CODE_ENDING.test(file) && modulePathOf(given) === modulePathOf(file));
  if (imported.startsWith('.')) {
    if (CODE_ENDING.test(file) && !SCRIPT_LANGUAGES.includes(languageOf(file) ?? '')) return false;
    return isSameModule(beside(importer, imported));
  }
  const aliased = imported.replace(/^[@~#$]\w*\//, '');
  const isPackage = !imported.includes('/') || /^@\w[^/]*\/[^/]+$/.test(imported);
  return !isPackage && endsWith(modulePathOf(file), modulePathOf(aliased));
}

/** C, Ruby, PHP and shell: beside the importer, or below some folder of a search path. */
function byFilePath(site: ImportSite, file: string): boolean {
  const { imported, importer, kind } = site;
  if (kind === 'use') return byQualifiedName(site, file);
  // Scripts often start a path with their own folder, as in `$DIR/lib.sh`.
  const given = imported.replace(/^.*[$})][^/]*\/|^\//, '');
  const names = [file, file.replace(/\.rb$/, '')];
  if (names.includes(beside(importer, given))) return true;
  const isOwnFile = kind === 'require_relative' || (kind === 'include' && isBeside(site, given));
  return !isOwnFile && names.some((name) => endsWith(name, given));
}

function byPythonModule(site: ImportSite, file: string): boolean {
  const { imported, importer, kind, statement } = site;
  const dotted = imported.replace(/^\.+/, '');
  const levels = imported.length - dotted.length;
  const base = dotted.replaceAll('.', '/');
  const names =
    kind === 'from' ? statement.replace(/^.*?\bimport\b/s, '').replace(/#.*|\bas\s+\w+/g, '') : '';
  const modules = [
    base,
    ...(names.match(/[\p{L}\p{N}_]+/gu) ?? []).map((name) => path.join(base, name)),
  ];
  const wanted = modulePathOf(file);
  if (levels > 0)
    return modules.some((each) => beside(importer, '../'.repeat(levels - 1) + each) === wanted);
  // `import json` means a json.py only at the top of a source folder, or beside a script.
  const tops = [
    '.',
    'src',
    'lib',
    ...(isBeside(site, '__init__.py') ? [] : [path.dirname(importer)]),
  ];
  return modules.some((each) =>
    base.includes('/')
      ? endsWith(wanted, each)
      : tops.some((top) => path.join(top, each) === wanted),
  );
}

function byRustPath({ imported, importer, kind }: ImportSite, file: string): boolean {
  const moduleOf = (name: string): string =>
    modulePathOf(name).replace(/(^|\/)src\/main$/, '$1src');
  const wanted = moduleOf(file);
  const own = moduleOf(importer);
  if (kind === 'mod')
    return [path.join(own, imported), beside(importer, imported)].includes(wanted);

  const sourceFolderOf = (name: string): string => /^(?:.*\/)?src(?=\/)/.exec(name)?.[0] ?? '.';
  const crateName = path.basename(path.dirname(sourceFolderOf(file))).replaceAll('-', '_');
  return usePaths(imported).some(([first = '', ...rest]) => {
    const starts = new Map([
      [crateName, sourceFolderOf(file)],
      ['crate', sourceFolderOf(importer)],
      ['super', path.dirname(own)],
      ['self', own],
    ]);
    let place = starts.get(first) ?? path.join(own, first);
    // The root of a crate is on every path, and is meant only by those that end just below it.
    if (place === wanted && (!starts.has(first) || rest.length <= 1)) return true;
    return rest.some((name) => {
      place = name === 'super' ? path.dirname(place) : path.join(place, name);
      return place === wanted;
    });
  });
}

/** `a::{b, c::d}` has two. */
function usePaths(argument: string): string[][] {
  const paths: string[][] = [];
  const prefixes: string[][] = [[]];
  let current: string[] = [];
  const tokens = argument.replace(/\bas \w+/g, '').match(/\w+|[{},]/g) ?? [];
  for (const token of [...tokens.slice(0, MAX_USE_PATHS), ',']) {
    const prefix = prefixes.at(-1) ?? [];
    if (token === '{') prefixes.push([...prefix, ...current]);
    else if (token !== ',' && token !== '}') {
      current.push(token);
      continue;
    } else if (current.length > 0) paths.push([...prefix, ...current]);
    if (token === '}') prefixes.pop();
    current = [];
  }
  return paths;
}

/** Java, C# and PHP: a type or its member by a name that mirrors the folders, or a whole namespace. */
function byQualifiedName({ imported }: ImportSite, file: string): boolean {
  const names = imported.toLowerCase().split(/[.\\]/).filter(Boolean);
  const wanted = modulePathOf(file).toLowerCase().replaceAll('.', '/');
  const places = [wanted, path.dirname(wanted)];
  if (places.some((place) => endsWith(place, names.join('/')))) return true;
  if (languageOf(file) === 'java')
    return names.length > 2 && endsWith(wanted, names.slice(0, -1).join('/'));
  // The first name is often the vendor's or the project's, and has no folder.
  return names.length > 1 && places.some((place) => endsWith(place, names.slice(1).join('/')));
}

function beside(importer: string, relative: string): string {
  return path.join(path.dirname(importer), relative).replace(/\/$|^\.\/?$/, '');
}

function isBeside({ root, importer }: ImportSite, relative: string): boolean {
  return statIfPresent(path.join(root, beside(importer, relative))) !== undefined;
}

function endsWith(whole: string, end: string): boolean {
  return end !== '' && (whole === end || whole.endsWith(`/${end}`));
}
