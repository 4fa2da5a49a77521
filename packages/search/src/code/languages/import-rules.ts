/** How imports are listed, and how paths and conventions resolve them where scopes do not. */
import { posix as path } from 'node:path';
import { foldersUpFrom, isInside } from '@repohub/core';
import { readIfPresent, statIfPresent } from '@repohub/core/files';
import type { Node } from 'web-tree-sitter';
import type { Import } from '../symbols/outline.ts';

/** One import, and where it stands. */
export interface ImportSite extends Import {
  importer: string;
  statement: string;
  /** The project's folder. */
  root: string;
}

/** A file whose importers are wanted, as its own language names it. */
export interface ImportTarget {
  file: string;
  language: string | undefined;
  module: string;
}

export type ImportReader = (node: Node) => Pick<Import, 'imported' | 'kind'>[];

/** How a language's imports are read, and which files they mean. */
export interface ImportRules {
  /** Reads import statements, by node type. */
  nodes?: Record<string, ImportReader>;
  /** Finds imports that are ordinary calls. Its groups are the kind and what is imported. */
  calls?: RegExp;
  /** The path by which code names a file of this language, such as `a/b` for `a/b/index.ts`. */
  moduleOf(file: string): string;
  /** Whether an import in a file of this language means the target. Without it, its scopes say. */
  resolves?(site: ImportSite, target: ImportTarget): boolean;
  /** Without this, `resolves` is asked only about other files of the same language. */
  crossesLanguages?: boolean;
  /** Whose names a file can use: those it imports, or its folder's too. Without this, any file's. */
  reach?: 'imports' | 'folder';

  // Only files that hold the module's last name are parsed. The rest widens that text search.
  otherNamesOf?(target: ImportTarget, root: string): string[];
  /** A Rust regex for imports of a folder's own module that do not name it, such as `from .`. */
  namelessImport?: string;
  ignoresCase?: boolean;
}

export function importOf(node: Node | null | undefined, kind: string): ReturnType<ImportReader> {
  const imported = node?.text.replace(/^["'`<]|["'`>]$/g, '').replace(/\s+/g, ' ');
  return imported ? [{ imported, kind }] : [];
}

/** For an import that gives a path: beside the importer, or below some folder of a search path. */
export function matchesPath(site: ImportSite, file: string, isRelative = false): boolean {
  // Scripts often start a path with their own folder, as in `$DIR/lib.sh`.
  const given = site.imported.replace(/^.*[$})][^/]*\/|^\//, '');
  if (file === beside(site.importer, given)) return true;
  if (isRelative || (site.kind === 'include' && isBeside(site, given))) return false;
  return endsWith(file, given);
}

/** The parts of a name such as `a.b.C` or `A\B\C`. */
export function partsOf({ imported }: ImportSite): string[] {
  return imported.toLowerCase().split(/[.\\]/).filter(Boolean);
}

/** The module as a qualified name would spell it. */
export function qualifiedPathOf({ module }: ImportTarget): string {
  return module.toLowerCase().replaceAll('.', '/');
}

/** For names that mirror the folders: whether the parts name the target or its namespace. */
export function matchesName(parts: string[], target: ImportTarget): boolean {
  const own = qualifiedPathOf(target);
  return [own, path.dirname(own)].some((each) => endsWith(each, parts.join('/')));
}

/** The same, where the first part may be the vendor's or the project's name, and have no folder. */
export function matchesVendorName(site: ImportSite, target: ImportTarget): boolean {
  const parts = partsOf(site);
  return matchesName(parts, target) || matchesName(parts.slice(1), target);
}

/** For languages that import whole namespaces, which are named after folders. */
export function folderNameOf({ file }: ImportTarget): string[] {
  return [path.basename(path.dirname(file))];
}

function beside(importer: string, relative: string): string {
  return path.join(path.dirname(importer), relative).replace(/\/$|^\.\/?$/, '');
}

function isBeside({ root, importer }: ImportSite, relative: string): boolean {
  return statIfPresent(path.join(root, beside(importer, relative))) !== undefined;
}

export function endsWith(whole: string, end: string): boolean {
  return end !== '' && (whole === end || whole.endsWith(`/${end}`));
}

/** What the nearest manifest above a file calls its package. */
export function packageNameOf(
  root: string,
  file: string,
  manifest: string,
  name: RegExp,
): string[] {
  const folders = foldersUpFrom(path.dirname(path.join(root, file))).filter((each) =>
    isInside(root, each),
  );
  return folders
    .flatMap((folder) => name.exec(readIfPresent(path.join(folder, manifest)) ?? '')?.[1] ?? [])
    .slice(0, 1);
}
