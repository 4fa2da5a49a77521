import { MAX_NEEDLE_BYTES } from '../pattern/requirement.ts';
import type { Strategy } from '../pattern/strategy.ts';
import { kernel, window } from './window.ts';

const ROW_BYTES = 16;
const CASE_BIT = 0x20;
const ANY_BYTE = 0xff;

/** Roughly, from the commonest character in source text to the rarest. */
const BY_FREQUENCY = ' e\tt_risna0ocdlup,fm)(;1h*g-x2b/.=v>k"3ywq4:8#6{}5z79j';

interface Needle {
  address: number;
  length: number;
  rarest: number;
  secondRarest: number;
  /** Its next place in the current range, once looked for; the range's end if there is none. */
  next: number;
}

/** Finds the lines of the window that hold a strategy's needles. A newer finder invalidates it. */
export class NeedleFinder {
  private readonly needles: Needle[];
  private readonly further: Needle[];
  private readonly isWord: number;

  constructor({ needles, furtherNeedles, needlesIgnoreCase, needleIsWord }: Strategy) {
    const all = [...needles, ...furtherNeedles].map((text, index) => {
      const bytes = Buffer.from(text).subarray(0, MAX_NEEDLE_BYTES);
      return storeNeedle(bytes, index * MAX_NEEDLE_BYTES * 2, needlesIgnoreCase);
    });
    this.needles = all.slice(0, needles.length);
    this.further = all.slice(needles.length);
    this.isWord = Number(needleIsWord);
  }

  /** Call before searching another range. */
  reset(): void {
    for (const needle of this.needles) needle.next = -1;
    for (const needle of this.further) needle.next = -1;
  }

  /**
   * A place on the first such line in [from, end), or `end`. `from` starts a line, and may only grow.
   * Each needle skips to the line of the next, so the rarest sets the pace.
   */
  find(from: number, end: number): number {
    for (let start = from; ; ) {
      let hit = end;
      for (const needle of this.needles) hit = Math.min(hit, this.placeOf(needle, start, end));
      if (hit === end || this.further.length === 0) return hit;

      const lineStart = kernel.lineStart(start, hit);
      let last = hit;
      for (const needle of this.further)
        last = Math.max(last, this.placeOf(needle, lineStart, end));
      if (last === end) return end;
      start = kernel.lineStart(lineStart, last);
      if (start === lineStart) return hit;
    }
  }

  private placeOf(needle: Needle, from: number, end: number): number {
    if (needle.next < from) {
      const { address, length, rarest, secondRarest } = needle;
      const place = kernel.find(from, end, address, length, rarest, secondRarest, this.isWord);
      needle.next = place < 0 ? end : place;
    }
    return needle.next;
  }
}

function storeNeedle(bytes: Buffer, address: number, ignoreCase: boolean): Needle {
  window.bytes.fill(ANY_BYTE, address, address + MAX_NEEDLE_BYTES * 2);
  bytes.forEach((byte, index) => {
    const place = address + index + Math.floor(index / ROW_BYTES) * ROW_BYTES;
    const isLetter = byte >= 0x61 && byte <= 0x7a;
    window.bytes[place] = byte;
    window.bytes[place + ROW_BYTES] = ignoreCase && isLetter ? CASE_BIT : 0;
  });

  const ranked = [...bytes].map((byte, index) => ({ byte, index, rarity: rarityOf(byte) }));
  ranked.sort((left, right) => right.rarity - left.rarity);
  const rarest = ranked[0];
  const second = ranked.find(({ byte }) => byte !== rarest?.byte) ?? ranked.at(-1);
  return {
    address,
    length: bytes.length,
    rarest: rarest?.index ?? 0,
    secondRarest: second?.index ?? 0,
    next: -1,
  };
}

function rarityOf(byte: number): number {
  // The first byte of a multi-byte character is shared by a whole script.
  if (byte >= 0xc0) return 0;
  const rank = BY_FREQUENCY.indexOf(String.fromCharCode(byte).toLowerCase());
  return rank < 0 ? BY_FREQUENCY.length : rank;
}
