/** Counts the words of passages. Every byte that is indexed passes through here, so it makes no strings. */
import { wordsOf } from './terms.ts';

/** Code repeats its identifiers, so their terms are kept in a table. A newcomer takes its row's place. */
const ROW_BITS = 17;
const ROW = { hash: 0, wordCount: 1, termCount: 2, terms: 3 };
const ROW_WIDTH = 16;
/** A passage has far fewer distinct terms than this. */
const TALLY_SIZE = 1 << 16;

const IS_IDENTIFIER_ASCII = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);

let sharedCounter: TermCounter | undefined;

export interface BodyTerms {
  /** Distinct, and valid until the next call. */
  terms: Int32Array;
  counts: Int32Array;
  wordCount: number;
}

export function bodyTermsOf(text: string): BodyTerms {
  sharedCounter ??= new TermCounter();
  return sharedCounter.count(text);
}

class TermCounter {
  private readonly rows = new Int32Array(ROW_WIDTH << ROW_BITS);
  /** A hash table from a term to its place in `terms`. An entry holds only if that place points back to it. */
  private readonly places = new Int32Array(TALLY_SIZE);
  private readonly entries = new Int32Array(TALLY_SIZE);
  private readonly terms = new Int32Array(TALLY_SIZE);
  private readonly counts = new Int32Array(TALLY_SIZE);
  private size = 0;

  count(text: string): BodyTerms {
    this.size = 0;
    let wordCount = 0;
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let rowHash = 0;
      let hash = 1;
      for (; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (code < 128 && IS_IDENTIFIER_ASCII[code] === 0) break;
        rowHash = Math.imul(rowHash ^ code, 0x9e3779b1);
        hash = Math.imul(hash ^ code, 0x01000193);
      }
      if (at === start) continue;
      const row = (rowHash >>> (32 - ROW_BITS)) * ROW_WIDTH;
      const isKnown = this.rows[row + ROW.hash] === hash;
      wordCount += isKnown ? this.addRow(row) : this.addNew(text.slice(start, at), row, hash);
    }
    const { terms, counts, size } = this;
    return { terms: terms.subarray(0, size), counts: counts.subarray(0, size), wordCount };
  }

  private addRow(row: number): number {
    const { rows } = this;
    const end = row + ROW.terms + (rows[row + ROW.termCount] as number);
    for (let at = row + ROW.terms; at < end; at++) this.add(rows[at] as number);
    return rows[row + ROW.wordCount] as number;
  }

  private addNew(identifier: string, row: number, hash: number): number {
    const { bodyTerms, stems } = wordsOf(identifier);
    for (const term of bodyTerms) this.add(term | 0);
    if (ROW.terms + bodyTerms.length <= ROW_WIDTH)
      this.rows.set([hash, stems.length, bodyTerms.length, ...bodyTerms], row);
    return stems.length;
  }

  private add(term: number): void {
    const { places, entries, terms, counts } = this;
    for (let entry = term >>> 16; ; entry = (entry + 1) % TALLY_SIZE) {
      const place = places[entry] as number;
      if (place >= this.size || entries[place] !== entry) {
        places[entry] = this.size;
        entries[this.size] = entry;
        terms[this.size] = term;
        counts[this.size++] = 1;
        return;
      }
      if (terms[place] === term) {
        (counts[place] as number)++;
        return;
      }
    }
  }
}
