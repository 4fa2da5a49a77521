import { HASH_BITS } from './grams.ts';
import { LANES, rowOf, type SignatureTable } from './signatures.ts';

const MIN_ROWS = 64;
const MAX_ROWS = 2 ** HASH_BITS;
const SIZES_PER_DOUBLING = 2;
/** With sizes rounded up, this leaves a little under half of the bits set. */
const BITS_PER_HASH = 1.4;

/** Up to 32 signatures of one size: one word of every row of their band. */
interface Column {
  start: number;
  blocks: number[];
}

/**
 * Used again for each segment that this thread builds. WASM memory grows in place and goes back to
 * the system with the thread, where buffers from malloc would stay in the process.
 */
const memory = new WebAssembly.Memory({ initial: 0 });
const PAGE_BYTES = 65_536;
const SPARE_PAGES = 32;
let workspace = new Int32Array(memory.buffer);

/** Writes one table. Its words are valid until the thread makes another writer. */
export class SignatureWriter {
  private readonly columnsByRows = new Map<number, Column[]>();
  private length = 0;

  add(block: number, hashes: Uint16Array): void {
    const rows = rowsFor(hashes.length);
    const { start, blocks } = this.columnWithRoom(rows);
    const lane = 1 << blocks.length;
    const words = workspace;
    blocks.push(block);
    for (let index = 0; index < hashes.length; index++) {
      (words[start + rowOf(hashes[index] as number, rows)] as number) |= lane;
    }
  }

  /** Only now is the width of each band known, so its columns can be laid side by side. */
  finish(): SignatureTable {
    const words = this.allocate(this.length);
    const bands = [...this.columnsByRows];
    let base = 0;
    for (const [rows, columns] of bands) {
      columns.forEach(({ start }, column) => {
        for (let row = 0; row < rows; row++) {
          words[base + row * columns.length + column] = workspace[start + row] as number;
        }
      });
      base += rows * columns.length;
    }

    const columns = bands.flatMap(([, ofBand]) => ofBand);
    const laneBlocks = new Uint32Array(columns.length * LANES);
    for (const [column, { blocks }] of columns.entries()) laneBlocks.set(blocks, column * LANES);
    const shapes = bands.flatMap(([rows, ofBand]) => [rows, ofBand.length]);
    return { words, laneBlocks, bands: new Uint32Array(shapes) };
  }

  private columnWithRoom(rows: number): Column {
    const columns = this.columnsByRows.get(rows) ?? [];
    const last = columns.at(-1);
    if (last && last.blocks.length < LANES) return last;

    const column: Column = { start: this.length, blocks: [] };
    this.allocate(rows).fill(0);
    this.columnsByRows.set(rows, [...columns, column]);
    return column;
  }

  private allocate(count: number): Int32Array {
    this.length += count;
    if (this.length > workspace.length) {
      memory.grow(Math.ceil(((this.length - workspace.length) * 4) / PAGE_BYTES) + SPARE_PAGES);
      workspace = new Int32Array(memory.buffer);
    }
    return workspace.subarray(this.length - count, this.length);
  }
}

function rowsFor(hashCount: number): number {
  const wanted = Math.min(Math.max(hashCount * BITS_PER_HASH, MIN_ROWS), MAX_ROWS);
  return Math.round(2 ** (Math.ceil(Math.log2(wanted) * SIZES_PER_DOUBLING) / SIZES_PER_DOUBLING));
}
