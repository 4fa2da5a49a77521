import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: [process.argv.includes('bench') ? 'test/hosts/*.bench.ts' : 'test/hosts/*.test.ts'],
    // A host takes both cores to start, and a starved hub looks to a plugin like one that is away.
    maxWorkers: 1,
    testTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 200 } },
  },
});
