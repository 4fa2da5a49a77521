import type { Entry, Manifest } from './manifest.ts';

const WEIGHTS = { id: 100, summary: 30, aliases: 25, tags: 20, use_when: 10 } as const;
/** From this length on, a word also matches the start of a longer one. */
const MIN_PREFIX_LENGTH = 3;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** The entries that match a word of the query: the exact id first, then by the fields that match. */
export function rankEntries(entries: Iterable<Entry>, query: string): Entry[] {
  const terms = [...new Set(wordsOf(query))];
  const scoreOf = ({ manifest }: Entry): number =>
    manifest.id === query.trim() ? Number.MAX_SAFE_INTEGER : lexicalScore(manifest, terms);
  return [...entries]
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score)
    .map(({ entry }) => entry);
}

function lexicalScore(manifest: Manifest, terms: string[]): number {
  let score = 0;
  for (const [field, weight] of Object.entries(WEIGHTS)) {
    const words = wordsOf([manifest[field as keyof typeof WEIGHTS] ?? []].flat().join(' '));
    score += weight * terms.filter((term) => words.some((word) => matches(word, term))).length;
  }
  return score;
}

function matches(word: string, term: string): boolean {
  if (UNSPACED_SCRIPT.test(term)) return word.includes(term);
  const [shorter, longer] = word.length < term.length ? [word, term] : [term, word];
  return word === term || (shorter.length >= MIN_PREFIX_LENGTH && longer.startsWith(shorter));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
