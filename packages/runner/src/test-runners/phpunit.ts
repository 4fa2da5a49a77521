import { literalPattern } from './sources.ts';
import type { TestRunner } from './test-runner.ts';

const TEST_FOLDER = /^\.\/tests?$/i;

/** Pest takes the same options. */
export const phpunit: TestRunner = {
  invoke: ({ argv, target, filter, folders }) => ({
    argv: [
      // A project with no configuration names its folder of tests, which a target replaces.
      ...(target && target.path !== '.' && TEST_FOLDER.test(argv.at(-1) ?? '')
        ? argv.slice(0, -1)
        : argv),
      ...['--colors=never', '--do-not-cache-result', '--log-junit', `${folders.reports}/junit.xml`],
      ...(filter ? ['--filter', patternFor(filter)] : []),
      ...(target && target.path !== '.' ? [`./${target.path}`] : []),
    ],
  }),
};

/** Its report has dots where the names that it matches have backslashes. */
function patternFor(filter: string): string {
  const parts = filter.split(/[.\\]/).map((part) => literalPattern(part).replaceAll('/', '\\/'));
  return `/${parts.join('[.\\\\]')}/`;
}
