/** Weighs the words, names and messages of a long question. */
import { nameParts } from '../symbols/chunk-keys.ts';
import type { LongText } from './long-text.ts';
import { CODE_SPELLING, type Mention, type QueryTerm, STOP_WORDS } from './query-words.ts';
import { identifiersIn, wordsOf } from './terms.ts';
import { WEIGHTS } from './weights.ts';

const MAX_MENTIONS = 64;
const MAX_MESSAGES = 8;
const LEAST_MESSAGE_WORDS = 3;
/** A number, an address or a hash. */
const NO_WORD = /^(?:.|\d+|0x\w+|[\da-f]{12,})$/i;
/** Code spells the option `--collect-only` as one identifier. */
const HYPHENATED = /\b[a-z]+(?:-[a-z]+)+/g;
const DOTTED_NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;

/** Every word counts, by where it stands, and less for each repetition. */
export function longQueryOf({ lines, messages }: LongText): {
  terms: QueryTerm[];
  mentions: Mention[];
  messages: string[][];
} {
  const words = new Tally();
  const names = new Tally();
  for (const { kind, text } of lines) {
    const weight = WEIGHTS.long.lines[kind];
    for (const identifier of identifiersIn(text).filter((each) => !NO_WORD.test(each))) {
      const { parts, stems, whole } = wordsOf(identifier);
      if (whole) words.add(whole, weight);
      for (const [at, stem] of stems.entries())
        if (!STOP_WORDS.has(parts[at] as string))
          words.add(stem, weight * (whole ? WEIGHTS.query.partOfName : 1));
    }
    for (const [option] of text.matchAll(HYPHENATED)) {
      const { whole } = wordsOf(option.replaceAll('-', '_'));
      if (whole) words.add(whole, weight);
    }
    for (const { 0: name, index } of text.matchAll(DOTTED_NAME)) {
      const isMarked =
        text[index - 1] === '`' || text[index + name.length] === '(' || CODE_SPELLING.test(name);
      const certainty = isMarked
        ? 1
        : kind === 'title' || /^\p{Lu}\p{Ll}/u.test(name)
          ? WEIGHTS.query.capitalised
          : 0;
      if (certainty > 0 && name.length > 2 && !STOP_WORDS.has(name.toLowerCase()))
        names.add(name, weight * certainty);
    }
  }
  const mentions = names.heaviestFirst().slice(0, MAX_MENTIONS);
  const wordsIn = (message: string): string[] => [
    ...new Set(
      identifiersIn(message)
        .filter((each) => !NO_WORD.test(each))
        .flatMap((each) => wordsOf(each).stems),
    ),
  ];
  return {
    terms: words
      .heaviestFirst()
      .map(([word, weight]) => ({ word, weight, covers: 0, isGuess: false })),
    mentions: mentions.map(([name, weight]) => ({
      parts: nameParts(name),
      weight: weight / (mentions[0]?.[1] ?? 1),
    })),
    messages: [...new Set(messages)]
      .map(wordsIn)
      .filter(({ length }) => length >= LEAST_MESSAGE_WORDS)
      .slice(-MAX_MESSAGES),
  };
}

class Tally {
  private readonly entries = new Map<string, { most: number; sum: number }>();

  add(key: string, weight: number): void {
    const { most = 0, sum = 0 } = this.entries.get(key) ?? {};
    this.entries.set(key, { most: Math.max(most, weight), sum: sum + weight });
  }

  heaviestFirst(): [string, number][] {
    return [...this.entries]
      .map(([key, { most, sum }]): [string, number] => [key, most * (1 + Math.log(sum / most))])
      .sort(([, left], [, right]) => right - left);
  }
}
