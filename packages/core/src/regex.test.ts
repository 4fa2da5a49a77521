import { expect, it } from 'vitest';
import { compileRegex } from './regex.ts';

it('compiles a pattern once, moves to a new instance after many, and keeps the old ones working', () => {
  const first = compileRegex('^a\\w+$');
  expect(compileRegex('^a\\w+$')).toBe(first);

  for (let number = 0; number < 80; number++)
    expect(compileRegex(`^.${number}$`).isMatch(`é${number}`)).toBe(true);

  expect(compileRegex('^a\\w+$')).not.toBeInstanceOf(first.constructor);
  expect([first.isMatch('aé'), first.isMatch('b')]).toEqual([true, false]);
});
