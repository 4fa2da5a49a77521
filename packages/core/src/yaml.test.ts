import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseAllDocuments, visit } from 'yaml';
import { runs } from '../../../test/support/fuzzing.ts';
import { yamlExcess } from './yaml.ts';

it.for(['- ', '? ', '[', '{'])('allows 64 levels of "%s", and no more', (opening) => {
  expect(yamlExcess(`${opening.repeat(64)}a`)).toBeUndefined();
  expect(yamlExcess(`${opening.repeat(65)}a`)).toEqual({
    cause: 'nests more than 64 deep',
    line: 1,
  });
});

it('lets through no repeated syntax that the library would follow far down', () => {
  const piece = fc.constantFrom('- ', '? ', ': ', 'a', '[', ']', '{', '}', ',', '\n', ' ', '&a ');
  const property = fc.property(fc.array(piece, { minLength: 1, maxLength: 4 }), (pieces) => {
    const source = pieces.join('').repeat(250);
    fc.pre(yamlExcess(source) === undefined);
    let deepest = 0;
    for (const document of parseAllDocuments(source, { prettyErrors: false, uniqueKeys: false })) {
      visit(document, (_key, _node, ancestors) => {
        deepest = Math.max(deepest, ancestors.length);
      });
    }
    expect(deepest).toBeLessThan(200);
  });
  fc.assert(property, runs(10));
});
