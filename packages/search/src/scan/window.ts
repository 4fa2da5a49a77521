import { readFileSync } from 'node:fs';

interface Kernel {
  memory: WebAssembly.Memory;
  find(
    at: number,
    end: number,
    needle: number,
    length: number,
    first: number,
    second: number,
  ): number;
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
