import fc from 'fast-check';
import { expect, it } from 'vitest';
import { differingPaths, listOf } from './snapshot.ts';

const hashesByPath = fc.dictionary(
  fc.constantFrom('a', 'a b', 'a/b', 'b', 'c', 'é'),
  fc.constantFrom('one', 'two'),
);

it('names the paths on which two lists differ, in whatever order they are', () => {
  const property = fc.property(hashesByPath, hashesByPath, fc.boolean(), (before, after, sorts) => {
    const listFrom = (hashes) => {
      const paths = sorts ? Object.keys(hashes).sort() : Object.keys(hashes);
      return listOf(paths.map((path) => ({ path, hash: hashes[path] })));
    };
    const expected = Object.keys({ ...before, ...after }).filter(
      (path) => before[path] !== after[path],
    );
    expect(differingPaths(listFrom(before), listFrom(after))).toEqual(expected.sort());
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
