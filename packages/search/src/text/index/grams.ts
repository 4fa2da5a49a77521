/**
 * The index holds grams of 3 and of 5 bytes. The short ones let any literal of three bytes use it,
 * and set two bits each because such a literal has little else to go on.
 * The long ones tell `schedule_timeout` from a block that only has `schedule_` and `_timeout`.
 * Blocks are hashed by `markGrams` in the kernel, which this file must agree with.
 */
import type { Requirement } from '../pattern/requirement.ts';

export const HASH_BITS = 16;
const MULTIPLIER = 0x9e3779b97f4a7c15n;
/** Setting this bit lowers a letter. It merges some other bytes too, which costs little. */
const CASE_BIT = 0x20;

/** All searches share one thread for lookups, so only part of a huge pattern is looked up. */
const MAX_LITERAL_BYTES = 96;
const MAX_REQUIRED_PARTS = 12;
const MAX_ALTERNATIVES = 300;

/** A requirement in the index's terms. `hashes` all have to be set in one block. */
export type GramQuery =
  { kind: 'hashes'; hashes: number[] } | { kind: 'all' | 'any'; parts: GramQuery[] };

/** Returns undefined if the requirement rules out no block, as with literals under three bytes. */
export function gramQuery(requirement: Requirement): GramQuery | undefined {
  if (requirement.kind === 'literal') {
    const hashes = hashesOf(requirement.text);
    return hashes.length > 0 ? { kind: 'hashes', hashes } : undefined;
  }
  if (requirement.kind === 'any' && requirement.parts.length > MAX_ALTERNATIVES) return undefined;
  const usable = requirement.parts.map(gramQuery).filter((part) => part !== undefined);
  if (requirement.kind === 'any' && usable.length < requirement.parts.length) return undefined;
  const parts = requirement.kind === 'all' ? usable.slice(0, MAX_REQUIRED_PARTS) : usable;
  return parts.length > 1 ? { kind: requirement.kind, parts } : parts[0];
}

/** Long grams come first: they are rarer, so a lookup can stop sooner. */
function hashesOf(text: string): number[] {
  const bytes = Buffer.from(text).subarray(0, MAX_LITERAL_BYTES);
  for (let at = 0; at < bytes.length; at++) (bytes[at] as number) |= CASE_BIT;

  const hashes = new Set<number>();
  for (let at = 0; at + 5 <= bytes.length; at++)
    hashes.add(mix(bytes.readUIntBE(at, 5)) >>> HASH_BITS);
  for (let at = 0; at + 3 <= bytes.length; at++) {
    const mixed = mix(bytes.readUIntBE(at, 3));
    hashes.add(mixed >>> HASH_BITS).add(mixed & 0xffff);
  }
  return [...hashes];
}

/** The top 32 bits of a 64-bit product: room for two hashes. */
function mix(gram: number): number {
  return Number(BigInt.asUintN(64, BigInt(gram) * MULTIPLIER) >> 32n);
}
