/**
 * Cuts text into words, for the records' word index and for ranked search. What records store
 * depends on this file, so a change to what `tokensOf` gives needs a migration that indexes them again.
 */
import { stemmer } from 'stemmer';

const MAX_WORD_LENGTH = 64;
const MAX_SYMBOLS = 8;

const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{sc=${script}}`)
  .concat('ー')
  .join('');
/** Korean is spaced in more than one way, so a run goes on across single spaces. */
const UNSPACED_RUN = new RegExp(`[${UNSPACED}](?: ?[${UNSPACED}])*`, 'gu');
const IDENTIFIER = /[\p{L}\p{N}\p{M}_]+/gu;
const WORD_BREAK = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** Without one of these an identifier breaks only at underscores, which are far quicker to find. */
const CASE_CHANGE = /[a-z\d][A-Z]|[A-Z][a-z]|[\u0080-\uffff]/;
const SYMBOL_RUN = /[\p{P}\p{S}]+/gu;
const ACCENTS = /[\u0300-\u036f]/g;
const NON_ASCII = /[\u0080-\uffff]/;

export interface Pieces {
  /** Each identifier or plain word, as its folded parts. */
  identifiers: string[][];
  /** Text in scripts that do not mark where a word ends. */
  unspaced: string[];
  /** Each run of punctuation or symbols, spelled as a token. */
  symbols: string[];
}

export function piecesOf(given: string): Pieces {
  const unspaced: string[] = [];
  const text = given.normalize('NFKC').replace(UNSPACED_RUN, (run) => {
    unspaced.push(run.replaceAll(' ', ''));
    return ' ';
  });
  const identifiers = (text.match(IDENTIFIER) ?? [])
    .map(partsOf)
    .filter((parts) => parts.length > 0);
  return { identifiers, unspaced, symbols: [...new Set(text.match(SYMBOL_RUN))].map(spell) };
}

/** The folded words of one identifier. */
export function partsOf(identifier: string): string[] {
  const parts: string[] = [];
  for (const part of identifier.split(CASE_CHANGE.test(identifier) ? WORD_BREAK : '_')) {
    const word = fold(part);
    if (word !== '') parts.push(...apartFromNumber(word));
  }
  return parts;
}

/** `retryLimit` gives `retry`, its stem `retri`, `limit` and `retrylimit`. */
export function tokensOf(text: string): string[] {
  const { identifiers, unspaced, symbols } = piecesOf(text);
  const tokens = symbols;
  for (const parts of identifiers) {
    for (const word of parts) {
      const stem = stemOf(word);
      tokens.push(word);
      if (stem !== word) tokens.push(stem);
    }
    if (parts.length > 1) tokens.push(joined(parts));
  }
  // The last character is added alone, so that every character starts some token.
  return tokens.concat(unspaced.flatMap((run) => [...pairsOf(run), [...run].at(-1) as string]));
}

export function stemOf(word: string): string {
  return /^[a-z]+$/.test(word) ? stemmer(word) : word;
}

export function joined(parts: string[]): string {
  return parts.join('').slice(0, MAX_WORD_LENGTH);
}

export function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** Splits `utf8`, so that it matches `utf-8`. A hash, whose digits are scattered, stays whole. */
function apartFromNumber(word: string): string[] {
  return /^([a-z]+)(\d+)$/.exec(word)?.slice(1) ?? [word];
}

function fold(word: string): string {
  const lower = word.slice(0, MAX_WORD_LENGTH).toLowerCase();
  return NON_ASCII.test(lower) ? lower.normalize('NFD').replace(ACCENTS, '') : lower;
}

/** FTS5 would drop punctuation, so it is spelled in hex after a mark that no word starts with. */
function spell(symbols: string): string {
  return `¶${Buffer.from(symbols.slice(0, MAX_SYMBOLS)).toString('hex')}`;
}
