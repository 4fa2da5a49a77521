import fc from 'fast-check';
import { RRegex } from 'rregex';
import { expect, it } from 'vitest';
import { forAsciiLines } from './strategy.ts';

const PIECES = String.raw`\w \W \d \D \s \S \\ w a - + * ? [ ] ^ \[ \] \b ( ) | (?i)`.split(' ');

function compiled(text) {
  try {
    return new RRegex(text);
  } catch {
    return undefined;
  }
}

it('is valid just where the pattern is, and matches the same ASCII lines', () => {
  const patterns = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 });
  const lines = fc.array(fc.string({ unit: fc.constantFrom(...'aW1_ \t\v\x1c-[]\\:w') }), {
    minLength: 20,
  });
  let rewritten = 0;
  const property = fc.property(patterns, lines, (pieces, samples) => {
    const text = pieces.join('');
    const twin = forAsciiLines({ text, isRegex: true, caseSensitive: true, multiline: false }).text;
    fc.pre(twin !== text);
    const [original, ascii] = [compiled(text), compiled(twin)];
    expect(samples.map((line) => ascii?.isMatch(line))).toEqual(
      samples.map((line) => original?.isMatch(line)),
    );
    if (original) rewritten++;
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect(rewritten).toBeGreaterThan(100);
});
