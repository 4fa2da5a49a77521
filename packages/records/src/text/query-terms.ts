import { HubError } from '@repohub/core';
import { joined, pairsOf, piecesOf, stemOf } from '@repohub/core/words';

const MAX_QUERY_BYTES = 512;
const MAX_TERMS = 16;
/** A shorter word would be the start of too many others. */
const MIN_PREFIX_LENGTH = 3;
const KOREAN_PARTICLE = /(?<=[가-힣]{2})(?:에서|으로|[은는이가을를의에도로와과만])$/;
/** In `C++` and `F#` the symbols are part of the name. */
const NAME_WITH_SYMBOLS = /^[a-z]+[+#]+$/i;

/** What a record must hold. Only tokens reach FTS5, never the caller's text. */
export type Match =
  { tokens: string[]; isPrefix: boolean } | { join: 'AND' | 'OR'; parts: Match[] };

/** One word of a query. */
export interface Term {
  /** The word itself, in any inflection. */
  whole: Match;
  /** That, or a longer word that starts with it. */
  started: Match;
}

let segmenter: Intl.Segmenter | undefined;

/** One term for each distinct word between spaces. */
export function termsOf(query: string): Term[] {
  const bytes = Buffer.byteLength(query);
  if (bytes > MAX_QUERY_BYTES) {
    const message = `query has ${bytes} bytes; the limit is ${MAX_QUERY_BYTES}.`;
    throw new HubError('limit_exceeded', message);
  }
  const terms = query
    .split(/\s+/)
    .map(termFor)
    .filter((term) => term !== undefined);
  const distinct = [...new Map(terms.map((term) => [JSON.stringify(term), term])).values()];
  if (distinct.length > MAX_TERMS) {
    const message = `query has ${distinct.length} terms; the limit is ${MAX_TERMS}.`;
    throw new HubError('limit_exceeded', message);
  }
  return distinct;
}

function termFor(text: string): Term | undefined {
  const { identifiers, unspaced, symbols } = piecesOf(text);
  const needsSymbols = identifiers.length + unspaced.length === 0 || NAME_WITH_SYMBOLS.test(text);
  const others = [...unspaced.map(unspacedMatch), ...(needsSymbols ? symbols.map(prefix) : [])];
  if (identifiers.length + others.length === 0) return undefined;
  return {
    whole: allOf([...identifiers.map(wholeMatch), ...others]),
    started: allOf([...identifiers.map(startedMatch), ...others]),
  };
}

function wholeMatch(words: string[]): Match {
  const everyWord = allOf(words.map((word) => exactly(stemOf(word))));
  return words.length > 1 ? anyOf([everyWord, exactly(joined(words))]) : everyWord;
}

function startedMatch(words: string[]): Match {
  const start = joined(words);
  const whole = wholeMatch(words);
  return start.length < MIN_PREFIX_LENGTH ? whole : anyOf([whole, prefix(start)]);
}

/** The run as it stands, or else its dictionary words, which may stand apart in a record. */
function unspacedMatch(run: string): Match {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  const words = [...segmenter.segment(run)]
    .map(({ segment }) => segment.replace(KOREAN_PARTICLE, ''))
    .filter((word) => word.length > 1);
  if (words.length === 0 || words[0] === run) return substring(run);
  return anyOf([substring(run), allOf(words.map(substring))]);
}

function substring(run: string): Match {
  const tokens = pairsOf(run);
  return tokens.length > 0 ? { tokens, isPrefix: false } : prefix(run);
}

function exactly(token: string): Match {
  return { tokens: [token], isPrefix: false };
}

function prefix(token: string): Match {
  return { tokens: [token], isPrefix: true };
}

function allOf(parts: Match[]): Match {
  return { join: 'AND', parts };
}

function anyOf(parts: Match[]): Match {
  return { join: 'OR', parts };
}
