import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damagedBytes, damagedJson, runs } from '../../../../../test/support/fuzzing.ts';
import { Sandbox } from '../../../../../test/support/sandbox.ts';
import { DEFAULT_FILTERS } from '../../files/filters.ts';
import { readTags } from './tag-files.ts';

const root = new Sandbox().folder();
const TAG = {
  _type: 'tag',
  name: 'cart',
  path: 'src/a.c',
  kind: 'function',
  language: 'C',
  line: 3,
};
const CLASSIC = 'cart\tsrc/a.c\t/^int cart/;"\tf\tline:3\tlanguage:C\n';

it('reads the sound lines of an index among damaged ones, and names only files of the project', () => {
  const property = fc.property(damagedJson(TAG), damagedBytes(CLASSIC), (json, classic) => {
    const last = Buffer.from('\ncart\tlast.c\t7\n');
    writeFileSync(`${root}/tags`, Buffer.concat([Buffer.from(`!_\n${json}\n`), classic, last]));
    const { hits } = readTags({
      root,
      indexes: ['tags'],
      query: { text: 'cart', allowsPart: true, caseSensitive: false },
      filters: DEFAULT_FILTERS,
      enough: 100,
      deadline: Date.now() + 60_000,
    });
    expect(hits.at(-1)).toMatchObject({ name: 'cart', path: 'last.c', line: 7 });
    for (const { path } of hits) expect(path).not.toMatch(/^\/|^\.\.\//);
  });
  fc.assert(property, runs(100));
});
