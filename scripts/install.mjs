// Installs the workspace with the pinned pnpm, unless that has been done for this lockfile and Node.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const modules = path.join(root, 'node_modules');
const stampFile = path.join(modules, '.repohub-install');

const { packageManager } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
const lockfile = readFileSync(path.join(root, 'pnpm-lock.yaml'));
const nodeAbi = `${process.platform}-${process.arch}-${process.versions.modules}`;
const stamp = `${nodeAbi} ${createHash('sha256').update(lockfile).digest('hex')}`;
const previous = existsSync(stampFile) ? readFileSync(stampFile, 'utf8') : undefined;

/** @param {string[]} words */
function pnpm(...words) {
  // An npm that is installing this package passes down settings that are not meant for these.
  const env = {
    ...process.env,
    CI: 'true',
    npm_config_global: 'false',
    npm_config_dry_run: 'false',
  };
  // Standard output stays free for the command that asked for the install.
  execFileSync('npx', ['--yes', packageManager, ...words], {
    cwd: root,
    env,
    stdio: ['ignore', 2, 2],
  });
}

if (previous !== stamp) {
  rmSync(stampFile, { force: true });
  const compilesSqlite = process.versions.node.startsWith('20.');
  pnpm('install', '--frozen-lockfile', ...(compilesSqlite ? [] : ['--ignore-scripts']));
  // The earlier install may have been by a later Node, which compiled nothing.
  if (compilesSqlite && previous && !previous.startsWith(`${nodeAbi} `))
    pnpm('rebuild', 'better-sqlite3');
  writeFileSync(stampFile, stamp);
}
