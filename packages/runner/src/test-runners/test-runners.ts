import { go } from './go.ts';
import { pytest } from './pytest.ts';
import type { TestRunner } from './test-runner.ts';

/** By the names that a manifest's `test_runner` takes. */
export const TEST_RUNNERS = {
  pytest,

  go,
} satisfies Record<string, TestRunner>;

export type TestRunnerName = keyof typeof TEST_RUNNERS;
