/** Reads the safetensors format: the length of a JSON header, the header, then the numbers. */

const HEADER_AT = 8;

interface TensorEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

export interface Tensor {
  shape: number[];
  /** By position, in row order. */
  at(index: number): number;
}

let halves: Float32Array | undefined;

export function readTensor(file: Buffer, name: string): Tensor | undefined {
  const dataAt = HEADER_AT + Number(file.readBigUInt64LE(0));
  if (dataAt > file.length) throw new Error('model.safetensors is cut short, or is no such file');
  const header = JSON.parse(file.toString('utf8', HEADER_AT, dataAt));
  const entry: TensorEntry | undefined = header[name];
  if (!entry) return undefined;

  const [start, end] = entry.data_offsets;
  if (dataAt + end > file.length) throw new Error('model.safetensors is cut short');
  const view = new DataView(file.buffer, file.byteOffset + dataAt + start, end - start);
  halves ??= Float32Array.from({ length: 65_536 }, (_, bits) => fromHalf(bits));
  const table = halves;
  const readers: Record<string, Tensor['at']> = {
    F16: (index) => table[view.getUint16(index * 2, true)] as number,
    F32: (index) => view.getFloat32(index * 4, true),
    F64: (index) => view.getFloat64(index * 8, true),
    I8: (index) => view.getInt8(index),
    I32: (index) => view.getInt32(index * 4, true),
    I64: (index) => Number(view.getBigInt64(index * 8, true)),
  };
  const at = readers[entry.dtype];
  if (!at) throw new Error(`its tensor ${name} holds ${entry.dtype}, which cannot be read`);
  return { shape: entry.shape, at };
}

/** Node 20 has no Float16Array. */
function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
