/** Match replies and outlines beside ripgrep's output, for words and files that a stride picks. */
import path from 'node:path';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  DEFINITION_PATTERNS,
  MATCH_CALLS,
  type MatchKind,
  matchSizes,
  outlineSizes,
  ripgrep,
  type Sizes,
} from '../../support/reply-sizes.ts';
import { median, printTable, rounded } from '../measure.ts';

const PICKS = 20;
const CALLED_NAME = '\\b[A-Za-z_]\\w{4,}\\(';
const SIZE_CLASSES = [
  { name: '1', least: 1, most: 1 },
  { name: '2 to 5', least: 2, most: 5 },
  { name: '6 to 20', least: 6, most: 20 },
  { name: 'Over 20', least: 21, most: Number.POSITIVE_INFINITY },
  { name: 'All', least: 1, most: Number.POSITIVE_INFINITY },
];

function evenlySpaced<Item>(items: Item[]): Item[] {
  const stride = Math.max(1, Math.floor(items.length / PICKS));
  return items.filter((_, at) => at % stride === 0).slice(0, PICKS);
}

/** Picks among all calls favour common names, and picks among distinct names favour rare ones. */
function wordsOf(root: string): string[] {
  const globs = Object.keys(DEFINITION_PATTERNS).map((ending) => `--glob=*${ending}`);
  const calls = ripgrep(root, ['--sort=path', '-oI', ...globs, CALLED_NAME]);
  const names = calls.map((call) => call.slice(0, -1));
  return [...new Set([...evenlySpaced(names), ...evenlySpaced([...new Set(names)])])];
}

function cellOf(sizes: Sizes[]): string {
  if (sizes.length === 0) return '-';
  const sum = (side: 'hub' | 'ripgrep'): number => sizes.reduce((all, each) => all + each[side], 0);
  const middle = median(sizes.map(({ hub, ripgrep }) => hub / ripgrep));
  return `${rounded(sum('hub') / sum('ripgrep'))}; ${rounded(middle)} (${sizes.length})`;
}

export async function measureReplies(
  client: Client,
  roots: string[],
  show: boolean,
): Promise<void> {
  const measured = new Map<string, Sizes[]>();
  const keep = (kind: string, sizes: Sizes): void => {
    measured.set(kind, [...(measured.get(kind) ?? []), sizes]);
    if (show && sizes.count > 0 && sizes.hub > sizes.ripgrep)
      console.log(`--- ${kind}: ${sizes.hub} against ${sizes.ripgrep}\n${sizes.text}`);
  };
  for (const root of roots) {
    for (const word of wordsOf(root)) {
      for (const kind of Object.keys(MATCH_CALLS) as MatchKind[])
        keep(kind, await matchSizes(client, root, kind, word));
    }
    const files = ripgrep(root, ['--files', '--sort=path']);
    for (const file of evenlySpaced(
      files.filter((each) => path.extname(each) in DEFINITION_PATTERNS),
    ))
      keep('An outline', await outlineSizes(client, root, file));
  }
  console.log(
    "The hub's bytes over ripgrep's, by the lines that ripgrep prints: sum; median (replies)",
  );
  printTable([
    ['Reply', ...SIZE_CLASSES.map(({ name }) => name)],
    ...[...measured].map(([kind, all]) => [
      kind,
      ...SIZE_CLASSES.map(({ least, most }) =>
        cellOf(all.filter(({ count }) => least <= count && count <= most)),
      ),
    ]),
  ]);
}
