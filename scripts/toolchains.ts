/** Fetches other versions of Node and npm, and programs of conda-forge, once. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const TOOLS = fileURLToPath(new URL('../node_modules/.cache/toolchains', import.meta.url));

/** The folder of that Node's program. Undefined if it is another than this one, and cannot be fetched. */
export function nodeFolder(major: string): string | undefined {
  if (process.versions.node.startsWith(`${major}.`)) return path.dirname(process.execPath);
  const prefix = condaPrefix(`node-${major}`, [`nodejs=${major}`], 'bin/node');
  return prefix && path.join(prefix, 'bin');
}

/** The folder that has these packages of conda-forge, and `file` among them. Undefined if they cannot be fetched. */
export function condaPrefix(name: string, packages: string[], file: string): string | undefined {
  const prefix = path.join(TOOLS, name);
  if (existsSync(path.join(prefix, file))) return prefix;
  const create = ['create', '--quiet', '--yes', '--prefix', prefix, '--channel', 'conda-forge'];
  const { status } = spawnSync('micromamba', [...create, ...packages], { stdio: 'inherit' });
  return status === 0 ? prefix : undefined;
}

export function npmFolder(major: string): string {
  return npmPrograms(`npm-${major}`, [`npm@${major}`]);
}

/** The folder that has the programs of these packages. */
export function npmPrograms(name: string, packages: string[]): string {
  const prefix = path.join(TOOLS, name);
  const folder = path.join(prefix, 'node_modules/.bin');
  if (!existsSync(folder))
    execFileSync('npm', ['install', '--silent', '--prefix', prefix, ...packages]);
  return folder;
}
