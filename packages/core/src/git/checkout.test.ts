import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jumbleOf, runs } from '../../../../test/support/fuzzing.ts';
import { Sandbox, writeFiles } from '../../../../test/support/sandbox.ts';
import { Checkout } from './checkout.ts';

const sandbox = new Sandbox();
const name = jumbleOf(['a', 'A ', ' -> ', '??', ':(top)', '"', '\t', '\n', 'é'], 4)
  .map((text) => Buffer.from(text).toString())
  .filter((text) => /^[^\0]{1,40}$/.test(text) && !/^\.+$/.test(text));

it("reads Git's lists and status whatever the files are called", async () => {
  const names = fc.uniqueArray(name, { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(names, name, async (all, folder) => {
    const filled = (some) => Object.fromEntries(some.map((file) => [`${folder}/${file}`, file]));
    const top = sandbox.repository(filled(all.slice(0, 4)));
    const first = sandbox.git(top, 'rev-parse', 'HEAD').trim();
    writeFiles(top, filled(all.slice(4, 8)));
    sandbox.commit(top);
    writeFiles(top, filled(all.slice(8)));

    const checkout = new Checkout(`${top}/${folder}`, Date.now() + 60_000);
    expect((await checkout.entries()).sort()).toEqual(all.toSorted());
    const added = all.slice(4).map((path) => ({ path, isNew: true }));
    expect(new Set(await checkout.differencesFrom(first))).toEqual(new Set(added));
    expect(await checkout.isTracked(all[0])).toBe(true);
    expect(await checkout.isTracked(all[8])).toBe(false);
    rmSync(top, { recursive: true });
  });
  await fc.assert(property, runs(1));
});
