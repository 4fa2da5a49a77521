import { closeSync, fstatSync, readSync } from 'node:fs';
import { isMissingPath } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';

export interface Slice {
  bytes: Buffer;
  /** That of the whole file. */
  size: number;
}

/** A negative offset counts from the end. A stream that printed nothing has no file. */
export function readSlice(file: string, offset: number, length: number): Slice {
  let descriptor: number;
  try {
    descriptor = openForReading(file);
  } catch (error) {
    if (isMissingPath(error)) return { bytes: Buffer.alloc(0), size: 0 };
    throw error;
  }
  try {
    const { size } = fstatSync(descriptor);
    const start = offset < 0 ? Math.max(0, size + offset) : offset;
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - start)));
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start)), size };
  } finally {
    closeSync(descriptor);
  }
}
