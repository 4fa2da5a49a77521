import { literalPattern } from './sources.ts';
import type { TestRunner } from './test-runner.ts';

/** Pest takes the same options. */
export const phpunit: TestRunner = {
  invoke: ({ argv, target, filter, folders }) => ({
    argv: [
      ...argv,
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
