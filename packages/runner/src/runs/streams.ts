/** Reads stored output and artifacts. */
import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, readSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { HubError, isMissingPath } from '@repohub/core';
import { openForReading } from '@repohub/core/contents';
import { secretsIn } from '../processes/environment.ts';
import { maskText } from '../processes/masker.ts';
import type { StreamPage } from './replies.ts';

const MAX_CHARACTER_BYTES = 4;

export interface Slice {
  bytes: Buffer;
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

/** The end of a stream for a model to read: whole lines where it has them, with no escape codes. */
export function tailText({ bytes, size }: Slice, length: number): string | undefined {
  // Colour codes may have split a secret, and a progress bar redraws its line after a carriage return.
  const text = maskText(stripVTControlCharacters(bytes.toString()), secretsIn({}))
    .split('\n')
    .map((line) => line.split('\r').findLast((part) => part.trim() !== '') ?? '')
    .join('\n')
    .replace(/[^\P{Cc}\t\n]/gu, '?');
  if (size === bytes.length && Buffer.byteLength(text) <= length) return text || undefined;

  const end = Buffer.from(text).subarray(-length).toString();
  const firstBreak = end.trimEnd().indexOf('\n');
  return `[…]${firstBreak < 0 ? end.replace(/^\uFFFD+/, '') : end.slice(firstBreak)}`;
}

export interface PageRequest {
  offset: number;
  length: number;
  view: 'ref' | 'text' | 'bytes';
  /** More may come. */
  isGrowing: boolean;
  /** Text is then given only if the bytes are UTF-8. */
  mayBeBinary: boolean;
}

export function readPage(file: string, request: PageRequest): Omit<StreamPage, 'ref'> {
  const { offset, length, view, isGrowing, mayBeBinary } = request;
  const slice = readSlice(file, offset, view === 'ref' ? 0 : length + 1);
  if (offset > slice.size) {
    throw new HubError(
      'invalid_argument',
      `offset is past the end; there are ${slice.size} bytes.`,
    );
  }
  const bytes = wholeCharacters(slice.bytes, length);
  const isText = !mayBeBinary || (isUtf8(bytes) && !bytes.includes(0));
  const end = offset + bytes.length;
  return {
    size_bytes: slice.size,
    offset,
    next_offset: end,
    text: view !== 'ref' && isText ? bytes.toString() : undefined,
    bytes_base64:
      view === 'bytes' || (view === 'text' && !isText) ? bytes.toString('base64') : undefined,
    eof: end >= slice.size && !isGrowing,
    truncated: end < slice.size,
    availability: 'stored',
  };
}

/** The first `length` bytes, less a character that the cut would split. */
function wholeCharacters(bytes: Buffer, length: number): Buffer {
  const isInsideCharacter = (at: number): boolean => ((bytes[at] ?? 0) & 0xc0) === 0x80;
  for (let end = length; end > Math.max(0, length - MAX_CHARACTER_BYTES); end--) {
    if (!isInsideCharacter(end)) return bytes.subarray(0, end);
  }
  return bytes.subarray(0, length);
}
