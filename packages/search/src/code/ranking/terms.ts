/** Terms are hashes, so that an index is nothing but typed arrays. Their last two bits name a field. */
import { joined, pairsOf, partsOf, piecesOf, stemOf } from '@repohub/core/words';

export const FIELD = {
  /** A word of a passage. */
  body: 0,
  /** A word of the name of a passage's symbol. */
  name: 1,
  /** The whole name of a symbol. */
  defines: 2,
  /** A word of a file's name or folders. */
  path: 3,
} as const;

export type Field = (typeof FIELD)[keyof typeof FIELD];

export const FIELD_MASK = 3;

const IDENTIFIER = /[\w\u0080-\uffff]+/g;
const MAX_IDENTIFIER_LENGTH = 200;
const NON_ASCII = /[\u0080-\uffff]/;
const REMEMBERED_STEMS = 30_000;
/** V8 copies a slice this short. A longer one would keep the whole file that it came from alive. */
const MAX_REMEMBERED_LENGTH = 12;

/** The words of one identifier. */
export interface Words {
  /** Its words as written, in lower case. */
  parts: string[];
  stems: string[];
  /** The stem of all of it, if it has several words. */
  whole: string | undefined;
  bodyTerms: number[];
}

const stemsOfWords = new Map<string, string>();

/** FNV-1a. */
export function termOf(word: string, field: Field): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return ((hash << 2) | field) >>> 0;
}

export function definitionTerm(name: string): number {
  return termOf(name.toLowerCase(), FIELD.defines);
}

/** The index keeps tests' names apart, so that ranking never takes a title for a definition. */
export function asTestName(words: string): string {
  return `\0${words}`;
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

export function wordsOf(given: string): Words {
  const identifier = given.slice(0, MAX_IDENTIFIER_LENGTH);
  const pieces = NON_ASCII.test(identifier) ? piecesOf(identifier) : undefined;
  const parts = pieces
    ? [...pieces.identifiers.flat(), ...pieces.unspaced.flatMap(pairsOf)]
    : partsOf(identifier);
  const stems = parts.map(rememberedStemOf);
  const isCompound = parts.length > 1 && !pieces?.unspaced.length;
  const whole = isCompound ? stemOf(joined(parts)) : undefined;
  const indexed = whole ? [...stems, whole] : stems;
  return { parts, stems, whole, bodyTerms: indexed.map((word) => termOf(word, FIELD.body)) };
}

function rememberedStemOf(word: string): string {
  if (word.length > MAX_REMEMBERED_LENGTH || /\d/.test(word)) return stemOf(word);
  let stem = stemsOfWords.get(word);
  if (stem === undefined) {
    if (stemsOfWords.size >= REMEMBERED_STEMS) stemsOfWords.clear();
    stem = stemOf(word);
    stemsOfWords.set(word, stem);
  }
  return stem;
}
