import { isUtf8 } from 'node:buffer';
import { readSync } from 'node:fs';
import { byteOrderMarkOf, UTF8 } from '@repohub/core/text';
import iconv from 'iconv-lite';
import type { TextFacts } from './path-facts.ts';

const OBSERVED_BYTES = 1024 * 1024;
const BINARY_PROBE_BYTES = 65_536;
const LEGACY_ENCODINGS = ['cp949', 'euc-kr', 'shift_jis', 'gbk', 'windows-1252'];

export function textFactsOf(descriptor: number, size: number, requested: string): TextFacts {
  const room = Buffer.alloc(Math.min(size, OBSERVED_BYTES));
  const start = room.subarray(0, readSync(descriptor, room, 0, room.length, 0));
  const partial = size > start.length;
  const mark = byteOrderMarkOf(start);
  const isWide = (mark?.encoding ?? requested).startsWith('utf-16');
  // Cut at a line end, so that no character is cut in two.
  const end = partial && !isWide ? start.lastIndexOf(0x0a) + 1 || start.length : start.length;
  const bytes = start.subarray(mark?.bytes.length ?? 0, end);

  const decode = (encoding: string): string =>
    iconv.decode(bytes, encoding as iconv.Encoding, { stripBOM: false });
  const roundTrips = (encoding: string): boolean =>
    iconv.encode(decode(encoding), encoding as iconv.Encoding).equals(bytes);
  const used = mark?.encoding ?? requested;
  const text = decode(used);
  const binary = !isWide && start.subarray(0, BINARY_PROBE_BYTES).includes(0);
  const utf8_valid = !isWide && isUtf8(bytes);
  const likely =
    mark || utf8_valid ? [mark?.encoding ?? UTF8] : [...new Set([requested, ...LEGACY_ENCODINGS])];
  const encoding: TextFacts['encoding'] = {
    bom: (mark?.encoding ?? 'none') as TextFacts['encoding']['bom'],
    binary,
    utf8_valid,
    candidates: binary ? [] : likely.filter(roundTrips),
    requested,
    decode_success: used === UTF8 ? utf8_valid : !text.includes('\uFFFD'),
    byte_round_trip: roundTrips(used),
    observation_partial: partial,
  };
  if (binary) return { encoding };

  const count = (ending: string): number => text.split(ending).length - 1;
  const crlf = count('\r\n');
  const final_newline = partial ? null : /[\r\n]$/.test(text.slice(-1));
  return {
    encoding,
    newlines: { crlf, lf: count('\n') - crlf, cr: count('\r') - crlf, final_newline, partial },
  };
}
