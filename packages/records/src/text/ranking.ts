import quickselect from 'quickselect';
import { KINDS, RECORD_KINDS, type RecordKind } from '../record.ts';
import type { Term } from './query-terms.ts';
import { keyOf, SUPERSEDED_BIT, type WordIndex } from './word-index.ts';

/**
 * A word in more records than this is common. It says little, and costs the most, so it gets
 * neither BM25 nor a look for longer words that start with it.
 */
const COMMON_WORD_ROWS = 1000;

/** Shares of a term's weight. BM25 adds up to 1. */
const MATCH_SHARE = 0.6;
const WHOLE_WORD_SHARE = 0.2;
const HEADLINE_SHARE = 1.2;

/** A match is sorted as one number: its tier, then its relevance, then its key. */
const KEY_RANGE = 2 ** 28;
const RELEVANCE_RANGE = 2 ** 18;
const RELEVANCE_STEPS = 256;
const TIERS_OF_COVERAGE = 32;
const TIER_OF_CURRENT = 2 * TIERS_OF_COVERAGE;
/** Hundreds of receipts have the word "test", and would bury the one memo about it. */
const TIER_OF_KIND = RECORD_KINDS.map((kind) => (KINDS[kind].isObserved ? 0 : TIERS_OF_COVERAGE));

export interface TextSearch {
  terms: Term[];
  owners: number[];
  needsEveryTerm: boolean;
  kind: RecordKind | undefined;
}

/** The records that a search matched, in no order until some are taken. */
export class Matches {
  constructor(private readonly sortKeys: Float64Array) {}

  get count(): number {
    return this.sortKeys.length;
  }

  among(keys: ReadonlySet<number>): Matches {
    return new Matches(this.sortKeys.filter((sortKey) => keys.has(sortKey % KEY_RANGE)));
  }

  /** The keys of the best, in order. Sorting all of a hundred thousand would take most of a search. */
  best(count: number): number[] {
    const { sortKeys } = this;
    const start = Math.max(0, sortKeys.length - count);
    if (start > 0) quickselect(sortKeys as unknown as number[], start);
    const best = sortKeys.subarray(start).sort().reverse();
    return Array.from(best, (sortKey) => sortKey % KEY_RANGE);
  }
}

/**
 * Ranks by these rules, in order: current records before superseded ones, written records before
 * those that a run left, more of the terms before fewer, then relevance, and last the newer record.
 */
export function findMatches(index: WordIndex, search: TextSearch): Matches {
  const tally = new Tally(index.lastKey);
  const { owners } = search;
  for (const { whole, started } of owners.length > 0 ? search.terms : []) {
    const wholeRows = index.rows(whole, owners, 'body');
    const isCommon = wholeRows.length > COMMON_WORD_ROWS;
    tally.addTerm({
      rows: isCommon ? wholeRows : index.rows(started, owners, 'body'),
      wholeRows,
      scores: isCommon ? [] : index.scores(whole, owners),
      headlineRows: index.rows(isCommon ? whole : started, owners, 'headline'),
    });
  }
  return new Matches(tally.sortKeys(search.needsEveryTerm ? search.terms.length : 1, search.kind));
}

interface TermRows {
  rows: Uint32Array;
  wholeRows: Uint32Array;
  /** The BM25 score of each of `wholeRows`. It is empty for a common word. */
  scores: number[];
  headlineRows: Uint32Array;
}

class Tally {
  private count = 0;
  private readonly rows: Uint32Array;
  private readonly coverage: Uint8Array;
  private readonly relevance: Float32Array;

  constructor(private readonly lastKey: number) {
    this.rows = new Uint32Array(lastKey + 1);
    this.coverage = new Uint8Array(lastKey + 1);
    this.relevance = new Float32Array(lastKey + 1);
  }

  /** BM25 gives no weight to a term that most rows have, so its scores are scaled by our own weight. */
  addTerm({ rows, wholeRows, scores, headlineRows }: TermRows): void {
    const { coverage, relevance } = this;
    const weight = Math.log(1 + this.lastKey / rows.length);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index] as number;
      if ((coverage[keyOf(row)] as number)++ === 0) this.rows[this.count++] = row;
      (relevance[keyOf(row)] as number) += weight * MATCH_SHARE;
    }
    const best = Math.max(...scores);
    scores.forEach((score, index) => {
      (relevance[keyOf(wholeRows[index] as number)] as number) +=
        weight * (WHOLE_WORD_SHARE + score / best);
    });
    for (const row of headlineRows) (relevance[keyOf(row)] as number) += weight * HEADLINE_SHARE;
  }

  sortKeys(minCoverage: number, kind: RecordKind | undefined): Float64Array {
    const wantedKind = kind && RECORD_KINDS.indexOf(kind);
    const order = new Float64Array(this.count);
    let count = 0;
    for (let index = 0; index < this.count; index++) {
      const row = this.rows[index] as number;
      const key = keyOf(row);
      const coverage = this.coverage[key] as number;
      if (coverage < minCoverage || (kind && row % SUPERSEDED_BIT !== wantedKind)) continue;
      const kindTier = TIER_OF_KIND[row % SUPERSEDED_BIT] as number;
      const tier = (row & SUPERSEDED_BIT ? 0 : TIER_OF_CURRENT) + kindTier + coverage;
      const relevance = Math.floor((this.relevance[key] as number) * RELEVANCE_STEPS);
      order[count++] = (tier * RELEVANCE_RANGE + relevance) * KEY_RANGE + key;
    }

    return order.subarray(0, count);
  }
}
