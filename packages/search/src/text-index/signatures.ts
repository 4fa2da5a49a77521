/**
 * A block's signature is a Bloom filter of its trigrams, with one hash and a size that fits the
 * block. Signatures of one size are stored sideways, 32 to a group: word `n` of a group holds bit
 * `n` of each, so testing a trigram against 32 blocks reads one word.
 */
import { HASH_BITS, markTrigrams, type TrigramQuery } from './trigrams.ts';

const LANES = 32;
const MIN_SIZE_BITS = 8;
const BITS_PER_TRIGRAM = 4;

export interface SignatureTable {
  /** The groups, one after another. */
  words: Int32Array;
  /** For each group, the base-2 logarithm of its length. */
  groupSizes: Uint8Array;
  /** For each lane of each group, its block. */
  laneBlocks: Uint32Array;
}

interface Group {
  sizeBits: number;
  words: Int32Array;
  blocks: number[];
}

export class SignatureWriter {
  private readonly bits = new Int32Array(2 ** HASH_BITS / 32);
  private readonly groups: Group[] = [];
  private readonly openGroups = new Map<number, Group>();

  add(block: number, bytes: Uint8Array, start: number, end: number): void {
    const { bits } = this;
    markTrigrams(bytes, start, end, bits.fill(0));
    const wantedBits = Math.ceil(Math.log2(countBits(bits) * BITS_PER_TRIGRAM));
    const group = this.groupWithRoom(Math.min(Math.max(wantedBits, MIN_SIZE_BITS), HASH_BITS));

    const { words } = group;
    const lane = 1 << group.blocks.length;
    const mask = words.length - 1;
    group.blocks.push(block);
    for (let index = 0; index < bits.length; index++) {
      for (let word = bits[index] as number; word !== 0; word &= word - 1) {
        (words[((index << 5) | lowestBit(word)) & mask] as number) |= lane;
      }
    }
  }

  finish(): SignatureTable {
    const words = new Int32Array(this.groups.reduce((sum, group) => sum + group.words.length, 0));
    const laneBlocks = new Uint32Array(this.groups.length * LANES);
    let base = 0;
    this.groups.forEach((group, index) => {
      words.set(group.words, base);
      laneBlocks.set(group.blocks, index * LANES);
      base += group.words.length;
    });
    return { words, laneBlocks, groupSizes: Uint8Array.from(this.groups, (g) => g.sizeBits) };
  }

  private groupWithRoom(sizeBits: number): Group {
    const open = this.openGroups.get(sizeBits);
    if (open && open.blocks.length < LANES) return open;
    const group = { sizeBits, words: new Int32Array(2 ** sizeBits), blocks: [] };
    this.groups.push(group);
    this.openGroups.set(sizeBits, group);
    return group;
  }
}

/** The blocks that may satisfy a query, in order. */
export function findBlocks(table: SignatureTable, query: TrigramQuery): Uint32Array {
  const { words, groupSizes, laneBlocks } = table;
  const blocks: number[] = [];
  let base = 0;
  for (let group = 0; group < groupSizes.length; group++) {
    const size = 1 << (groupSizes[group] as number);
    let lanes = matchingLanes(query, words, base, size - 1);
    for (; lanes !== 0; lanes &= lanes - 1) {
      blocks.push(laneBlocks[group * LANES + lowestBit(lanes)] as number);
    }
    base += size;
  }
  return new Uint32Array(blocks).sort();
}

function matchingLanes(query: TrigramQuery, words: Int32Array, base: number, mask: number): number {
  let lanes = query.kind === 'any' ? 0 : -1;
  if (query.kind === 'hashes') {
    for (const hash of query.hashes) {
      lanes &= words[base + (hash & mask)] as number;
      if (lanes === 0) break;
    }
    return lanes;
  }
  for (const part of query.parts) {
    const partLanes = matchingLanes(part, words, base, mask);
    lanes = query.kind === 'any' ? lanes | partLanes : lanes & partLanes;
    if (lanes === 0 && query.kind === 'all') break;
  }
  return lanes;
}

function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

function countBits(words: Int32Array): number {
  let count = 0;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as number;
    const pairs = word - ((word >>> 1) & 0x55555555);
    const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}
