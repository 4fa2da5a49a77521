/** Turns a question into the terms to look up. */

import { stemOf } from '@repohub/core/words';
import { nameParts } from '../symbols/chunk-keys.ts';
import { longQueryOf } from './long-query.ts';
import { type Citation, readLongText } from './long-text.ts';
import { CODE_SPELLING, type Mention, type QueryTerm, STOP_WORDS } from './query-words.ts';
import type { Role } from './roles.ts';
import { identifiersIn, wordsOf } from './terms.ts';
import { WEIGHTS } from './weights.ts';

/** Each word of a short question gets one bit of a number that records which words a passage has. */
export const MAX_QUERY_WORDS = 32;

const MIN_ABBREVIATION = 3;
const MAX_ABBREVIATION = 7;
const MAX_MENTIONS = 8;
const MAX_CITATIONS = 200;
/** In a longer question, only its first words can ask for tests or docs. */
const ASKING_WORDS = { most: 10, first: 4 };
const NAME_SHAPE = /^[\p{L}_$][\p{L}\p{N}_$]*(?:(?:::|->|[.#\\])[\p{L}\p{N}_$]+)*[?!]?(?:\(\))?$/u;
const KEYWORD_BEFORE_NAME = /^(?:class|struct|trait|interface|enum|type|def|fn|func|function) /;

/** Short forms in common use that are not simply the start of their word. */
const CONTRACTIONS = new Map(
  Object.entries({
    button: 'btn',
    callback: 'cb',
    command: 'cmd',
    configuration: 'cfg',
    context: 'ctx',
    count: 'cnt',
    database: 'db',
    destination: 'dst',
    format: 'fmt',
    function: 'fn',
    image: 'img',
    index: 'idx',
    manager: 'mgr',
    message: 'msg',
    package: 'pkg',
    password: 'pwd',
    pointer: 'ptr',
    receive: 'recv',
    service: 'svc',
    source: 'src',
    temporary: 'tmp',
    transaction: 'txn',
  }).map(([word, short]) => [stemOf(word), short]),
);

/** Words by which a question asks for something other than the working code. */
const ASKS_FOR: [Role, RegExp][] = [
  ['test', /\b(?:tests?|tested|specs?|fixtures?|mocks?)\b/i],
  ['example', /\b(?:examples?|samples?|demos?|benchmarks?)\b/i],
  ['docs', /\b(?:docs?|readme|guide|tutorial|changelog|licen[cs]e)\b/i],
  ['signature', /\b(?:types|interfaces?|definitions?|declarations?|signatures?|protocols?)\b/i],
  ['data', /\b(?:ya?ml|toml|manifest|dependencies)\b/i],
];

export interface Query {
  terms: QueryTerm[];
  mentions: Mention[];
  /** The whole question is one name. */
  isName: boolean;
  wantedRoles: Role[];
  /** It has several lines, or more words than a sentence. */
  isLong: boolean;
  citations: Citation[];
  /** The words of each message that the code may hold. */
  messages: string[][];
}

export function parseQuery(given: string): Query {
  const text = given.trim();
  const bare = text.replace(KEYWORD_BEFORE_NAME, '').replaceAll('`', '');
  const isName = NAME_SHAPE.test(bare);
  const words = text.split(/\s+/);
  const asking =
    words.length > ASKING_WORDS.most ? words.slice(0, ASKING_WORDS.first).join(' ') : text;
  const asked = ASKS_FOR.filter(([, pattern]) => pattern.test(asking)).map(([role]) => role);
  const read = readLongText(text);
  const citations = isName ? [] : read.citations.slice(0, MAX_CITATIONS);
  const wordCount = identifiersIn(text)
    .flatMap((each) => wordsOf(each).parts)
    .filter((word) => !STOP_WORDS.has(word)).length;
  if (
    !isName &&
    (wordCount > MAX_QUERY_WORDS || (read.lines.length > 1 && words.length > ASKING_WORDS.most))
  )
    return { ...longQueryOf(read), citations, isName, isLong: true, wantedRoles: [] };
  return {
    terms: termsOf(isName ? bare : text),
    mentions: isName ? [{ parts: nameParts(bare), weight: 1 }] : mentionsIn(text),
    isName,
    wantedRoles: isName ? ['signature', ...asked] : asked,
    isLong: false,
    citations,
    messages: [],
  };
}

/** Makes a query of a piece of code, from its commonest words. */
export function queryLike(text: string): Query {
  const counts = new Map<string, number>();
  for (const identifier of identifiersIn(text)) {
    const { stems, whole } = wordsOf(identifier);
    for (const word of whole ? [...stems, whole] : stems) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
  }
  const terms = [...counts]
    .sort(([, left], [, right]) => right - left)
    .slice(0, MAX_QUERY_WORDS * 2)
    .map(([word, count]) => ({ word, weight: Math.log2(1 + count), covers: 0, isGuess: false }));
  return {
    terms,
    mentions: [],
    isName: false,
    wantedRoles: [],
    isLong: false,
    citations: [],
    messages: [],
  };
}

function termsOf(text: string): QueryTerm[] {
  const terms = new Map<string, QueryTerm>();
  const add = (word: string, weight: number, covers: number, isGuess = false): void => {
    if (weight > (terms.get(word)?.weight ?? 0)) terms.set(word, { word, weight, covers, isGuess });
  };

  const identifiers = identifiersIn(text).map(wordsOf);
  const isFiller = (parts: string[]): boolean =>
    parts.length === 1 && STOP_WORDS.has(parts[0] ?? '');
  const hasContent = identifiers.some(({ parts }) => !isFiller(parts));
  let neighbours: string[] = [];
  let count = 0;
  for (const { parts, stems, whole } of identifiers) {
    if (hasContent && isFiller(parts)) {
      neighbours = [];
      continue;
    }
    const bits = stems.map(() => 1 << count++);
    bits.forEach((bit, at) => {
      add(stems[at] as string, whole ? WEIGHTS.query.partOfName : 1, bit);
    });
    const covers = bits.reduce((all, bit) => all | bit, 0);
    if (whole) add(whole, 1, covers);

    const [word] = parts;
    neighbours = whole || !word ? [] : [...neighbours.slice(-2), word];
    if (whole || !word) continue;
    for (const short of abbreviationsOf(word)) add(short, WEIGHTS.query.abbreviation, covers, true);
    for (const noun of agentNounsOf(word)) add(noun, WEIGHTS.query.agentNoun, covers, true);
    if (neighbours.length < 2) continue;
    add(stemOf(neighbours.slice(-2).join('')), WEIGHTS.query.joinedPair, covers | (covers >>> 1));
    const initials = neighbours.map((each) => each[0]).join('');
    for (const short of [initials, initials.slice(-2)]) {
      if (!STOP_WORDS.has(short)) add(short, WEIGHTS.query.initials, 0, true);
    }
  }
  return [...terms.values()];
}

/** Code says `config` for configuration, and `auth` for authentication. */
function abbreviationsOf(word: string): string[] {
  const contraction = CONTRACTIONS.get(stemOf(word));
  const shorts = contraction ? [contraction] : [];
  const longest = Math.min(MAX_ABBREVIATION, word.length - 2);
  for (let length = MIN_ABBREVIATION; length <= longest; length++) {
    const start = word.slice(0, length);
    if (!STOP_WORDS.has(start)) shorts.push(start);
  }
  return shorts;
}

/** Code calls what does the formatting a `formatter`, which has another stem. */
function agentNounsOf(word: string): string[] {
  const root = word.replace(/(?:ing|ed|ion|es?|s)$/, '');
  return ['er', 'or'].map((ending) => stemOf(root + ending));
}

/** In a sentence, a name shows by its spelling, by backticks, or less surely by a capital. */
function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  text.split(/[\s,;]+/).forEach((written, position) => {
    const name = written.replace(/^[`'"(]+|(?:'s)?[`'".:?]{0,3}$/g, '');
    if (!NAME_SHAPE.test(name)) return;
    const isCode = CODE_SPELLING.test(name) || written.startsWith('`');
    const isCapitalised = position > 0 && /^\p{Lu}\p{Ll}/u.test(name);
    if (isCode) mentions.push({ parts: nameParts(name), weight: 1 });
    else if (isCapitalised) mentions.push({ parts: [name], weight: WEIGHTS.query.capitalised });
  });
  return mentions.slice(0, MAX_MENTIONS);
}
