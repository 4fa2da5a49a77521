/** The files that an imported report speaks for. */
import { sha256Of } from '@repohub/core';
import {
  differingPaths,
  type FileSet,
  filesIn,
  listOf,
  type Snapshot,
} from '@repohub/core/file-sets';
import { statIfPresent } from '@repohub/core/files';
import type { Fields } from '../payloads.ts';

const GLOB_SIGNS = /[*?[{!\\]/g;

export function fileSetOf(root: string, fields: Fields<'verification'>): FileSet {
  return {
    root,
    globs: fields.applies_to,
    except: globsOfReport(root, fields.source_path),
    followsLinks: false,
    omitsIgnored: true,
    takesSubmodulesWhole: true,
    hasClasses: true,
  };
}

/** A report does not speak for itself. In a folder of reports, Maven writes a text file beside each. */
function globsOfReport(root: string, path: string): string[] {
  if (path === '') return [];
  const glob = path.replace(GLOB_SIGNS, '?');
  if (!statIfPresent(`${root}/${path}`)?.isDirectory()) return [glob];
  return [`${glob}/**/*.[xX][mM][lL]`, `${glob}/**/*.[tT][xX][tT]`];
}

/** JSON with each file's hash by its path, as the database and archives keep it. */
export function fileHashesOf({ list }: Snapshot): string {
  return JSON.stringify(Object.fromEntries(filesIn(list).map(({ path, hash }) => [path, hash])));
}

/** Version 0.1.0 stored the hash of the JSON, where later ones store the snapshot's digest. */
export function hasDigest(snapshot: Snapshot, stored: string): boolean {
  return snapshot.digest === stored || sha256Of(fileHashesOf(snapshot)) === stored;
}

export function changedSince(fileHashes: string, now: Snapshot): string[] {
  const before = Object.entries<string>(JSON.parse(fileHashes));
  return differingPaths(listOf(before.map(([path, hash]) => ({ path, hash }))), now.list);
}
