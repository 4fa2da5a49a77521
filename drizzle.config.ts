import { defineConfig } from 'drizzle-kit';

export default defineConfig({
  dialect: 'sqlite',
  schema: [
    './apps/daemon/src/state/schema.ts',
    './packages/records/src/store/schema.ts',
    './packages/runner/src/schema.ts',
    './packages/workplan/src/ledger/schema.ts',
  ],
  out: './apps/daemon/migrations',
});
