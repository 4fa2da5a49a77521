import fc from 'fast-check';
import { RRegex } from 'rregex';
import { expect, it } from 'vitest';
import { analyse } from './analyse.ts';
import { chooseNeedles, foldText } from './requirement.ts';

function isSatisfied(requirement, text) {
  if (requirement.kind === 'literal') return text.includes(requirement.text);
  const test = (part) => isSatisfied(part, text);
  return requirement.kind === 'all' ? requirement.parts.every(test) : requirement.parts.some(test);
}

it('never rules out a text that the pattern matches', () => {
  const { pattern } = fc.letrec((nested) => ({
    pattern: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('a', 'b', 'ab', 'S', 'é', '[ab]', '[^a]', '.', '\\b', ''),
      fc.tuple(nested('pattern'), nested('pattern')).map((parts) => parts.join('')),
      fc.tuple(nested('pattern'), nested('pattern')).map((parts) => `(${parts.join('|')})`),
      fc
        .tuple(nested('pattern'), fc.constantFrom('?', '*', '+', '{2}', '{1,3}', '{9}'))
        .map(([inner, repeat]) => `(?:${inner})${repeat}`),
    ),
  }));
  const texts = fc.array(
    fc.string({ unit: fc.constantFrom(...'aabbAs\u017FéÉ '), maxLength: 12 }),
    { minLength: 30 },
  );
  let matches = 0;

  const property = fc.property(
    fc.tuple(pattern, pattern, pattern),
    fc.boolean(),
    texts,
    (parts, ignoresCase, samples) => {
      const regex = new RRegex(`${ignoresCase ? '(?i)' : ''}${parts.join('')}`);
      const { requirement } = analyse(regex.syntax());
      const needles = chooseNeedles(requirement);
      for (const folded of samples.filter((text) => regex.isMatch(text)).map(foldText)) {
        expect(isSatisfied(requirement, folded)).toBe(true);
        if (needles.length === 0) continue;
        expect(needles.some((needle) => folded.includes(needle))).toBe(true);
        matches++;
      }
      regex.free();
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect(matches).toBeGreaterThan(300);
});

it.each([
  ['(?i)Retry\\s+\\w+_limit\\(', ['_limit(']],
  ['\\b(open|close)File\\b', ['openfile', 'closefile']],
  ['request_(id|path)', ['request_']],
  ['colou?r', ['colour', 'color']],
  ['\\w+\\d|word', []],
])('looks for %s by the needles %j', (pattern, needles) => {
  expect(chooseNeedles(analyse(new RRegex(pattern).syntax()).requirement)).toEqual(needles);
});
