import { LRUCache } from 'lru-cache';

const MAX_EXPRESSIONS = 500;
const MAX_ROWS = 2_000_000;
/** Fewer rows than this are read again about as fast. */
const MIN_ROWS = 2000;

interface Remembered {
  rows: Uint32Array;
  /** No row before this one has changed since. */
  validBefore: number;
}

/**
 * The rows of common words, whose reading is most of a search. A write invalidates them only from
 * its own row on, and new records come last. Other connections only ever add rows at the end.
 */
export class RowCache {
  private readonly known = new LRUCache<string, Remembered>({
    max: MAX_EXPRESSIONS,
    maxSize: MAX_ROWS,
    sizeCalculation: ({ rows }) => rows.length,
  });

  noteChange(row: number): void {
    for (const entry of this.known.values()) entry.validBefore = Math.min(entry.validBefore, row);
  }

  /** `end` is the first row that no record has yet. */
  rows(expression: string, end: number, readFrom: (row: number) => number[]): Uint32Array {
    const { rows: old, validBefore } = this.known.get(expression) ?? NOTHING;
    let kept = old.length;
    while (kept > 0 && (old[kept - 1] as number) >= validBefore) kept--;

    const fresh = readFrom(validBefore);
    let rows = old.subarray(0, kept);
    if (fresh.length > 0) {
      rows = new Uint32Array(kept + fresh.length);
      rows.set(old.subarray(0, kept));
      rows.set(fresh, kept);
    }
    if (rows.length >= MIN_ROWS) this.known.set(expression, { rows, validBefore: end });
    return rows;
  }
}

const NOTHING: Remembered = { rows: new Uint32Array(), validBefore: 0 };
