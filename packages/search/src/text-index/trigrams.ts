import type { Requirement } from '../pattern/requirement.ts';

/** A trigram hashes to this many bits. A smaller signature keeps only the low ones. */
export const HASH_BITS = 16;
const MULTIPLIER = 0x9e3779b1 | 0;

const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte,
);

/** Takes the last bytes read, the newest lowest. The shift drops all but three. */
function hashOf(recentBytes: number): number {
  return Math.imul(recentBytes << 8, MULTIPLIER) >>> (32 - HASH_BITS);
}

/** Sets the bit of every trigram in a range of bytes, ignoring ASCII case. */
export function markTrigrams(
  bytes: Uint8Array,
  start: number,
  end: number,
  bits: Int32Array,
): void {
  let recent = 0;
  for (let at = start; at < end; at++) {
    recent = (recent << 8) | (LOWER_CASE[bytes[at] as number] as number);
    const hash = hashOf(recent);
    (bits[hash >>> 5] as number) |= 1 << hash;
  }
}

/** A requirement in the index's terms. `hashes` all have to be set in one block. */
export type TrigramQuery =
  { kind: 'hashes'; hashes: number[] } | { kind: 'all' | 'any'; parts: TrigramQuery[] };

/** Returns undefined if the requirement rules out no block, as with literals under three bytes. */
export function trigramQuery(requirement: Requirement): TrigramQuery | undefined {
  if (requirement.kind === 'literal') {
    const hashes = hashesOf(Buffer.from(requirement.text));
    return hashes.length > 0 ? { kind: 'hashes', hashes } : undefined;
  }
  const parts = requirement.parts.map(trigramQuery).filter((part) => part !== undefined);
  if (requirement.kind === 'any' && parts.length < requirement.parts.length) return undefined;
  return parts.length > 1 ? { kind: requirement.kind, parts } : parts[0];
}

function hashesOf(bytes: Buffer): number[] {
  const hashes = new Set<number>();
  for (let at = 0; at + 3 <= bytes.length; at++) hashes.add(hashOf(bytes.readUIntBE(at, 3)));
  return [...hashes];
}
