/** A project's files on both sides of a change. Those that did not change are read from the disk. */
import { type Dirent, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { type ChangedFile, isTestPath, unlessRefused } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { isCode } from './file-kinds.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FOLDERS_SEARCHED = 200;

/** What a package manager or Git put there is not the project's own. */
export const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv|site-packages|\.tox|\.nox|\.git)(?:\/|$)/;

export const SIDES = ['before', 'after'] as const;
export type Side = (typeof SIDES)[number];

export class Change {
  private readonly byPath: Map<string, ChangedFile>;
  /** By their names without the folder. */
  private readonly deleted = new Map<string, ChangedFile[]>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly listings = new Map<string, Dirent[]>();

  constructor(
    private readonly root: string,
    readonly files: ChangedFile[],
  ) {
    this.byPath = new Map(files.map((file) => [file.path, file]));
    for (const file of files.filter(({ after }) => after === undefined)) {
      const name = posix.basename(file.path);
      if (!this.deleted.get(name)?.push(file)) this.deleted.set(name, [file]);
    }
  }

  get(path: string): ChangedFile | undefined {
    return this.byPath.get(path);
  }

  textOf(path: string, side: Side): string | undefined {
    const changed = this.byPath.get(path);
    if (changed) return changed[side];
    if (!this.texts.has(path)) this.texts.set(path, this.read(path));
    return this.texts.get(path);
  }

  /** The paths of what the folder holds now. */
  pathsIn(folder: string): string[] {
    return this.list(folder).map(({ name }) => posix.join(folder, name));
  }

  /** Whether a file of the base lies in or below the folder now, if only by a move. */
  holdsBaseFile(folder: string, fits: (path: string) => boolean): boolean {
    return this.search(folder, (path) => fits(path) && this.isOfBase(path)) ?? true;
  }

  /** Whether another test file of the base, which may share its process, calls the function of that name. */
  isCalledBeside(name: string, file: string): boolean {
    const call = new RegExp(`\\b${name}\\(`);
    const calls = (path: string): boolean =>
      path !== file &&
      isTestPath(path) &&
      isCode(path) &&
      call.test(this.textOf(path, 'before') ?? '');
    let folder = posix.dirname(file);
    // Go builds a program for each folder.
    while (!file.endsWith('.go') && isTestPath(`${posix.dirname(folder)}/`))
      folder = posix.dirname(folder);
    return this.search(folder, calls) ?? false;
  }

  /** Whether a new file is an old one, from a folder that has moved as a whole. */
  cameWithItsFolder({ path, before, after }: ChangedFile): boolean {
    const namesakes = before === undefined ? this.deleted.get(posix.basename(path)) : undefined;
    const origin = namesakes?.find((old) => old.before === after);
    return origin !== undefined && !this.holdsBaseFile(posix.dirname(origin.path), () => true);
  }

  /** Undefined if there are too many folders to tell. */
  private search(folder: string, fits: (path: string) => boolean): boolean | undefined {
    const folders = [folder];
    for (const [searched, parent] of folders.entries()) {
      if (searched === MAX_FOLDERS_SEARCHED) return undefined;
      for (const entry of this.list(parent)) {
        const path = posix.join(parent, entry.name);
        if (INSTALLED.test(path)) continue;
        if (entry.isDirectory()) folders.push(path);
        else if (fits(path)) return true;
      }
    }
    return false;
  }

  private isOfBase(path: string): boolean {
    const changed = this.byPath.get(path);
    return !changed || changed.before !== undefined || this.deleted.has(posix.basename(path));
  }

  private list(folder: string): Dirent[] {
    let entries = this.listings.get(folder);
    try {
      entries ??= readdirSync(`${this.root}/${folder}`, { withFileTypes: true });
    } catch {
      // The change may have removed the folder.
      entries = [];
    }
    this.listings.set(folder, entries);
    return entries;
  }

  private read(path: string): string | undefined {
    const { root } = this;
    const file = unlessRefused(() => readProjectFile({ root }, path, 'A file', MAX_FILE_BYTES));
    return file?.bytes.toString().replace(/\r\n?/g, '\n');
  }
}

/** The file stands as its hash: it is binary, a link or too large. */
export function isOpaque(text: string | undefined): boolean {
  return text?.startsWith('\0') ?? false;
}

export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Both are from the project's top, which is `.`. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}
