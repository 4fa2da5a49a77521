import { readFileSync } from 'node:fs';

export const MAX_DIMENSIONS = 8192;

const LANES = 16;
const LARGEST_CODE = 127;
/** The layout of the kernel's memory. A tile of rows stays in the processor's cache. */
const PRODUCTS_AT = MAX_DIMENSIONS * 2;
const TILE_AT = 131_072;
const TILE_BYTES = 131_072;

/** Rows of int8. A row times its scale is the vector. */
export interface Vectors {
  dimensions: number;
  /** Each row is padded with zeros to `strideOf(dimensions)`. */
  codes: Int8Array;
  scales: Float32Array;
}

interface Kernel {
  memory: WebAssembly.Memory;
  dots(question: number, rows: number, length: number, count: number, out: number): void;
}

let kernel: Kernel | undefined;

export function strideOf(dimensions: number): number {
  return Math.ceil(dimensions / LANES) * LANES;
}

export function emptyVectors(count: number, dimensions: number): Vectors {
  const codes = new Int8Array(count * strideOf(dimensions));
  return { dimensions, codes, scales: new Float32Array(count) };
}

export function copyRows(
  from: Vectors,
  first: number,
  to: Vectors,
  place: number,
  count = 1,
): void {
  const stride = strideOf(from.dimensions);
  to.codes.set(from.codes.subarray(first * stride, (first + count) * stride), place * stride);
  to.scales.set(from.scales.subarray(first, first + count), place);
}

export function storeRow(
  { dimensions, codes, scales }: Vectors,
  row: number,
  values: Float32Array,
): void {
  let largest = 0;
  for (let at = 0; at < dimensions; at++)
    largest = Math.max(largest, Math.abs(values[at] as number));
  if (!(largest > 0 && Number.isFinite(largest))) return;
  const factor = LARGEST_CODE / largest;
  const start = row * strideOf(dimensions);
  for (let at = 0; at < dimensions; at++) {
    codes[start + at] = Math.floor((values[at] as number) * factor + 0.5);
  }
  scales[row] = 1 / factor;
}

/** Stores the vector with length 1, so that a dot product is a cosine. */
export function storeDirection(vectors: Vectors, row: number, values: Float32Array): void {
  storeRow(vectors, row, values);
  let squares = 0;
  for (let at = 0; at < values.length; at++) squares += (values[at] as number) ** 2;
  if (vectors.scales[row]) (vectors.scales[row] as number) /= Math.sqrt(squares);
}

/** Writes the dot product with each of the rows from `first` to before `end` at its place in `out`. */
type Comparer = (rows: Vectors, first: number, end: number, out: Float32Array) => void;

/** Compares with the first row of `question`. Making another comparer invalidates this one. */
export function comparerFor(question: Vectors): Comparer {
  kernel ??= new WebAssembly.Instance(
    new WebAssembly.Module(readFileSync(new URL('./dot.wasm', import.meta.url))),
  ).exports as unknown as Kernel;
  const { dots, memory } = kernel;
  const stride = strideOf(question.dimensions);
  const rowsInTile = Math.floor(TILE_BYTES / stride);
  const tile = new Int8Array(memory.buffer, TILE_AT, TILE_BYTES);
  const products = new Int32Array(memory.buffer, PRODUCTS_AT, rowsInTile);
  new Int16Array(memory.buffer, 0, stride).set(question.codes.subarray(0, stride));
  const questionScale = question.scales[0] as number;

  return ({ codes, scales }, first, end, out) => {
    for (let start = first; start < end; start += rowsInTile) {
      const count = Math.min(rowsInTile, end - start);
      tile.set(codes.subarray(start * stride, (start + count) * stride));
      dots(0, TILE_AT, stride, count, PRODUCTS_AT);
      for (let row = 0; row < count; row++) {
        out[start + row] =
          (products[row] as number) * questionScale * (scales[start + row] as number);
      }
    }
  };
}
