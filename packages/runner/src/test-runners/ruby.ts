import type { TestRunner } from './test-runner.ts';

export const rspec: TestRunner = {
  selector: /(?::\d+)+$|\[[\d:,]+\]$/,
  invoke: ({ argv, target, filter, folders }) => ({
    argv: [
      ...argv,
      ...['--no-color', '--require', `${folders.support}/repohub_rspec.rb`],
      ...(filter ? ['--example', filter] : []),
      ...(target && target.path !== '.' ? [`./${target.path}${target.selector}`] : []),
    ],
    env: { REPOHUB_REPORTS: folders.reports },
  }),
};

/** It serves test-unit too. A Rakefile can start either in many ways, and each of them starts Ruby. */
export const minitest: TestRunner = {
  invoke: ({ argv, env, folder, target, filter = '', folders }) => ({
    argv,
    selection: [
      ...(target ? [`{target=${target.path}}`] : []),
      ...(filter ? [`{filter=${filter}}`] : []),
    ],
    env: {
      // RUBYOPT is split at spaces, so the folder cannot be named there.
      RUBYLIB: [env.RUBYLIB, folders.support].filter(Boolean).join(':'),
      RUBYOPT: `${env.RUBYOPT ?? ''} -rrepohub_minitest`.trim(),
      REPOHUB_REPORTS: folders.reports,
      REPOHUB_FILTER: filter,
      REPOHUB_TARGET: target && target.path !== '.' ? `${folder}/${target.path}` : '',
      // Rake's test task then loads no other file. It reads this as a glob.
      ...(target?.isFolder === false &&
        /^[\w/.-]+\.rb$/.test(target.path) && { TEST: target.path }),
    },
  }),
};
