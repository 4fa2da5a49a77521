/** What short and long questions are both made of. */

export const CODE_SPELLING = /[\p{Ll}\p{N}]\p{Lu}|\p{Lu}{2}\p{Ll}|_|::|\w[.#]\w|\(\)/u;

export const STOP_WORDS = new Set(
  `a about after all an and any are as at be been before between by can could do does each for from
   had has have how i if in into is it its like me my of on or our should so such than that the
   their them then there these they this those through to up use used uses using via was we were what
   when where whether which while who why will with within work works would you your`.split(/\s+/),
);

export interface QueryTerm {
  word: string;
  weight: number;
  /** The bits of the question's words that it stands for. */
  covers: number;
  /** A guess at how code spells it, which counts only in the names of symbols and files. */
  isGuess: boolean;
  /** The share of all files that have it, where only some files are in view. */
  share?: number;
}

/** A name that may be defined somewhere. */
export interface Mention {
  /** The parts of a qualified name: `Cart::add` has two. */
  parts: string[];
  weight: number;
}
