import { posix } from 'node:path';
import type { Target, TestRunner } from './test-runner.ts';

export const go: TestRunner = {
  selector: /\/\.\.\.$/,
  printsGoEvents: true,
  invoke: ({ argv, target, filter }) => ({
    argv: [...argv, '-json', ...(filter ? [`-run=${filter}`] : []), packagesOf(target)],
  }),
};

function packagesOf(target: Target | undefined): string {
  if (target?.isFolder === false) return `./${posix.dirname(target.path)}`;
  return `./${posix.join(target?.path ?? '.', '...')}`;
}
