/**
 * A block's signature is a Bloom filter of its grams, with a size that fits the
 * block. Signatures of one size are stored sideways, as a band: row `n` holds bit `n` of each, 32
 * to a word. Testing a gram against a whole band reads one short row.
 */
import { type GramQuery, HASH_BITS } from './grams.ts';

export const LANES = 32;
/** Numbers per band in `bands`: its number of rows, and of words in a row. */
const BAND_FIELDS = 2;

export interface SignatureTable {
  /** The bands, one after another. */
  words: Int32Array;
  bands: Uint32Array;
  /** For each bit of each word of a row, band after band, its block. */
  laneBlocks: Uint32Array;
}

export function rowOf(hash: number, rows: number): number {
  return Math.imul(hash, rows) >>> HASH_BITS;
}

/** The blocks that may satisfy a query, in order. */
export function findBlocks(table: SignatureTable, query: GramQuery): Uint32Array {
  const lanes = new Int32Array(table.laneBlocks.length / LANES).fill(-1);
  keepMatchingLanes(table, query, lanes);

  const blocks: number[] = [];
  for (let column = 0; column < lanes.length; column++) {
    for (let word = lanes[column] as number; word !== 0; word &= word - 1) {
      const lowestLane = 31 - Math.clz32(word & -word);
      blocks.push(table.laneBlocks[column * LANES + lowestLane] as number);
    }
  }
  return new Uint32Array(blocks).sort();
}

function keepMatchingLanes(table: SignatureTable, query: GramQuery, lanes: Int32Array): void {
  if (query.kind === 'hashes') {
    keepLanesWithHashes(table, query.hashes, lanes);
  } else if (query.kind === 'all') {
    for (const part of query.parts) keepMatchingLanes(table, part, lanes);
  } else {
    const before = lanes.slice();
    const ofPart = lanes.slice();
    lanes.fill(0);
    for (const part of query.parts) {
      ofPart.set(before);
      keepMatchingLanes(table, part, ofPart);
      for (let column = 0; column < lanes.length; column++) {
        (lanes[column] as number) |= ofPart[column] as number;
      }
    }
  }
}

function keepLanesWithHashes(
  { words, bands }: SignatureTable,
  hashes: number[],
  lanes: Int32Array,
): void {
  let base = 0;
  let firstColumn = 0;
  for (let band = 0; band < bands.length; band += BAND_FIELDS) {
    const rows = bands[band] as number;
    const width = bands[band + 1] as number;
    const rowAt = (index: number): number =>
      base + rowOf(hashes[Math.min(index, hashes.length - 1)] as number, rows) * width;
    let left = -1;
    // Nearly every row is a cache miss. With four in one pass, the processor waits for them at once.
    for (let index = 0; index < hashes.length && left !== 0; index += 4) {
      const first = rowAt(index);
      const second = rowAt(index + 1);
      const third = rowAt(index + 2);
      const fourth = rowAt(index + 3);
      left = 0;
      for (let column = 0; column < width; column++) {
        let word = lanes[firstColumn + column] as number;
        word &= (words[first + column] as number) & (words[second + column] as number);
        word &= (words[third + column] as number) & (words[fourth + column] as number);
        lanes[firstColumn + column] = word;
        left |= word;
      }
    }
    base += rows * width;
    firstColumn += width;
  }
}
