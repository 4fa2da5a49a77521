import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,packages,test}/**/*.test.ts'],
    // They need the real hosts, which `npm run test:hosts` installs.
    exclude: ['**/node_modules/**', 'test/hosts/**'],
    maxWorkers: '100%',
    // Most tests start real processes. The limits catch a hang; nothing here measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
});
