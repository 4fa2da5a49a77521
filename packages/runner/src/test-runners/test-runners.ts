import { cargo } from './cargo.ts';
import { ctest } from './ctest.ts';
import { dotnet } from './dotnet.ts';
import { go } from './go.ts';
import { gradle } from './gradle.ts';
import { bun, javascript } from './javascript.ts';
import { maven } from './maven.ts';
import { phpunit } from './phpunit.ts';
import { pytest } from './pytest.ts';
import { minitest, rspec } from './ruby.ts';
import type { TestRunner } from './test-runner.ts';

/** By the names that a manifest's `test_runner` takes. */
export const TEST_RUNNERS = {
  vitest: javascript,
  jest: javascript,
  mocha: javascript,
  node: javascript,
  bun,
  pytest,

  go,
  cargo,
  maven,
  gradle,
  ctest,
  rspec,
  minitest,
  'test-unit': minitest,
  phpunit,
  dotnet,
} satisfies Record<string, TestRunner>;

export type TestRunnerName = keyof typeof TEST_RUNNERS;
