import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bodyTermsOf } from './body-terms.ts';
import { identifiersIn, wordsOf } from './terms.ts';

const PIECES = [
  'retry',
  'Limits',
  'HTTP',
  '_',
  '8',
  ' ',
  ' ',
  '.',
  'é',
  '한국어',
  'a_b_c_d_e_f_g_',
];

it("counts the terms that a query's words are given, whether or not it has met them before", () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' });
  const property = fc.property(texts, (pieces) => {
    const text = pieces.join('');
    const words = identifiersIn(text).map(wordsOf);
    const expected = new Map();
    for (const term of words.flatMap(({ bodyTerms }) => bodyTerms))
      expected.set(term, (expected.get(term) ?? 0) + 1);

    const { terms, counts, wordCount } = bodyTermsOf(text);
    expect(new Map(Array.from(terms, (term, at) => [term >>> 0, counts[at]]))).toEqual(expected);
    expect(wordCount).toBe(words.flatMap(({ stems }) => stems).length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
