import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersUpFrom, isInside } from '@repohub/core';
import type { Invocation, TestRequest, TestRunner } from './test-runner.ts';

export const pytest: TestRunner = {
  selector: /::.*/s,
  invoke(request) {
    const { argv, env, program, root, target, filter, folders } = request;
    // With no path, pytest keeps to the project's `testpaths`.
    const named = target && target.path !== '.' && `./${target.path}${target.selector}`;
    const uv = program === 'uv' ? uvSettings(request) : {};
    return {
      argv: [
        ...argv,
        ...['-p', 'repohub_pytest', `--repohub-reports=${folders.reports}`, '--color=no'],
        ...['-o', `cache_dir=${folders.builds}/pytest`],
        ...(filter ? [`--repohub-filter=${filter}`] : []),
        // pytest finds its configuration and the first conftest.py from the bare path.
        ...(named ? [`--repohub-target=${named}`, named] : []),
      ],
      env: {
        REPOHUB_ROOT: root,
        PYTHONPATH: [env.PYTHONPATH, `${folders.support}/python`].filter(Boolean).join(':'),
        PYTHONPYCACHEPREFIX: `${folders.builds}/bytecode`,
        COVERAGE_FILE: `${folders.reports}/.coverage`,
        HYPOTHESIS_STORAGE_DIRECTORY: `${folders.builds}/hypothesis`,
        ...uv.env,
      },
      files: uv.files,
    };
  },
};

/** uv would make or change the project's `.venv`. One with pytest is used as it is, and else the hub keeps its own. */
function uvSettings({ env, root, folder, folders }: TestRequest): Omit<Invocation, 'argv'> {
  if (env.UV_PROJECT_ENVIRONMENT) return {};
  const places = foldersUpFrom(folder).filter((place) => isInside(root, place));
  const top = places.find((place) => existsSync(path.join(place, 'uv.lock'))) ?? folder;
  if (existsSync(path.join(top, '.venv/bin/pytest'))) return { env: { UV_NO_SYNC: '1' } };
  // setuptools would leave an .egg-info among the sources, and takes another place only from a file.
  const settings = `${folders.reports}/setuptools.cfg`;
  return {
    env: { UV_PROJECT_ENVIRONMENT: `${folders.builds}/venv`, DIST_EXTRA_CONFIG: settings },
    files: { [settings]: `[egg_info]\negg_base = ${folders.builds.replaceAll('%', '%%')}\n` },
  };
}
