/** A commit can hold files that its own ignore files name, and ripgrep would pass over those. */
import { basename } from 'node:path';
import { ignoreHubError } from '@repohub/core';
import { lastMatch, parseIgnoreFile, type Rule } from '@repohub/core/files';
import { LRUCache } from 'lru-cache';
import type { IgnoreState } from '../files/ignore-rules.ts';
import type { FileMatch, ZoektClient } from './zoekt-client.ts';
import { atom, FILES_ONLY, IS_TEXT, oneOf, queryOf } from './zoekt-query.ts';

/** In ripgrep's order: an earlier kind decides, wherever it lies. */
const KINDS = ['.rgignore', '.ignore', '.gitignore'];
const IS_IGNORE_FILE = atom('file', '(?:\\A|/)\\.(?:rg|git)?ignore\\z');
const MAX_FILES_AT_ONCE = 10_000;
const REPOSITORIES_AT_ONCE = 200;
const MAX_KEPT_RULES = 200_000;
/** A repository that has no commit can change under the same key. */
const KEPT_MS = 10 * 60_000;

/** One repository's rules, by the path of their file. */
export type IgnoreRules = Map<string, Rule[]>;

export class IgnoreFiles {
  private readonly kept = new LRUCache<string, IgnoreRules>({
    ttl: KEPT_MS,
    maxSize: MAX_KEPT_RULES,
    sizeCalculation: (rules) => [...rules.values()].reduce((sum, { length }) => sum + length, 10),
  });

  constructor(private readonly client: ZoektClient) {}

  /** By repository. One is missing if the server did not send all its ignore files. */
  async rulesFor(
    files: FileMatch[],
    branchClauses: string[],
    deadline: number,
  ): Promise<Map<string, IgnoreRules>> {
    const keys = new Map(
      files.map((file) => [file.Repository, `${file.Repository}@${file.Version}`]),
    );
    const found = new Map<string, IgnoreRules>();
    for (const [repository, key] of keys) {
      const rules = this.kept.get(key);
      if (rules) found.set(repository, rules);
    }

    const unknown = [...keys.keys()].filter((repository) => !found.has(repository));
    while (unknown.length > 0) {
      const names = unknown.splice(0, REPOSITORIES_AT_ONCE);
      const clauses = [FILES_ONLY, oneOf('repo', names), IS_IGNORE_FILE, IS_TEXT, ...branchClauses];
      const options = { limit: MAX_FILES_AT_ONCE, isWhole: true, deadline };
      const answer = await this.client.search(queryOf(...clauses), options).catch(ignoreHubError);
      if (!answer || answer.cutBy) break;
      for (const name of names) {
        const own = answer.files.filter(({ Repository }) => Repository === name);
        const rules: IgnoreRules = new Map(own.map((file) => [file.FileName, rulesIn(file)]));
        found.set(name, rules);
        this.kept.set(keys.get(name) as string, rules);
      }
    }
    return found;
  }
}

export function ignoreStateOf(rules: IgnoreRules, path: string, isFolder: boolean): IgnoreState {
  const folderEnds = [0, ...Array.from(path.matchAll(/\//g), ({ index }) => index + 1)].reverse();
  for (const kind of KINDS) {
    for (const end of folderEnds) {
      const own = rules.get(path.slice(0, end) + kind);
      const rule = own && lastMatch(own, path.slice(end), basename(path), isFolder);
      if (rule) return rule.isNegated ? 'kept' : 'ignored';
    }
  }
  return undefined;
}

function rulesIn({ Content }: FileMatch): Rule[] {
  return parseIgnoreFile(Buffer.from(Content, 'base64').toString());
}
