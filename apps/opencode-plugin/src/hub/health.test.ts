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
  await vi.advanceTimersByTimeAsync(50_000);
  health.stop();
  await vi.advanceTimersByTimeAsync(100_000);
  expect(probes).toEqual([0, 1000, 3000, 7000, 12_000, 17_000, 47_000]);
  expect(onHealthy).toHaveBeenCalledTimes(2);
});
