import { literalPattern } from './sources.ts';
import type { TestRunner } from './test-runner.ts';

/** Its program is `cmake`, and its words are those that configure the build. */
export const ctest: TestRunner = {
  takesTurns: true,
  invoke: ({ argv, target, filter = '', folders }) => ({
    // No one command of CMake's configures, builds and tests, so a script runs the three.
    argv: [
      ...['-E', 'env', process.execPath, `${folders.support}/ctest-process.mjs`],
      `--report=${folders.reports}/junit.xml`,
      ...(target && target.path !== '.' ? [`--target=${target.path}`] : []),
      ...(filter ? [`--name=${literalPattern(filter)}`] : []),
      ...['--', ...argv],
      ...(argv.some((word) => word.startsWith('-B')) ? [] : ['-B', folders.builds]),
    ],
  }),
};
