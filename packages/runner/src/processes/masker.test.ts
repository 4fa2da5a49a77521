import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Masker, maskText } from './masker.ts';

const text = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom('x', 'y', 'é'), minLength, maxLength });

it('gives the same output wherever the chunks are cut, with no secret left in it', () => {
  const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const property = fc.property(
    fc.array(text(2, 5), { maxLength: 3 }),
    text(0, 60),
    cuts,
    (secrets, printed, sizes) => {
      const parts = [];
      const masker = new Masker(secrets, (bytes) => parts.push(Buffer.from(bytes)));
      const bytes = Buffer.from(printed);
      for (let at = 0, turn = 0; at < bytes.length; turn++) {
        const end = at + sizes[turn % sizes.length];
        masker.write(bytes.subarray(at, end));
        at = end;
      }
      masker.end();

      const masked = Buffer.concat(parts).toString();
      const isSecret = (at) =>
        secrets.some((secret) => {
          const start = printed.lastIndexOf(secret, at);
          return start >= 0 && at < start + secret.length;
        });
      expect(masked).toBe(maskText(printed, secrets));
      expect(masked.replaceAll('[masked]', '')).toBe(
        [...printed].filter((_, at) => !isSecret(at)).join(''),
      );
    },
  );
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

it('holds back only what could be the start of a secret', () => {
  let seen = '';
  const masker = new Masker(['hunter2'], (bytes) => {
    seen += bytes;
  });
  masker.write(Buffer.from('ready\nhun'));
  expect(seen).toBe('ready\n');
  masker.write(Buffer.from('gry'));
  expect(seen).toBe('ready\nhungry');
});
