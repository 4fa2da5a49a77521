import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/runners/*.test.ts'],
    globalSetup: ['test/support/sandbox-sweep.ts'],
    maxWorkers: 2,
    // A first run installs the runner, or compiles.
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});
