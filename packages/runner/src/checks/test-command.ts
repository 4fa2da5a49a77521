/** The command of an entry that names its test runner. */

import path from 'node:path';
import { HubError, isInside } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import type { Execution } from '../catalog/manifest.ts';
import type { HubFolders, Target, TestRequest, TestRunner } from '../test-runners/test-runner.ts';
import { TEST_RUNNERS } from '../test-runners/test-runners.ts';
import type { ArgumentValues } from './command-line.ts';

/** Approvals and receipts show these names, since the real folders differ from run to run. */
export const FOLDER_NAMES: HubFolders = {
  reports: '{reports}',
  builds: '{builds}',
  support: '{support}',
};

type Place = Pick<TestRequest, 'root' | 'folder'>;

export interface TestCommand {
  /** Undefined while the target does not exist. A plan may name a test before it is written. */
  invoke: ((folders: HubFolders) => ReturnType<TestRunner['invoke']>) | undefined;
  runner: TestRunner;
}

/** Leaves out what is blank, and lets a target start at the project's top as well as at `cwd`. */
export function testArguments(given: ArgumentValues, { root, folder }: Place): ArgumentValues {
  const { target = '', filter = '', ...others } = given;
  if (String(filter).startsWith('-')) {
    const message = 'arguments.filter must not start with "-". Leave those dashes out.';
    throw new HubError('invalid_argument', message);
  }
  const fromTop = path.resolve(root, String(target));
  const isFromTop = isInside(folder, fromTop) && !statIfPresent(path.join(folder, String(target)));
  const fromFolder = isFromTop ? path.relative(folder, fromTop) || '.' : target;
  return { ...(target && { target: fromFolder }), ...(filter && { filter }), ...others };
}

export function testCommandOf(
  { test_runner, executable_ref: program }: Execution,
  values: ArgumentValues,
  request: Pick<TestRequest, 'argv' | 'env'> & Place,
): TestCommand | undefined {
  if (!test_runner) return undefined;
  const runner: TestRunner = TEST_RUNNERS[test_runner];
  const named = values.target?.toString();
  const target = named === undefined ? undefined : findTarget(named, request.folder, runner);
  if (named !== undefined && !target) return { runner, invoke: undefined };
  const filter = values.filter?.toString();
  const invoke: TestCommand['invoke'] = (folders) => {
    const argv = request.argv.map((word) => word.split(FOLDER_NAMES.builds).join(folders.builds));
    return runner.invoke({ ...request, program, argv, target, filter, folders });
  };
  return { runner, invoke };
}

function findTarget(named: string, folder: string, runner: TestRunner): Target | undefined {
  const selector = runner.selector?.exec(named)?.[0] ?? '';
  const file = path.resolve(folder, named.slice(0, named.length - selector.length));
  const stats = statIfPresent(file);
  if (!stats) return undefined;
  return { path: path.relative(folder, file) || '.', isFolder: stats.isDirectory(), selector };
}
