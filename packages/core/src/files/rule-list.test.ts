import { spawnSync } from 'node:child_process';
import { rgPath } from '@vscode/ripgrep';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Sandbox } from '../../../../test/support/sandbox.ts';
import { GlobError, lastMatch, parseIgnoreFile, parseRule } from './rule-list.ts';

const paths = [
  'a',
  'ab',
  'b.a',
  'é',
  '-',
  '[',
  'a,b',
  'a b',
  'd/a',
  'd/b.a',
  'd/d/ab',
  'e/d/a',
  'e/ab/b',
];
const folder = new Sandbox().folder(Object.fromEntries(paths.map((path) => [path, ''])));

it("reads a glob as ripgrep's --glob does, or refuses it as that does", { tags: 'stress' }, () => {
  const piece = fc.constantFrom(
    ...'a b d e é . / / * * ** **/ /** ? [a-d] [!a] []a] [a-] [d-a] [ {a,b} {d/*,} {a,{b,d}} { } , \\* \\'.split(
      ' ',
    ),
  );
  const globs = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  let matching = 0;

  const property = fc.property(globs, (glob) => {
    const { stdout, stderr } = spawnSync(
      rgPath,
      ['--no-config', '--files', `--glob=${glob}`, '.'],
      { cwd: folder, encoding: 'utf8' },
    );
    if (stderr.includes('error parsing glob'))
      return void expect(() => parseRule(glob, false)).toThrow(GlobError);
    const rules = [parseRule(glob, false)];
    const ours = paths.filter((path) => lastMatch(rules, path, path.split('/').at(-1), false));
    expect(ours.map((path) => `./${path}`).sort()).toEqual(
      stdout.split('\n').filter(Boolean).sort(),
    );
    matching += Math.sign(ours.length);
  });
  fc.assert(property, { seed: 1, numRuns: 250 });
  expect(matching).toBeGreaterThan(20);
});

it('reads an ignore file with a BOM, CRLF, comments and a broken line', () => {
  const rules = parseIgnoreFile(
    '\uFEFF*.log\r\n\r\n# note\r\n{broken\r\n!keep.log  \r\n\\#hash\r\n[\r\n',
  );
  const negation = (name) => lastMatch(rules, name, name, false)?.isNegated;
  expect(['a.log', 'keep.log', '#hash', '[', '# note'].map(negation)).toEqual([
    false,
    true,
    false,
    false,
    undefined,
  ]);
});
