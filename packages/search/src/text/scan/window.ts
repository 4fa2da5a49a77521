import { isAscii, isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { CARRIAGE_RETURN, LINE_FEED, type TextSource } from '@repohub/core/text';
import { KELVIN_SIGN, LONG_S } from '../pattern/requirement.ts';
import { Trait } from './traits.ts';

interface Kernel {
  memory: WebAssembly.Memory;
  find(
    at: number,
    end: number,
    needle: number,
    length: number,
    first: number,
    second: number,
    isWord: number,
  ): number;
  checksum(at: number, end: number): number;
  indexOf(at: number, end: number, byte: number): number;
  lineStart(start: number, at: number): number;
  countLines(at: number, end: number): number;
  markGrams(at: number, end: number, table: number): void;
  takeHashes(table: number, list: number): number;
}

const PAGE = 65_536;
const SLACK = 1024;

/** The layout of the kernel's memory. Needles lie in the first page. */
export const GRAM_TABLE = PAGE;
export const HASH_LIST = 2 * PAGE;
export const TEXT_START = 4 * PAGE;

const code = new WebAssembly.Module(readFileSync(new URL('./kernel.wasm', import.meta.url)));
export const kernel = new WebAssembly.Instance(code).exports as unknown as Kernel;

/** The kernel's memory. Files are read straight into it, so a thread scans one thing at a time. */
export const window = { bytes: Buffer.from(kernel.memory.buffer) };

/** Makes room for this much text. `window.bytes` may be a new object afterwards. */
export function reserveText(length: number): void {
  const missing = TEXT_START + length + SLACK - window.bytes.length;
  if (missing <= 0) return;
  kernel.memory.grow(Math.ceil(missing / PAGE));
  window.bytes = Buffer.from(kernel.memory.buffer);
}

/** ripgrep's buffer. It decides how much of a file before a NUL is searched, so ours is the same. */
const FIRST_CAPACITY = 65_536;
const GROWTH = 3;
export const MAX_LINE_BYTES = FIRST_CAPACITY * GROWTH ** 5;

/** Whole lines, which stand in the window from `TEXT_START` to `end`. */
export interface WindowText {
  end: number;
  /** Where it starts in the text. */
  offset: number;
  firstLine: number;
  /** It holds a non-ASCII twin of `s` or `k`, which needles do not see as that letter. */
  hasCaseTwins: boolean;
}

/**
 * Passes a file through the window, until `visit` returns false. Returns the traits seen so far;
 * `unindexed` means that a line was too long to hold.
 */
export function readThroughWindow(
  source: TextSource,
  visit: (text: WindowText) => boolean,
): number {
  let traits = 0;
  let capacity = FIRST_CAPACITY;
  let held = 0;
  let offset = source.startOffset;
  let firstLine = 1;

  for (;;) {
    reserveText(capacity);
    const filled =
      TEXT_START + held + source.read(window.bytes, TEXT_START + held, capacity - held);
    if (!source.isVerbatim) traits |= Trait.readWhole | Trait.nonAscii;
    if (kernel.indexOf(TEXT_START + held, filled, 0) < filled) {
      return traits | (offset === source.startOffset ? Trait.binary : Trait.binaryTail);
    }

    const isLast = filled < TEXT_START + capacity;
    const end = isLast ? filled : kernel.lineStart(TEXT_START, filled);
    if (end > TEXT_START) {
      const found = traitsOfWindow(end);
      traits |= found;
      const hasCaseTwins = (found & Trait.readWhole) !== 0;
      if (!visit({ end, offset, firstLine, hasCaseTwins })) return traits;
    }
    if (isLast) return traits;

    if (end === TEXT_START) capacity *= GROWTH;
    if (capacity > MAX_LINE_BYTES) return traits | Trait.unindexed;
    firstLine += kernel.countLines(TEXT_START, end);
    offset += end - TEXT_START;
    held = filled - end;
    window.bytes.copyWithin(TEXT_START, end, filled);
  }
}

function traitsOfWindow(end: number): number {
  const text = window.bytes.subarray(TEXT_START, end);
  const firstLineEnd = kernel.indexOf(TEXT_START, end, LINE_FEED) - TEXT_START;
  const lineEnds = text[firstLineEnd - 1] === CARRIAGE_RETURN ? Trait.crlf : 0;
  if (isAscii(text)) return lineEnds;

  const validity = isUtf8(text) ? 0 : Trait.notUtf8;
  const twins = text.includes(LONG_S) || text.includes(KELVIN_SIGN) ? Trait.readWhole : 0;
  return Trait.nonAscii | lineEnds | validity | twins;
}
