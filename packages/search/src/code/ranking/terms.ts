/** Terms are hashes, so that an index is nothing but typed arrays. Their last two bits name a field. */
import { joined, pairsOf, piecesOf, stemOf } from '@repohub/core/words';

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
const REMEMBERED_IDENTIFIERS = 100_000;

/** The words of one identifier. */
export interface Words {
  /** Its words as written, in lower case. */
  parts: string[];
  stems: string[];
  /** The stem of all of it, if it has several words. */
  whole: string | undefined;
  bodyTerms: number[];
}

const known = new Map<string, Words>();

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

/** Code repeats its identifiers, so each is split and stemmed once. */
export function wordsOf(identifier: string): Words {
  let words = known.get(identifier);
  if (!words) {
    if (known.size >= REMEMBERED_IDENTIFIERS) known.clear();
    // A slice would keep the whole file that it came from alive.
    const copy = Buffer.from(identifier).toString();
    words = split(copy.slice(0, MAX_IDENTIFIER_LENGTH));
    known.set(copy, words);
  }
  return words;
}

function split(identifier: string): Words {
  const { identifiers, unspaced } = piecesOf(identifier);
  const parts = [...identifiers.flat(), ...unspaced.flatMap(pairsOf)];
  const stems = parts.map(stemOf);
  const isCompound = parts.length > 1 && unspaced.length === 0;
  const whole = isCompound ? stemOf(joined(parts)) : undefined;
  const indexed = whole ? [...stems, whole] : stems;
  return { parts, stems, whole, bodyTerms: indexed.map((word) => termOf(word, FIELD.body)) };
}
