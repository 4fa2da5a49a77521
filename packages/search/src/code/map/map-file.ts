import type { FileEntry } from '../../files/entries.ts';
import { extensionOf, languageOf } from '../languages/languages.ts';
import { type Role, roleOfPath } from '../ranking/roles.ts';
import { describesFolder, type FileUses, isParsed } from './file-uses.ts';

/** Languages with no parser, whose files still show where the code lies. */
const OTHER_CODE =
  /\.(?:exs?|erl|scala|groovy|clj|lua|hs|ml|fs|vb|zig|nim|jl|r|p[lm]|mm?|elm|sol|tf|f90|astro)$/i;

/** What a file's path tells. */
export interface PathFacts {
  path: string;
  role: Role;
  /** Its language, or else its ending. */
  type: string;
  isCode: boolean;
  /** Whether a map has any use for its text. */
  isWanted: boolean;
}

export interface MapFile extends PathFacts {
  size: number;
  /** Undefined until the file has been read as it is now. */
  uses: FileUses | undefined;
}

const known = new WeakMap<FileEntry, PathFacts>();

export function pathFactsOf(file: FileEntry): PathFacts {
  let facts = known.get(file);
  if (!facts) {
    const { path, name } = file;
    const type = languageOf(name)?.name ?? extensionOf(name);
    const isWanted = isParsed(name) || describesFolder(name);
    facts = {
      path,
      role: roleOf(path),
      type,
      isCode: isParsed(name) || OTHER_CODE.test(name),
      isWanted,
    };
    known.set(file, facts);
  }
  return facts;
}

function roleOf(path: string): Role {
  const role = roleOfPath(path);
  return role === 'declarations' ? 'source' : role;
}
