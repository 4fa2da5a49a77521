import { expect, it, onTestFinished, vi } from 'vitest';
import { startTimeByPs } from './process-group.ts';

it.each(['Asia/Seoul', 'America/Los_Angeles'])('reads when a process began, in %s', (zone) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  const minutesOff = (startTimeByPs(process.pid) - performance.timeOrigin) / 60_000;
  expect(Math.abs(minutesOff)).toBeLessThan(10);
});
