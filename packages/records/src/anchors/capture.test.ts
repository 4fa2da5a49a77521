import { HubError } from '@repohub/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assertReadsOrRefuses, jumbleOf, runs } from '../../../../test/support/fuzzing.ts';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { formatLocation } from './anchor.ts';
import { parseLocation } from './capture.ts';

const FILES = ['a.ts', 'c#/b.cs', 'd:1'];
const root = new Sandbox().folder(Object.fromEntries(FILES.map((file) => [file, ''])));
const ending = jumbleOf([':', '#', 'L', '-', '1', '20', 'Name', '.'], 5).filter(
  (text) => !text.includes('\0'),
);

it('reads any anchor, or refuses it with a code', async () => {
  const anchors = fc.tuple(fc.constantFrom(...FILES), ending).map((parts) => parts.join(''));
  await assertReadsOrRefuses(anchors, (anchor) => parseLocation(root, anchor), HubError);
});

it('reads a place back as it writes it', () => {
  const path = fc.constantFrom('a.ts', 'c#/b.cs');
  const line = fc.integer({ min: 1, max: 1e6 });
  const places = fc.oneof(
    fc.record({ path, lines: fc.record({ start: line, end: line }) }),
    fc.record({ path, symbol: fc.constantFrom('Cart.add', 'Cart.#own', 'A::b', 'Why C#') }),
  );
  const property = fc.property(places, (place) => {
    expect(parseLocation(root, formatLocation(place))).toEqual(place);
  });
  fc.assert(property, runs(50));
});
