/** The numbers that ranking is tuned by. `docs/search.md` explains them. */

import type { ChunkKind } from '../symbols/outline.ts';
import type { LineKind } from './long-text.ts';
import type { Role } from './roles.ts';

export const WEIGHTS = {
  query: {
    partOfName: 0.6,
    joinedPair: 0.7,
    abbreviation: 0.6,
    agentNoun: 0.6,
    initials: 0.4,
    capitalised: 0.4,
  },
  passageBm25: { k1: 1.2, b: 0.4 },
  fileBm25: { k1: 3, b: 0.3 },
  /** A word of an enclosing symbol, or of a folder, counts this much of one in the name. */
  surrounding: { symbol: 0.3, folder: 0.6 },
  /** How much a name loses by the words in it that the question lacks. */
  unmetWords: 0.6,
  /** The most that each signal adds to a score. */
  signals: {
    passage: 0.7,
    file: 1,
    name: 0.5,
    path: 0.7,
    coverage: 0.3,
    neighbours: 0,
    passageVector: 0.3,
    fileVector: 0.2,
    mentioned: 0.5,
    mentionedInFile: 0,
    named: 3,
    cited: 1,
    citedSymbol: 0.5,
    message: 0,
  },
  role: {
    source: 1,
    test: 0.45,
    example: 0.5,
    docs: 0.5,
    data: 0.6,
    generated: 0.3,
    declarations: 0.7,
    preamble: 0.7,
    signature: 0.75,
    vendored: 0.4,
  } satisfies Record<Role, number>,
  /** The nth result from one file is divided by n to this power. */
  repeatedFile: 0.8,
  citation: { module: 0.4, outerFrame: 0.7 },
  /** What differs for a long question, such as an issue. */
  long: {
    /** What a word counts for, by the line that it stands on. */
    lines: { title: 3, prose: 1, code: 0.7, trace: 0.3, error: 1, log: 0.1 } satisfies Record<
      LineKind,
      number
    >,
    signals: {
      passage: 0.9,
      file: 1,
      name: 0.4,
      path: 0.4,
      coverage: 0,
      neighbours: 0.25,
      mentioned: 0.3,
      mentionedInFile: 0.6,
      cited: 0.6,
      citedSymbol: 0.4,
      message: 0.3,
    },
    /** Only so many of its words are scored: those with the most weight and rarity. */
    mostWords: 64,
    /** The powers by which a name loses for being used, and for being defined, in many places. */
    mention: { rarity: 0.5, namesakes: 0.3 },
    /** What goes wrong is mostly in a function. Any other chunk counts for this much. */
    outsideFunctions: 0.85,
    /** Its roles weigh as those of a short question, to this power. */
    rolePower: 1.3,
    repeatedFile: 0.2,
  },
};

export type Signal = keyof typeof WEIGHTS.signals;

/** Of several things with one name, a type is most often meant. */
export const DEFINITION_WEIGHTS: Record<ChunkKind, number> = {
  Class: 1,
  Struct: 1,
  Trait: 1,
  Interface: 1,
  Enum: 1,
  TypeAlias: 0.9,
  Function: 0.9,
  Module: 0.8,
  Macro: 0.8,
  Method: 0.7,
  Const: 0.7,
  Variable: 0.7,
  Block: 0.7,
  Field: 0.4,
  Section: 0.3,
  Test: 0.2,
  Impl: 0,
};
