/** The JavaScript and Python runners, installed once from the machine's usual registries. */

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const CACHE = fileURLToPath(new URL('../../../node_modules/.cache', import.meta.url));

const NODE_PACKAGES = {
  bun: '1.5.0',
  c8: '12.0.0',
  'cross-env': '10.1.0',
  jest: '30.5.2',
  mocha: '12.0.3',
  pnpm: '12.31.0',
  vitest: '4.1.12',
  yarn: '1.22.22',
};
const PYTHON_PROGRAMS = ['poetry==2.5.1', 'uv==0.12.21'];
const PYTHON_LIBRARIES = ['pytest==9.2.0', 'pytest-cov==7.0.0', 'setuptools==80.9.0'];

/** Gives their `node_modules`. Other versions need a `name` of their own. */
export function installNodeTools(
  name = 'node-runners',
  dependencies: Record<string, string> = NODE_PACKAGES,
): string {
  const folder = installOnce(name, dependencies, (run, place) => {
    // These two put their program in place with a script.
    const allowScripts = { bun: true, pnpm: true };
    writeFileSync(`${place}/package.json`, JSON.stringify({ dependencies, allowScripts }));
    run('npm', 'install', '--prefix', place, '--no-audit', '--no-fund');
  });
  return `${folder}/node_modules`;
}

/** `programs` is a folder for PATH. The projects install from `wheels`, and so stay off the network. */
export function installPythonTools(): { programs: string; wheels: string } {
  const folder = installOnce('python-runners', [PYTHON_PROGRAMS, PYTHON_LIBRARIES], (run) => {
    run('python3', '-m', 'venv', 'tools');
    run('tools/bin/pip', 'install', '--no-compile', ...PYTHON_PROGRAMS);
    run('tools/bin/pip', 'download', '--dest=wheels', ...PYTHON_LIBRARIES);
  });
  return { programs: `${folder}/tools/bin`, wheels: `${folder}/wheels` };
}

function installOnce(
  name: string,
  versions: unknown,
  install: (run: (program: string, ...words: string[]) => void, folder: string) => void,
): string {
  const folder = `${CACHE}/${name}`;
  const mark = `${folder}/${createHash('sha256').update(JSON.stringify(versions)).digest('hex')}`;
  if (existsSync(mark)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  install(
    (program, ...words) => execFileSync(program, words, { cwd: folder, stdio: 'pipe' }),
    folder,
  );
  writeFileSync(mark, '');
  return folder;
}
