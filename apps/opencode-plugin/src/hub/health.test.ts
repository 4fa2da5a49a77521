import { afterEach, expect, it, vi } from 'vitest';
import { settingsSchema } from '../settings/schema.ts';
import { Health } from './health.ts';

afterEach(() => vi.useRealTimers());

it('probes a hub that is away ever less often, up to a limit, and reports its return', async () => {
  vi.useFakeTimers({ now: 0 });
  const probes: number[] = [];
  const hub = { on() {}, probe: async () => probes.push(Date.now()) > 5 };
  const settings = settingsSchema.parse({
    health: { initialDelayMs: 0, maxBackoffMs: 5000, intervalMs: 30_000 },
  });
  const onHealthy = vi.fn();
  const health = new Health(hub as never, settings, {} as never, onHealthy);
  health.start();
  await vi.advanceTimersByTimeAsync(110_000);
  health.stop();
  await vi.advanceTimersByTimeAsync(100_000);
  const pauses = probes.slice(1).map((time, index) => (time - probes[index]) / 1000);
  expect(pauses).toEqual([1, 2, 4, 5, 5, 1, 2, 4, 8, 16, 30, 30]);
  expect(onHealthy).toHaveBeenCalledTimes(8);
});
