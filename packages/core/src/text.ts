/** Reads files in any encoding as UTF-8. */

import { isAscii } from 'node:buffer';
import { readSync } from 'node:fs';
import iconv from 'iconv-lite';
import { HubError } from './errors.ts';

export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;

export const UTF8 = 'utf-8';

const ALL_ASCII = Buffer.from(Array.from({ length: 128 }, (_, code) => code));

/** Checks an encoding's name, and spells UTF-8 one way. */
export function parseEncoding(name: string): string {
  const label = name.trim().toLowerCase();
  if (/^utf[-_ ]?8$/.test(label)) return UTF8;
  if (iconv.encodingExists(label)) return label;
  throw new HubError(
    'invalid_argument',
    `encoding ${JSON.stringify(name)} is unknown. Use utf-8, cp949, euc-kr, shift_jis, latin1 ` +
      'or another name that iconv-lite knows.',
  );
}

/** Whether a file of ASCII bytes reads as the same text in this encoding. */
export function extendsAscii(encoding: string): boolean {
  return encoding === UTF8 || iconv.decode(ALL_ASCII, encoding) === ALL_ASCII.toString();
}

/** A file's text as UTF-8. In a UTF-8 file, invalid bytes pass through unchanged. */
export interface TextSource {
  /** The length of the byte order mark before the text. */
  readonly startOffset: number;
  /** False once decoding has changed a byte, so that positions no longer match the file's. */
  readonly isVerbatim: boolean;
  /** Fills the range, unless the file ends first. Returns the number of bytes written. */
  read(target: Buffer, offset: number, length: number): number;
}

const BYTE_ORDER_MARKS = [
  { bytes: Buffer.from([0xef, 0xbb, 0xbf]), encoding: UTF8 },
  { bytes: Buffer.from([0xff, 0xfe]), encoding: 'utf-16le' },
  { bytes: Buffer.from([0xfe, 0xff]), encoding: 'utf-16be' },
];
const HIGH_SURROGATE = /[\ud800-\udbff]/;
const head = Buffer.alloc(3);
const undecoded = Buffer.alloc(65_536);

export function byteOrderMarkOf(start: Buffer): { bytes: Buffer; encoding: string } | undefined {
  return BYTE_ORDER_MARKS.find(({ bytes }) => bytes.every((byte, at) => start[at] === byte));
}

/** As in ripgrep, a byte order mark decides the encoding and is not part of the text. */
export function openText(
  descriptor: number,
  fallbackEncoding: string,
  endOffset = Number.POSITIVE_INFINITY,
): TextSource {
  readSync(descriptor, head.fill(0), 0, head.length, 0);
  const mark = byteOrderMarkOf(head);
  const encoding = mark?.encoding ?? fallbackEncoding;
  const raw = new RawSource(descriptor, mark?.bytes.length ?? 0, endOffset);
  return encoding === UTF8 ? raw : new DecodedSource(raw, encoding);
}

class RawSource implements TextSource {
  readonly isVerbatim = true;
  private position: number;

  constructor(
    private readonly descriptor: number,
    readonly startOffset: number,
    private readonly endOffset: number,
  ) {
    this.position = startOffset;
  }

  read(target: Buffer, offset: number, room: number): number {
    const length = Math.min(room, this.endOffset - this.position);
    let total = 0;
    while (total < length) {
      const count = readSync(
        this.descriptor,
        target,
        offset + total,
        length - total,
        this.position,
      );
      if (count === 0) break;
      total += count;
      this.position += count;
    }
    return total;
  }
}

class DecodedSource implements TextSource {
  readonly startOffset: number;
  isVerbatim: boolean;
  private readonly decoder: ReturnType<typeof iconv.getDecoder>;
  private decoded: Buffer = Buffer.alloc(0);
  private hasEnded = false;
  /** The first half of a surrogate pair, with which a decoder may end a piece. */
  private held = '';

  constructor(
    private readonly raw: RawSource,
    encoding: string,
  ) {
    this.startOffset = raw.startOffset;
    this.isVerbatim = extendsAscii(encoding);
    this.decoder = iconv.getDecoder(encoding as iconv.Encoding);
  }

  read(target: Buffer, offset: number, length: number): number {
    let total = 0;
    while (total < length && (this.decoded.length > 0 || !this.hasEnded)) {
      if (this.decoded.length === 0) this.decoded = this.decodeMore();
      const count = this.decoded.copy(target, offset + total, 0, length - total);
      this.decoded = this.decoded.subarray(count);
      total += count;
    }
    return total;
  }

  private decodeMore(): Buffer {
    const bytes = undecoded.subarray(0, this.raw.read(undecoded, 0, undecoded.length));
    this.hasEnded = bytes.length < undecoded.length;
    this.isVerbatim &&= isAscii(bytes);
    if (this.isVerbatim) return Buffer.from(bytes);

    const text = this.held + this.decoder.write(bytes);
    if (this.hasEnded) return Buffer.from(text + (this.decoder.end() ?? ''));
    this.held = HIGH_SURROGATE.test(text.slice(-1)) ? text.slice(-1) : '';
    return Buffer.from(text.slice(0, text.length - this.held.length));
  }
}
