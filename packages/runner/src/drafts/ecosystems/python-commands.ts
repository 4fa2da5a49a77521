/** Picks the environment in which a Python tool can run, by what the disk shows. */

import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { isRecord } from '@repohub/core';
import { statIfPresent } from '@repohub/core/files';
import { parse as parseToml } from 'smol-toml';
import { findOnPath } from '../../checks/programs.ts';
import type { BuildFolder } from '../build-folder.ts';
import type { Proposal } from '../ecosystem.ts';

const VENV_NAMES = ['.venv', 'venv', 'env', '.env'];
/** A project with such code works only as it was built and installed. */
const COMPILED = /\.(?:c|cc|cpp|pyx|rs)$/;

type Command = Pick<Proposal, 'command' | 'env' | 'notes' | 'generated'>;

/** `words` are the tool's name and its options. */
export function pythonCommand(folder: BuildFolder, words: string[]): Command {
  const [tool = ''] = words;
  const venvs = folder.upwards
    .flatMap((place) => VENV_NAMES.map((name) => path.join(place, name)))
    .filter((venv) => folder.has(`${venv}/pyvenv.cfg`));
  const ready = venvs.find((venv) => folder.has(`${venv}/bin/${tool}`));
  const chosen =
    underUv(folder, words, ready) ??
    underPoetry(folder, words, ready) ??
    direct(folder, words, ready, venvs[0]);

  // A `.venv` that several worktrees share would import the code of the one that installed it.
  const sources = folder.paths.filter((file) => file.startsWith('src/'));
  const isSrcLayout =
    sources.some((file) => file.endsWith('.py')) &&
    !sources.includes('src/__init__.py') &&
    !folder.paths.some((file) => COMPILED.test(file));
  const searched = [
    ...(chosen.command[0] === 'pytest' ? ['.'] : []),
    ...(isSrcLayout ? ['src'] : []),
  ];
  const testVariables = searched.length > 0 ? [`PYTHONPATH=${searched.join(':')}`] : [];
  return {
    ...chosen,
    env: tool === 'pytest' ? testVariables : ['PYTHONDONTWRITEBYTECODE=1'],
    generated: venvs,
  };
}

function underUv(
  folder: BuildFolder,
  words: string[],
  ready: string | undefined,
): Command | undefined {
  const [tool = ''] = words;
  if (!folder.findUp('uv.lock') || !folder.canRun('uv')) return undefined;
  const source = uvOptionsFor(folder, tool);
  const isInVenv = ready !== undefined && path.basename(ready) === '.venv';
  if (!source && (ready || folder.canRun(tool))) return undefined;
  // For tests, the hub itself keeps uv from making a `.venv`.
  const keepsOut = tool === 'pytest' ? [] : [isInVenv ? '--no-sync' : '--isolated'];
  const options = ['--frozen', ...keepsOut, ...(source ?? [`--with=${tool}`])];
  return { command: ['uv', 'run', ...options, 'python', '-m', ...words] };
}

/** The options that make uv install the tool. Undefined if the project does not declare it. */
function uvOptionsFor(folder: BuildFolder, tool: string): string[] | undefined {
  const fields = parseToml(folder.read('pyproject.toml') ?? '');
  const at = (...keys: string[]): unknown =>
    keys.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), fields);
  const hasTool = (list: unknown): boolean =>
    new RegExp(`"${tool}\\b`, 'i').test(JSON.stringify(list ?? []));
  const listWithTool = (lists: unknown): string | undefined => {
    const names = Object.entries(isRecord(lists) ? lists : {}).flatMap(([name, list]) =>
      hasTool(list) ? [name] : [],
    );
    return ['dev', 'test', 'tests'].find((name) => names.includes(name)) ?? names[0];
  };
  const members = at('tool', 'uv', 'workspace') ? ['--all-packages'] : [];
  const group = listWithTool(at('dependency-groups'));
  const extra = listWithTool(at('project', 'optional-dependencies'));
  if (hasTool([at('project', 'dependencies'), at('tool', 'uv', 'dev-dependencies')]))
    return members;
  if (group) return [...members, `--group=${group}`];
  if (extra) return [...members, `--extra=${extra}`];
  const lock = folder.read(folder.findUp('uv.lock') ?? '');
  // Another member of the workspace declares it.
  return lock?.includes(`\nname = "${tool}"\n`)
    ? ['--all-packages', '--all-groups', '--all-extras']
    : undefined;
}

function underPoetry(
  folder: BuildFolder,
  words: string[],
  ready: string | undefined,
): Command | undefined {
  const [tool = ''] = words;
  const text = folder.read('pyproject.toml') ?? '';
  if (!(folder.has('poetry.lock') || /^\[tool\.poetry\b/m.test(text)) || !folder.canRun('poetry'))
    return undefined;
  // Poetry knows of no other folder.
  if (ready && ready !== '.venv') return undefined;
  const isInstalled = ready !== undefined || poetryHas(text, tool);
  return {
    command: ['poetry', 'run', 'python', '-m', ...words],
    notes: isInstalled
      ? []
      : [`${tool} does not seem to be in Poetry's environment. Run poetry install.`],
  };
}

/** Poetry keeps its environments in its cache, under the project's name and a hash. */
function poetryHas(pyproject: string, tool: string): boolean {
  const name = /^name *= *["'](.+?)["']/m.exec(pyproject)?.[1] ?? 'non-package-mode';
  const start = `${name.toLowerCase().replace(/[-_.]+/g, '-')}-`;
  const cache =
    process.env.XDG_CACHE_HOME ??
    path.join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  const venvs = path.join(cache, 'pypoetry/virtualenvs');
  const names = statIfPresent(venvs)?.isDirectory() ? readdirSync(venvs) : [];
  return names.some(
    (venv) => venv.startsWith(start) && statIfPresent(`${venvs}/${venv}/bin/${tool}`),
  );
}

function direct(
  folder: BuildFolder,
  words: string[],
  ready: string | undefined,
  venv: string | undefined,
): Command {
  const [tool = '', ...options] = words;
  if (ready) return { command: [`${ready}/bin/python`, '-m', ...words] };
  // Tests need the project's own libraries, while a linter can come from anywhere.
  if (venv && (tool === 'pytest' || !folder.canRun(tool))) {
    const notes = [`${tool} is not in ${path.join(folder.path, venv)}. Install it there.`];
    return { command: [`${venv}/bin/python`, '-m', ...words], notes };
  }
  const interpreter = ['python3', 'python'].find((name) => folder.canRun(name)) ?? 'python3';
  const [own, python] = [tool, interpreter].map(folderOnPath);
  // A tool that pipx installed is no module of the interpreter.
  if (own && own !== python) return { command: [tool, ...options] };
  const manager = ['uv', 'poetry'].find((name) => folder.has(`${name}.lock`));
  const advice = manager
    ? `Install ${manager}, and draft again`
    : `Run ${interpreter} -m pip install ${tool}`;
  return {
    command: [interpreter, '-m', ...words],
    notes: own ? [] : [`${tool} does not seem to be installed. ${advice}.`],
  };
}

function folderOnPath(name: string): string | undefined {
  const program = findOnPath(name, process.env.PATH ?? '');
  return 'file' in program ? path.dirname(program.file) : undefined;
}
