/** Fetches other versions of Node and npm, once. */
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const TOOLS = fileURLToPath(new URL('../node_modules/.cache/toolchains', import.meta.url));

/** The folder of that Node's program. Undefined if it is another than this one, and cannot be fetched. */
export function nodeFolder(major: string): string | undefined {
  if (process.versions.node.startsWith(`${major}.`)) return path.dirname(process.execPath);
  const prefix = path.join(TOOLS, `node-${major}`);
  if (!existsSync(path.join(prefix, 'bin/node'))) {
    const create = ['create', '--quiet', '--yes', '--prefix', prefix, '--channel', 'conda-forge'];
    if (spawnSync('micromamba', [...create, `nodejs=${major}`], { stdio: 'inherit' }).status !== 0)
      return undefined;
  }
  return path.join(prefix, 'bin');
}

export function npmFolder(major: string): string {
  const prefix = path.join(TOOLS, `npm-${major}`);
  const folder = path.join(prefix, 'node_modules/.bin');
  if (!existsSync(folder))
    execFileSync('npm', ['install', '--silent', '--prefix', prefix, `npm@${major}`]);
  return folder;
}
