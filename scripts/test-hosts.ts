/**
 * Installs the real Claude Code, Codex and OpenCode, and the packed package, then runs `test/hosts` against them
 * with an empty environment and only a loopback network. Arguments go to Vitest.
 * With `--install` it only installs the hosts, and needs none of the workspace's packages.
 */

import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { HOST_PACKAGES } from '../test/hosts/support/host-packages.ts';
import { reportNotRun } from './not-run.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const hostsFolder = path.join(root, 'node_modules/.cache/hosts');
const ISOLATE = [
  ...(process.getuid?.() === 0 ? [] : ['--map-root-user']),
  '--net',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];
const SYSTEM_PATH = `${path.dirname(process.execPath)}:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`;

function npm(cwd: string, ...args: string[]): void {
  execFileSync('npm', [...args, '--silent'], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
}

function installInto(folder: string, ...args: string[]): void {
  mkdirSync(folder, { recursive: true });
  // Some hosts put their program in place with a script, which npm 12 runs only if it is named here.
  const names = Object.values(HOST_PACKAGES).map((spec) => spec.replace(/@[^@]+$/, ''));
  const allowScripts = Object.fromEntries(names.map((name) => [name, true]));
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ private: true, allowScripts }));
  npm(folder, 'install', '--no-audit', ...args);
}

/** Each has a folder of its own, since every OpenCode names its program `opencode`. */
function installHosts(): void {
  for (const spec of Object.values(HOST_PACKAGES)) {
    const folder = path.join(hostsFolder, spec);
    if (existsSync(path.join(folder, 'package-lock.json'))) continue;
    console.log(`Installing ${spec}`);
    installInto(folder, spec);
  }
}

function installPackage(scratch: string): string {
  npm(root, 'pack', '--ignore-scripts', '--pack-destination', scratch);
  // A space shows where a path is not quoted.
  const folder = path.join(scratch, 'installed here');
  installInto(folder, '--ignore-scripts', path.join(scratch, readdirSync(scratch)[0] as string));
  // On Node 20, compiling SQLite again would take minutes, and `test:package` proves that step.
  const addon = 'node_modules/better-sqlite3-node20/build/Release/better_sqlite3.node';
  if (existsSync(path.join(root, addon))) cpSync(path.join(root, addon), path.join(folder, addon));
  return path.join(folder, 'node_modules/.bin/repohub');
}

if (spawnSync('unshare', [...ISOLATE, 'tmux', '-V'], { env: { PATH: SYSTEM_PATH } }).status !== 0) {
  reportNotRun('The hosts', 'Linux network namespaces, iproute2 and tmux');
  process.exit();
}

installHosts();
if (process.argv.includes('--install')) process.exit();

const { rgPath } = await import('@vscode/ripgrep');
const scratch = mkdtempSync(path.join(tmpdir(), 'repohub-hosts-'));
try {
  const env = {
    // OpenCode would download a ripgrep for its own grep, if it found none.
    PATH: `${SYSTEM_PATH}:${path.dirname(rgPath)}`,
    HOME: scratch,
    NO_COLOR: '1',
    HOSTS_FOLDER: hostsFolder,
    INSTALLED_PROGRAM: installPackage(scratch),
  };
  const vitest = [
    'node_modules/.bin/vitest',
    'run',
    '--config',
    'test/hosts/vitest.config.ts',
    ...process.argv.slice(2),
  ];
  process.exitCode =
    spawnSync('unshare', [...ISOLATE, ...vitest], { cwd: root, env, stdio: 'inherit' }).status ?? 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
