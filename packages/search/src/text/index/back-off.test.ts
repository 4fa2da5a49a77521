import { expect, it } from 'vitest';
import { BackOff } from './back-off.ts';

const HOUR_MS = 3_600_000;
const STEP_MS = 100;

/** The seconds at which a file is indexed in two hours, if it is written to during the first. */
function secondsOfIndexing(size, writeEveryMs) {
  const backOff = new BackOff();
  const file = {};
  const seconds = [];
  let indexed;
  for (let now = 0; now < 2 * HOUR_MS; now += STEP_MS) {
    if (now < HOUR_MS && now % writeEveryMs === 0) file.stamp = { size, ctimeMs: now + 0.5 };
    if (indexed === file.stamp || !backOff.isDue(file, now)) continue;
    backOff.noteIndexing(file, now);
    indexed = file.stamp;
    seconds.push(Math.round(now / 1000));
  }
  return seconds;
}

it.each([3000, 30_000])(
  'indexes a large log that grows every %d ms only every 100 s, and at its end',
  (writeEveryMs) => {
    const seconds = secondsOfIndexing(84e6, writeEveryMs);
    expect(seconds.length).toBeLessThanOrEqual(37);
    expect(seconds.at(-1)).toBeGreaterThan(3600 - writeEveryMs / 1000);
  },
);

it('keeps up with a small file, and with a large one that seldom changes', () => {
  expect(secondsOfIndexing(200_000, 3000)).toHaveLength(1200);
  expect(secondsOfIndexing(84e6, 1_200_000)).toEqual([2, 1202, 2402]);
});
