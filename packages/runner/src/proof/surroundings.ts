/**
 * What a run uses beyond its declared inputs, as far as that is cheap to notice: installed packages,
 * the interpreters behind scripts, and test files that the inputs miss.
 */

import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { digestOf, foldersUpFrom, isInside, resolveLinks } from '@repohub/core';
import { readIfPresent, StampCache, statIfPresent } from '@repohub/core/files';
import type { Tools } from '../checks/basis.ts';
import { findOnPath, scriptsOf } from '../checks/programs.ts';
import type { Resolved } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';

const TEST_FILE = 'test file ';
const MAX_TEST_FILES = 500;
const MAX_WRAPPER_BYTES = 32 * 1024;
const MAX_INTERPRETERS = 8;

const INTERPRETER = /^(?:node|bun|deno|python[\d.]*|ruby|php|perl|java|go|cargo|dotnet)$/;
/** What a version manager's shim reads in order to choose one. */
const VERSION_FILES = [
  '.pyenv/version',
  '.rbenv/version',
  '.tool-versions',
  '.rustup/settings.toml',
];
/** Each package manager's own list of what it installed. */
const NODE_LISTS = ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml'];

const packageNames = new StampCache<string>(1000);

/** `testFiles` start at the project's top. */
export async function surroundingsOf(
  view: WorktreeView,
  resolved: Resolved,
  testFiles: string[],
): Promise<Tools> {
  const { root } = view.project;
  const found: Tools = interpretersOf(resolved);
  for (const folder of foldersUpFrom(resolved.folder).filter((each) => isInside(root, each))) {
    for (const [name, state] of await installedIn(view, folder)) {
      found[`what is installed in ${path.relative(root, path.join(folder, name))}`] = state;
    }
  }
  for (const file of testFiles.slice(0, MAX_TEST_FILES)) {
    found[TEST_FILE + file] = (await view.contentHashOf(path.join(root, file))) ?? 'none';
  }
  return found;
}

/** The names of those that are no longer as a run found them. */
export async function changedSurroundings(
  view: WorktreeView,
  resolved: Resolved,
  then: Tools,
): Promise<string[]> {
  const names = Object.keys(then);
  const testFiles = names
    .filter((name) => name.startsWith(TEST_FILE))
    .map((name) => name.slice(TEST_FILE.length));
  const now = await surroundingsOf(view, resolved, testFiles);
  return names.filter((name) => now[name] !== then[name]);
}

async function installedIn(view: WorktreeView, folder: string): Promise<[string, string][]> {
  const hashOf = (file: string): Promise<string | undefined> =>
    view.contentHashOf(path.join(folder, file));
  const installed: [string, string | undefined][] = [
    ['vendor', await hashOf('vendor/composer/installed.json')],
  ];
  // Names with a dot are caches, which a run itself writes.
  const modules = namesIn(`${folder}/node_modules`, /^[^.]/);
  if (modules) {
    const lists = await Promise.all(NODE_LISTS.map((list) => hashOf(`node_modules/${list}`)));
    installed.push(['node_modules', digestOf(modules, lists)]);
  }
  for (const venv of ['.venv', 'venv']) {
    const version = /^version(?:_info)? *= *(\d+\.\d+)/m.exec(
      readIfPresent(`${folder}/${venv}/pyvenv.cfg`) ?? '',
    )?.[1];
    const packages = `${folder}/${venv}/lib/python${version}/site-packages`;
    installed.push([venv, version && namesIn(packages, /\.(?:dist-info|egg-link|pth)$/)]);
  }
  return installed.filter((entry): entry is [string, string] => entry[1] !== undefined);
}

/** A hash of the matching names in a folder. Undefined if it has none. */
function namesIn(folder: string, pattern: RegExp): string | undefined {
  const now = Date.now();
  const stats = statIfPresent(folder);
  if (!stats?.isDirectory()) return undefined;
  let digest = packageNames.get(folder, stats);
  if (digest === undefined) {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    digest = names.length > 0 ? digestOf(names.sort()) : '';
    packageNames.set(folder, stats, now, digest);
  }
  return digest || undefined;
}

/** A program's own file is in the basis. If that is a script, what it hands over to is not. */
function interpretersOf({ project, entry, program, env }: Resolved): Tools {
  const { execution } = entry.manifest;
  const scripts = scriptsOf(project.root, execution).map((script) =>
    path.join(project.root, script),
  );
  const own = 'file' in program ? [program.file] : [];
  const words = [...execution.argv_template, ...[...own, ...scripts].map(wrapperText)]
    .flatMap((text) => text.split(/[\s"'!;=()]+/))
    .filter((word) => INTERPRETER.test(path.basename(word)) || word.startsWith('/'));

  const found: [string, string][] = [];
  for (const word of new Set(words)) {
    const onPath = word.includes('/')
      ? { file: path.resolve(project.root, word) }
      : findOnPath(word, env.PATH);
    const stats = 'file' in onPath ? statIfPresent(onPath.file) : undefined;
    if (!('file' in onPath) || !stats?.isFile() || (stats.mode & 0o111) === 0) continue;
    found.push([
      `interpreter ${word}`,
      digestOf(resolveLinks(onPath.file), stats.size, stats.mtimeMs),
    ]);
  }
  if (own.some((file) => /\/(?:shims|\.cargo\/bin)\/[^/]+$/.test(file))) {
    const chosen = VERSION_FILES.map((file) => readIfPresent(path.join(homedir(), file)));
    found.unshift(['the version that its version manager chooses', digestOf(chosen)]);
  }
  return Object.fromEntries(found.slice(0, MAX_INTERPRETERS));
}

/** All of a shell script but its comments, and the first line of any other. */
function wrapperText(file: string): string {
  const text =
    (statIfPresent(file)?.size ?? 0) <= MAX_WRAPPER_BYTES ? (readIfPresent(file) ?? '') : '';
  const shebang = /^#!.*/.exec(text)?.[0] ?? '';
  const isShell = /sh\b/.test(shebang) || file.endsWith('.sh');
  return isShell ? text.replace(/^\s*#(?!!).*/gm, '') : shebang;
}
