/** Reads the safetensors format: the length of a JSON header, the header, then the numbers. */
import { parsedOrUndefined } from '@repohub/core';

const HEADER_AT = 8;

interface TensorEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

interface NumberType {
  bytes: number;
  read(view: DataView, offset: number): number;
}

const NUMBER_TYPES = new Map<string, NumberType>([
  ['F16', { bytes: 2, read: (view, offset) => halfOf(view.getUint16(offset, true)) }],
  ['F32', { bytes: 4, read: (view, offset) => view.getFloat32(offset, true) }],
  ['F64', { bytes: 8, read: (view, offset) => view.getFloat64(offset, true) }],
  ['I8', { bytes: 1, read: (view, offset) => view.getInt8(offset) }],
  ['I32', { bytes: 4, read: (view, offset) => view.getInt32(offset, true) }],
  ['I64', { bytes: 8, read: (view, offset) => Number(view.getBigInt64(offset, true)) }],
]);

export interface Tensor {
  shape: number[];
  /** By position, in row order. */
  at(index: number): number;
}

/** Its message is a clause that says what is wrong. */
export class TensorError extends Error {}

let halves: Float32Array | undefined;

export function readTensor(file: Buffer, name: string): Tensor | undefined {
  const dataAt = HEADER_AT + (file.length < HEADER_AT ? 0 : Number(file.readBigUInt64LE(0)));
  if (dataAt > file.length)
    throw new TensorError('model.safetensors is cut short, or is no such file');
  const entry = entryIn(file.toString('utf8', HEADER_AT, dataAt), name);
  if (!entry) return undefined;

  const { dtype, shape } = entry;
  const [start, end] = entry.data_offsets;
  const type = NUMBER_TYPES.get(dtype);
  if (!type) throw new TensorError(`its tensor ${name} holds ${dtype}, which cannot be read`);
  if (dataAt + end > file.length) throw new TensorError('model.safetensors is cut short');
  // Memory is set aside by the shape, so the file must really hold that much.
  if (shape.reduce((bytes, size) => bytes * size, type.bytes) !== end - start)
    throw new TensorError(`its tensor ${name} does not have the size that its shape gives`);

  const view = new DataView(file.buffer, file.byteOffset + dataAt + start, end - start);
  return { shape, at: (index) => type.read(view, index * type.bytes) };
}

function entryIn(header: string, name: string): TensorEntry | undefined {
  const entries = parsedOrUndefined(header) as Record<string, Partial<TensorEntry>> | undefined;
  const entry = entries?.[name];
  if (entries && !entry) return undefined;
  if (typeof entry?.dtype === 'string' && areCounts(entry.shape) && areCounts(entry.data_offsets))
    return entry as TensorEntry;
  throw new TensorError('the header of model.safetensors is damaged');
}

function areCounts(list: unknown): boolean {
  return Array.isArray(list) && list.every((each) => Number.isSafeInteger(each) && each >= 0);
}

function halfOf(bits: number): number {
  halves ??= Float32Array.from({ length: 65_536 }, (_, each) => fromHalf(each));
  return halves[bits] as number;
}

/** Node 20 has no Float16Array. */
function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
