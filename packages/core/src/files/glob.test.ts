import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assertReadsOrRefuses, jumbleOf, runs } from '../../../../test/support/fuzzing.ts';
import { PathGlob } from '../file-sets/globs.ts';
import { GlobError } from './glob.ts';
import { lastMatch, parseIgnoreFile, parseRule } from './rule-list.ts';

const PIECES = 'a é / * ** **/ ? [a-é] [!😀] [ ] - { , } \\ ! # ..'.split(' ');
const globs = jumbleOf(PIECES, 6);
const paths = jumbleOf(['a', 'é', '/', '.'], 6);

it('matches with any glob, or refuses it when it is read', async () => {
  const match = ([glob, path]) => parseRule(glob, false)?.matches(path, path);
  await assertReadsOrRefuses(fc.tuple(globs, paths), match, GlobError);
});

it("does the same with a manifest's or a checklist's pattern", async () => {
  const match = ([glob, path]) => new PathGlob(glob, true).covers(path);
  await assertReadsOrRefuses(fc.tuple(globs, paths), match, GlobError);
});

it.for(['?', '**/', '{?,*}', '{a,'])(
  'matches with, or refuses, the longest rule made of %s',
  (piece) => {
    const rules = parseIgnoreFile(piece.repeat(4096 / piece.length));
    expect(rules.length).toBe(piece === '{a,' ? 0 : 1);
    expect(() => lastMatch(rules, 'd/a', 'a', false)).not.toThrow();
  },
);

it("never lets an ignore file's other lines hide its last rule", () => {
  const lines = fc.array(globs).filter((all) => !all.join('').includes('\uFFFD'));
  const property = fc.property(lines, (before) => {
    const rules = parseIgnoreFile([...before, '!kept'].join('\n'));
    expect(lastMatch(rules, 'a/kept', 'kept', false)?.text).toBe('!kept');
  });
  fc.assert(property, runs(100));
});
