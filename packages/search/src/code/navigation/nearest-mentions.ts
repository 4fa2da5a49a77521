/** Chooses a few of the files that mention a name, where reading all would take too long for what it adds. */

import { posix } from 'node:path';
import { languageOf } from '../languages/languages.ts';
import { roleOfPath } from '../ranking/roles.ts';
import type { Subject } from '../references/referent.ts';
import type { Chunk } from '../symbols/outline.ts';

/** All subjects of one question share this many files. */
const SAMPLE = { ofAll: 120, least: 6, most: 80 };

export function subjectAt(path: string, { name, line, signature }: Chunk): Subject {
  const isFileLocal = languageOf(path)?.isFileLocal?.(path, signature);
  return { name, definitions: [{ path, name, line }], isFileLocal };
}

export function sampleSizeFor(subjectCount: number): number {
  return Math.max(SAMPLE.least, Math.min(SAMPLE.most, Math.floor(SAMPLE.ofAll / subjectCount)));
}

/** Half are tests, if there are so many. `paths` mention the name that `home` defines. */
export function nearestOf(
  paths: string[],
  home: { path: string },
  size: number,
): { paths: string[]; isCut: boolean } {
  const { scopes } = languageOf(home.path) ?? {};
  const words = wordsIn(home.path);
  const folder = posix.dirname(home.path);
  const nearness = (path: string): number => {
    if (path === home.path) return Number.POSITIVE_INFINITY;
    // A later word of a path says more: the file's own name most of all.
    const shared = [...new Set(wordsIn(path))].reduce(
      (sum, word) => sum + words.lastIndexOf(word) + 1,
      0,
    );
    return shared + (posix.dirname(path) === folder ? words.length : 0);
  };
  const ranked = paths
    .filter(
      (path) => languageOf(path)?.imports && Boolean(languageOf(path)?.scopes) === Boolean(scopes),
    )
    .map((path) => ({ path, nearness: nearness(path) }))
    .sort((left, right) => right.nearness - left.nearness)
    .map(({ path }) => path);
  const ofTests = new Set(ranked.filter((path) => roleOfPath(path) === 'test'));
  const others = ranked.filter((path) => !ofTests.has(path));
  const chosen = others.slice(0, Math.max(Math.ceil(size / 2), size - ofTests.size));
  return {
    paths: [...chosen, ...[...ofTests].slice(0, size - chosen.length)],
    isCut: ranked.length > size,
  };
}

function wordsIn(path: string): string[] {
  return path
    .replace(/\.\w+$/, '')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .map((word) => word.replace(/s$/, ''));
}

/** Each list's first item comes before any list's second. */
export function inTurns<Item>(lists: Item[][]): Item[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((left, right) => left.turn - right.turn)
    .map(({ item }) => item);
}
