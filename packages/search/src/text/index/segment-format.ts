/**
 * A segment file: a format mark, a checksum of the rest, the length of the signature words, those
 * words, and the other fields in V8's serialisation. It is read whole and used where it lies.
 */
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { SignatureTable } from './signatures.ts';

/** Change this with the layout, the hash or the way files are read: old segments are rebuilt. */
const FORMAT_MARK = 'rhtext05';
const CHECKSUM_AT = 8;
const WORD_COUNT_AT = 12;
const WORDS_AT = 16;

/** Numbers per block in `blockCopies`: its offset in the copy, and its checksum. */
export const COPY_FIELDS = 2;
export const NOT_COPIED = 0xffff_ffff;
export const COPY_ENDING = '.text';

/** Numbers per file in `stamps`: size, modification time, change time and inode. */
export const STAMP_FIELDS = 4;
/** Numbers per block in `blockRanges`: offset, length and first line. */
export const BLOCK_FIELDS = 3;

export const DIGEST_FIELDS = 2;

/** By slot. */
export interface FileFacts {
  stamps: Float64Array;
  /** Files with the same digest are indexed alike, so worktrees can share a segment. */
  digests: Float64Array;
  traits: Uint8Array;
}

/** The index of a batch of files. It never changes; a file that does moves to a newer segment. */
export interface SegmentData extends SignatureTable, FileFacts {
  encoding: string;
  /** Joined by NUL. A file's place in this list is its slot. */
  paths: string;
  /** For each block, its file's slot. */
  blockSlots: Uint32Array;
  blockRanges: Float64Array;
  /** Where each block lies in the copy of the text. Empty if the segment has none. */
  blockCopies: Uint32Array;
}

export function encodeSegment({ words, ...fields }: SegmentData): Buffer {
  const serialised = serialize(fields);
  const bytes = Buffer.allocUnsafeSlow(WORDS_AT + words.byteLength + serialised.length);
  bytes.write(FORMAT_MARK);
  bytes.writeUInt32LE(words.length, WORD_COUNT_AT);
  new Int32Array(bytes.buffer, WORDS_AT, words.length).set(words);
  serialised.copy(bytes, WORDS_AT + words.byteLength);
  bytes.writeUInt32LE(crc32(bytes.subarray(WORD_COUNT_AT)), CHECKSUM_AT);
  return bytes;
}

/** Throws if the bytes are damaged or in another format. */
export function decodeSegment(view: Uint8Array): SegmentData {
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  const isIntact =
    bytes.toString('latin1', 0, CHECKSUM_AT) === FORMAT_MARK &&
    bytes.readUInt32LE(CHECKSUM_AT) === crc32(bytes.subarray(WORD_COUNT_AT));
  if (!isIntact) throw new Error('The segment is damaged or in another format');

  const wordCount = bytes.readUInt32LE(WORD_COUNT_AT);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + WORDS_AT, wordCount);
  return { ...deserialize(bytes.subarray(WORDS_AT + words.byteLength)), words };
}
