import { readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

// The workers inherit it, so one run's sandboxes are told from those of a run beside it.
process.env.SANDBOX_PREFIX ??= `repohub-test-${process.pid}-`;
export const SANDBOX_PREFIX: string = process.env.SANDBOX_PREFIX;

/** A file whose tests are all filtered out makes its sandbox, and then runs no hook to remove it. */
export function teardown(): void {
  const leftOver = readdirSync(tmpdir()).filter((name) => name.startsWith(SANDBOX_PREFIX));
  for (const name of leftOver) rmSync(path.join(tmpdir(), name), { recursive: true, force: true });
}
