import type { TestRunner } from './test-runner.ts';

export const pytest: TestRunner = {
  selector: /::.*/,
  invoke: ({ argv, target, filter, folders }) => ({
    argv: [
      ...argv,
      `--junitxml=${folders.reports}/junit.xml`,
      ...['-o', `cache_dir=${folders.builds}/pytest`],
      ...(filter ? ['-k', filter] : []),
      ...(target ? [`./${target.path}${target.selector}`] : []),
    ],
    env: { PYTHONPYCACHEPREFIX: `${folders.builds}/bytecode` },
  }),
};
