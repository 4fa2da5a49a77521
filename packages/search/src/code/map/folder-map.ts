/** Chooses what a map of one folder tells, the most telling first. */

import { Pacer } from '@repohub/core/files';
import type { Role } from '../ranking/roles.ts';
import type { UseCount } from './count-uses.ts';
import { describesFolder } from './file-uses.ts';
import type { MapFile } from './map-file.ts';

const MAX_FOLDERS = 400;
const MAX_FILES = 1000;
/** Of tests, examples and the like, beside working code. */
const MAX_FILES_ASIDE = 3;
const MAX_PROGRAMS = 4;
const MAX_SYMBOLS = 12;
/** A folder with fewer files of code than this is not opened. */
const MIN_FILES_TO_OPEN = 8;
/** Beside a file of working code, which weighs one. */
const WEIGHT_OF_ANY_FILE = 0.1;
const OUTERMOST_FACTOR = 20;
const MOST = 0.7;
const SOURCE_FOLDER = /^(?:src|lib|sources?)$/i;
/** A file that only passes on the names of others counts for this much of its users. */
const WEIGHT_OF_INDEX = 0.2;
const NO_PRODUCT = /bench|fuzz|(?:^|\/)build\.rs$/i;
const GUIDE = /^(?:AGENTS|CLAUDE|CONTRIBUTING|ARCHITECTURE)\b/i;

export interface MappedFolder {
  path: string;
  /** Its files, however deep. */
  files: number;
  /** The folder that it is listed under, and how many are around that one. */
  parent?: string;
  level: number;
  folderCount: number;
  /** Its files, of which all but working code count for little. */
  weight: number;
  /** What most of it is: a language or an ending if it is working code, and else a role. */
  mostly: string;
  about: string | undefined;
}

export interface MappedFile {
  path: string;
  /** Undefined if its language is not parsed. */
  users: number | undefined;
  /** Keys of chunk ids, the most used first. */
  symbols: string[];
  /** Undefined for working code. */
  role: Role | undefined;
}

export interface FolderMap {
  top: MappedFolder;
  /** Each comes after its parent. */
  folders: MappedFolder[];
  /** The names of the folder's own files that are no code, and how many there are. */
  names: string[];
  nameCount: number;
  programs: string[];
  ranked: MappedFile[];
  /** The files of code in it, whatever their role. */
  rankedCount: number;
  /** The endings of those that cannot be parsed. */
  unparsedTypes: string[];
}

interface Folder {
  path: string;
  own: MapFile[];
  children: Map<string, Folder>;
  files: number;
  codeFiles: number;
  /** Counts of files by what `mostly` could say. */
  kinds: Map<string, number>;
  /** The same of its working code alone. */
  types: Map<string, number>;
}

export async function mapOf(
  root: string,
  files: MapFile[],
  counts: Map<string, UseCount>,
): Promise<FolderMap> {
  const code = files.filter((file) => file.isCode);
  // In a folder of tests, the tests are what is asked for.
  const hasSource = code.some(({ role }) => role === 'source');
  const isMain = (file: MapFile): boolean => !hasSource || file.role === 'source';
  const top = await treeOf(root, files, isMain);

  const ranked = code
    .map((file) => {
      const users = counts.get(file.path)?.users ?? 0;
      const weight = file.uses?.keys.length === 0 ? users * WEIGHT_OF_INDEX : users;
      return { file, isMain: isMain(file), users, weight };
    })
    .sort((left, right) => right.weight - left.weight || right.file.size - left.file.size);
  const programs = ranked
    .filter(({ file }) => isMain(file) && file.uses?.isProgram && !NO_PRODUCT.test(file.path))
    .map(({ file }) => file)
    .sort((left, right) => reachOf(right) - reachOf(left));
  const main = ranked.filter((each) => each.isMain);
  const others = ranked.filter((each) => !each.isMain && each.users > 1).slice(0, MAX_FILES_ASIDE);
  const notCode = top.own.filter((file) => !file.isCode);
  return {
    top: describe(top, -1),
    folders: foldersBelow(top),
    names: notCode
      .toSorted((left, right) => rankOfName(left) - rankOfName(right))
      .slice(0, MAX_FILES)
      .map(nameOf),
    nameCount: notCode.length,
    programs: programs.slice(0, MAX_PROGRAMS).map(({ path }) => path),
    ranked: [...main, ...others].slice(0, MAX_FILES).map(({ file, users }) => ({
      path: file.path,
      users: file.isWanted ? users : undefined,
      symbols: symbolsOf(file, counts.get(file.path)),
      role: file.role === 'source' ? undefined : file.role,
    })),
    rankedCount: code.length,
    unparsedTypes: [...new Set(code.filter((file) => !file.isWanted).map(({ type }) => type))],
  };
}

function nameOf({ path }: MapFile): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** What tells of the folder comes first, then what builds it, and lock files last. */
function rankOfName(file: MapFile): number {
  if (describesFolder(nameOf(file)) || GUIDE.test(nameOf(file))) return 0;
  return 1 + Number(file.role === 'docs') + 2 * Number(file.role === 'generated');
}

/** A program that draws on many names is likelier to be the product than a script. */
function reachOf({ uses }: MapFile): number {
  return uses?.taken.reduce((sum, [, names]) => sum + names.length, 0) ?? 0;
}

/** If other files use none of its symbols, its first ones still say what it is for. */
function symbolsOf({ uses }: MapFile, count: UseCount | undefined): string[] {
  const keys = uses?.keys ?? [];
  const used = [...(count?.symbolUsers ?? [])]
    .sort((left, right) => right[1] - left[1] || left[0] - right[0])
    .map(([at]) => keys[at] as string);
  return (used.length > 0 ? used : keys).slice(0, MAX_SYMBOLS);
}

async function treeOf(
  root: string,
  files: MapFile[],
  isMain: (file: MapFile) => boolean,
): Promise<Folder> {
  const newFolder = (path: string): Folder => ({
    path,
    own: [],
    children: new Map(),
    files: 0,
    codeFiles: 0,
    kinds: new Map(),
    types: new Map(),
  });
  const top = newFolder(root);
  const pacer = new Pacer();
  for (const file of files) {
    const isCode = file.isCode && isMain(file);
    const kind = file.role === 'source' ? file.type : file.role;
    const names = file.path.slice(root ? root.length + 1 : 0).split('/');
    let folder = top;
    for (const [at, name] of names.entries()) {
      folder.files++;
      folder.codeFiles += Number(isCode);
      // A package is known by its code, though most of its files may be tests or data.
      folder.kinds.set(kind, (folder.kinds.get(kind) ?? 0) + (isCode ? 10 : 1));
      if (isCode) folder.types.set(kind, (folder.types.get(kind) ?? 0) + 1);
      if (at === names.length - 1) break;
      const child =
        folder.children.get(name) ?? newFolder(folder.path ? `${folder.path}/${name}` : name);
      folder.children.set(name, child);
      folder = child;
    }
    folder.own.push(file);
    if (pacer.isDue()) await pacer.rest();
  }
  return top;
}

/** The folders with the most working code come first, and outer ones before those further down. */
function foldersBelow(top: Folder): MappedFolder[] {
  const entriesOf = (parent: Folder, level: number) =>
    partsOf(parent, level === 0).map((folder) => {
      const size = weightOf(folder);
      const weight = level === 0 ? size * OUTERMOST_FACTOR : size / level ** 2;
      return { folder, parent, level, weight };
    });
  const listed: MappedFolder[] = [];
  let waiting = entriesOf(top, 0);
  while (listed.length < MAX_FOLDERS) {
    waiting = waiting.sort((left, right) => right.weight - left.weight).slice(0, MAX_FOLDERS);
    const next = waiting.shift();
    if (!next) break;
    const { folder, parent, level } = next;
    if (level > 0 && weightOf(folder) < 1) continue;
    listed.push({ ...describe(folder, level), parent: parent.path });
    if (folder.codeFiles >= MIN_FILES_TO_OPEN)
      waiting = waiting.concat(entriesOf(folder, level + 1));
  }
  return listed;
}

function weightOf({ codeFiles, files }: Folder): number {
  return codeFiles + files * WEIGHT_OF_ANY_FILE;
}

/** A package's `src` says nothing, so what lies in it is listed in its place. */
function partsOf(parent: Folder, isTop: boolean, isInSource = false): Folder[] {
  return [...parent.children].flatMap(([name, child]) => {
    const folder = withoutLoneParents(child);
    const holdsMost = folder.codeFiles > parent.codeFiles * MOST;
    const isOnTheWay = isInSource && folder.own.length < MIN_FILES_TO_OPEN;
    const isPassage = holdsMost && (SOURCE_FOLDER.test(name) || isOnTheWay);
    return isPassage && !isTop ? partsOf(folder, false, true) : [folder];
  });
}

/** `src/main/java/com` is one step, if nothing else lies on the way. */
function withoutLoneParents(folder: Folder): Folder {
  const [only] = folder.children.values();
  const isPassage = only && folder.children.size === 1 && folder.own.length === 0;
  return isPassage ? withoutLoneParents(only) : folder;
}

function describe(folder: Folder, level: number): MappedFolder {
  const { path, files, codeFiles, kinds, types, own } = folder;
  const isTopOfCode = level < 0 && codeFiles > 0;
  const [mostly = ''] =
    [...(isTopOfCode ? types : kinds)].sort((left, right) => right[1] - left[1])[0] ?? [];
  // A manifest's description is written to stand alone, and a README's opening may not be.
  const abouts = own.flatMap(({ uses }) =>
    uses?.about && (codeFiles > 0 || level < 0) ? [uses] : [],
  );
  const { about } = abouts.find((uses) => uses.packageName) ?? abouts[0] ?? {};
  return {
    path,
    files,
    level,
    folderCount: partsOf(folder, level < 0).length,
    weight: weightOf(folder),
    mostly,
    about,
  };
}

/** Leaves out what a reply of so many items could not hold, which is most of a map. */
export function shortened<Whole extends FolderMap>(map: Whole, most: number): Whole {
  const { folders, names, ranked } = map;
  return {
    ...map,
    folders: folders.slice(0, most),
    names: names.slice(0, most),
    ranked: ranked.slice(0, most),
  };
}
