import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damagedBytes, runs } from '../../../../../test/support/fuzzing.ts';
import { decodeSegment, encodeSegment } from './segment-format.ts';

const segments = fc.record(
  {
    words: fc.int32Array(),
    paths: fc.string({ unit: 'binary' }),
    stamps: fc.float64Array(),
    traits: fc.uint8Array(),
    blockSlots: fc.uint32Array(),
  },
  { noNullPrototype: true },
);

it('gives back a whole segment as it was, and nothing of a damaged one', () => {
  const stored = segments.chain((segment) =>
    fc.tuple(fc.constant(segment), damagedBytes(encodeSegment(segment))),
  );
  const property = fc.property(stored, ([segment, bytes]) => {
    const decode = () => decodeSegment(Uint8Array.from(bytes));
    if (bytes.equals(encodeSegment(segment))) expect(decode()).toEqual(segment);
    else expect(decode).toThrow('The segment is damaged');
  });
  fc.assert(property, runs(80));
});
