import { closeSync, openSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import {
  assertReadsOrRefuses,
  damagedBytes,
  jumbleOf,
  runs,
} from '../../../test/support/fuzzing.ts';
import { Sandbox } from '../../../test/support/sandbox.ts';
import { readProjectFile } from './contents.ts';
import { HubError } from './errors.ts';
import { byteOrderMarkOf, extendsAscii, openText, parseEncoding } from './text.ts';

const ENCODINGS = ['cp949', 'shift_jis', 'latin1', 'utf-16le', 'utf-16be', 'utf-32le'];
const DECODED_AT_ONCE = 65_536;
const folder = new Sandbox().folder();
const file = `${folder}/text`;

function readInSteps(encoding, step) {
  const descriptor = openSync(file, 'r');
  const source = openText(descriptor, encoding);
  const parts = [];
  do {
    const room = Buffer.alloc(step);
    parts.push(room.subarray(0, source.read(room, 0, step)));
  } while (parts.at(-1).length === step);
  closeSync(descriptor);
  return Buffer.concat(parts);
}

it('decodes in pieces as the library decodes a whole file', () => {
  const contents = fc.constantFrom(...ENCODINGS).chain((encoding) => {
    const sample = iconv.encode('a 漢字 é😀\n', encoding);
    const filler = (left) => Buffer.alloc(DECODED_AT_ONCE - left * 4, iconv.encode('a', encoding));
    const acrossPieces = fc.nat(8).map((left) => Buffer.concat([filler(left), sample, sample]));
    return fc.tuple(fc.constant(encoding), fc.oneof(damagedBytes(sample), acrossPieces));
  });
  const steps = fc.integer({ min: 500, max: 100_000 });
  const property = fc.property(contents, steps, ([encoding, bytes], step) => {
    fc.pre(!byteOrderMarkOf(bytes));
    writeFileSync(file, bytes);
    const expected = Buffer.from(iconv.decode(bytes, encoding)).toString();
    expect(readInSteps(encoding, step).toString()).toBe(expected);
    expect(readProjectFile({ root: folder }, 'text', 'path', 1e6, encoding).bytes.toString()).toBe(
      expected,
    );
  });
  fc.assert(property, runs(40));
});

it('accepts only the names of encodings that can decode', async () => {
  const names = jumbleOf(['utf', '-', '8', '16', '7', 'cp949', 'hex', '_internal', '_dbcs'], 2);
  const decode = (name) => extendsAscii(parseEncoding(name));
  await assertReadsOrRefuses(names, decode, HubError, 150);
});
