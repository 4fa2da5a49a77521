import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersUpFrom, isInside } from '@repohub/core';
import type { TestRunner } from './test-runner.ts';

/** What would make a package manager or a task runner install, prompt, or replay a stored result. */
const SETTINGS = {
  npm_config_update_notifier: 'false',
  pnpm_config_verify_deps_before_run: 'false',
  COREPACK_ENABLE_AUTO_PIN: '0',
  TURBO_ENV_MODE: 'loose',
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  TURBO_CACHE: 'local:,remote:',
  NX_SKIP_NX_CACHE: 'true',
};

/**
 * For Vitest, Jest, Mocha, `node --test` and `bun test`. The command stays as it is, since words after
 * a script reach only the last program of its chain. `support/javascript/hook.js` meets the runner instead.
 */
export const javascript: TestRunner = {
  invoke({ argv, env, folder, target, filter, folders }) {
    const hook = `--require ${JSON.stringify(`${folders.support}/javascript/hook.js`)}`;
    const wrappers = `${folders.support}/bin:`;
    const searchPath = (env.PATH ?? '').replaceAll(wrappers, '');
    const targetPath = target && path.join(folder, target.path);
    const request = { reports: folders.reports, folder, target: targetPath, filter };
    return {
      argv,
      selection: [
        ...(target ? [`{target=${target.path}}`] : []),
        ...(filter ? [`{filter=${filter}}`] : []),
      ],
      env: {
        ...SETTINGS,
        PATH: wrappers + searchPath,
        NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} ${hook}`.trim(),
        REPOHUB_HOOK: hook,
        REPOHUB_NODE: process.execPath,
        REPOHUB_PATH: searchPath,
        REPOHUB_TESTS: JSON.stringify(request),
      },
    };
  },
};

export const bun: TestRunner = {
  invoke(request) {
    const { program, root, folder, folders } = request;
    const isDirect = request.argv[0] === 'test' && path.basename(program) === 'bun';
    const wrapped = ['run', '--silent', 'env', `${folders.support}/bin/bun`, ...request.argv];
    const invocation = javascript.invoke({ ...request, argv: isDirect ? wrapped : request.argv });
    const ownPrograms = foldersUpFrom(folder)
      .filter((place) => isInside(root, place))
      .map((place) => `${place}/node_modules/.bin`)
      .find((place) => existsSync(`${place}/bun`));
    if (!ownPrograms) return invocation;
    const env = {
      ...invocation.env,
      REPOHUB_PATH: `${ownPrograms}:${invocation.env?.REPOHUB_PATH}`,
      BASH_ENV: `${folders.support}/javascript/wrappers-first.bash`,
      npm_config_script_shell: 'bash',
    };
    return { ...invocation, env };
  },
};
