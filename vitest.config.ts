import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages,test}/**/*.test.ts'],
    // These have lanes of their own, since they need the real hosts, a browser and test runners.
    exclude: ['**/node_modules/**', 'test/hosts/**', 'test/browser/**', 'test/runners/**'],
    globalSetup: 'test/support/sandbox-sweep.ts',
    tags: [{ name: 'stress', description: 'Faults, floods and generated input: its own lane' }],
    // The test provider warns at each start that it is not fit for production.
    onConsoleLog: (text) => !text.includes('oidc-provider'),
    // The extra one keeps the processors busy while a test waits for a timer or the disk.
    maxWorkers: availableParallelism() + 1,
    // No test replaces a module, so files can share a process and its loaded libraries.
    isolate: false,
    // Most tests start real processes. The limits catch a hang; nothing here measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
});
