/** What an agent should run after a change. It is advice, and no proof rests on it. */
import { posix } from 'node:path';
import type { OutdatedCheck, TestCall } from '@repohub/core';
import { folderOf, isRunnable, type RunnableEntry } from '../catalog/manifest.ts';
import { nameOfCheck } from '../checks/basis.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import type { TestRunnerName } from '../test-runners/test-runners.ts';
import { judgeProofs } from './judge-proof.ts';

const MAX_JUDGED = 10;
const JAVASCRIPT = /\.[cm]?[jt]sx?$/;
const JVM = /\.(?:java|kt|groovy|scala)$/;
const RUBY = /\.rb$/;

const TEST_FILES: Record<TestRunnerName, RegExp> = {
  vitest: JAVASCRIPT,
  jest: JAVASCRIPT,
  mocha: JAVASCRIPT,
  node: JAVASCRIPT,
  bun: JAVASCRIPT,
  pytest: /\.py$/,
  go: /\.go$/,
  cargo: /\.rs$/,
  maven: JVM,
  gradle: JVM,
  ctest: /\.c(?:c|pp|xx)?$/,
  rspec: /_spec\.rb$/,
  minitest: RUBY,
  'test-unit': RUBY,
  phpunit: /\.php$/,
  dotnet: /\.cs$/,
};

/** A run of some tests, by `target` or `filter`, was a step on the way and needs no repeating. */
export async function outdatedChecks(
  context: RunnerContext,
  view: WorktreeView,
): Promise<OutdatedCheck[]> {
  const checks = context.runs
    .lastOfRecentChecks(view.project.id)
    .map(({ basis }) => basis)
    .filter(({ arguments: { target, filter } }) => !target && !filter)
    .slice(0, MAX_JUDGED);
  const proofs = await judgeProofs(context, view, checks);
  return checks.flatMap((basis, at) => {
    const { standing } = proofs[at] ?? {};
    if (standing === 'passed' || standing === 'unknown') return [];
    return { check: nameOfCheck(basis), standing: standing === 'failed' ? standing : 'outdated' };
  });
}

/** Of the entries whose runner takes a file, the one in the innermost folder runs it. */
export async function callsFor(
  view: WorktreeView,
  files: string[],
): Promise<(TestCall | undefined)[]> {
  const folderIn = ({ manifest }: RunnableEntry): string =>
    posix.join(folderOf(manifest.execution), '/').replace(/^\.\/$/, '');
  const entries = [...(await view.catalog()).entries.values()]
    .filter(isRunnable)
    .sort(
      (left, right) =>
        folderIn(right).length - folderIn(left).length ||
        left.manifest.id.length - right.manifest.id.length,
    );
  return files.map((target) => {
    const entry = entries.find((each) => {
      const runner = each.manifest.execution.test_runner;
      return runner && TEST_FILES[runner].test(target) && target.startsWith(folderIn(each));
    });
    return entry && { capability_id: entry.manifest.id, arguments: { target } };
  });
}
