/**
 * Installs the test runners, language servers and Zoekt, if this machine lacks them, and tries the hub with them.
 * With `--install` it only installs, and needs none of the workspace's packages.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { installNodeTools, installPythonTools } from '../test/runners/support/script-tools.ts';
import { reportNotRun } from './not-run.ts';
import { condaPrefix, npmPrograms } from './toolchains.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const links = path.join(root, 'node_modules/.cache/toolchains/runners');
const servers = npmPrograms('language-servers', [
  'pyright@1',
  'typescript-language-server@6',
  'typescript@6',
]);
const env = { ...process.env, PATH: `${process.env.PATH}:${links}:${servers}` };

const ZOEKT = 'github.com/sourcegraph/zoekt/cmd/NAME@v0.0.0-20260114143800-c747a3bccc2a';
const ZOEKT_PROGRAMS = ['zoekt-git-index', 'zoekt-webserver'];

/** For each program, the Debian packages that bring it and what its tests load. */
const FROM_DEBIAN: Record<string, string[]> = {
  go: ['golang-go'],
  cargo: ['cargo'],
  javac: ['default-jdk-headless'],
  mvn: ['maven'],
  cc: ['gcc', 'libc6-dev'],
  make: ['make'],
  cmake: ['cmake'],
  rake: ['rake', 'ruby-minitest', 'ruby-test-unit'],
  bundle: ['ruby-bundler'],
  rspec: ['ruby-rspec'],
  phpunit: ['phpunit'],
  clangd: ['clangd'],
  'rust-analyzer': ['rust-web-analyzer'],
};

/** For each program, what to ask conda-forge for, and where the program then lies. */
const FROM_CONDA: Record<string, { packages: string[]; file: string }> = {
  // It runs on the machine's own Java.
  gradle: { packages: ['gradle=9', '--no-deps'], file: 'bin/gradle' },
  gopls: { packages: ['gopls', '--no-deps'], file: 'bin/gopls' },
  dotnet: { packages: ['dotnet-sdk=10'], file: 'lib/dotnet/dotnet' },
};

function isMissing(program: string): boolean {
  const files = env.PATH.split(':')
    .map((folder) => path.join(folder, program))
    .filter(existsSync);
  // rustup puts this name on PATH, whether or not it has the program.
  if (program === 'rust-analyzer')
    return files.every((file) => spawnSync(file, ['--version']).status !== 0);
  return files.length === 0;
}

/** Only root can, without a password. */
function installFromDebian(): void {
  const packages = Object.entries(FROM_DEBIAN).flatMap(([program, names]) =>
    isMissing(program) ? names : [],
  );
  if (packages.length === 0 || process.getuid?.() !== 0) return;
  for (const argv of [['update'], ['install', '--yes', '--no-install-recommends', ...packages]])
    spawnSync('apt-get', argv, { stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Only the program is put on the PATH, since its folder has others that would hide the machine's. */
function installFromConda(): void {
  mkdirSync(links, { recursive: true });
  for (const [program, { packages, file }] of Object.entries(FROM_CONDA)) {
    const prefix = isMissing(program) && condaPrefix(program, packages, file);
    if (!prefix) continue;
    rmSync(path.join(links, program), { force: true });
    symlinkSync(path.join(prefix, file), path.join(links, program));
  }
}

/** It needs Go 1.23. The tests need no optimised build. */
function installZoekt(): void {
  const packages = ZOEKT_PROGRAMS.filter(isMissing).map((name) => ZOEKT.replace('NAME', name));
  if (packages.length === 0) return;
  const options = { env: { ...env, GOBIN: links, CGO_ENABLED: '0' }, stdio: 'inherit' } as const;
  spawnSync(
    'go',
    ['install', '-gcflags=all=-N -l -dwarf=false', '-ldflags=-s -w', ...packages],
    options,
  );
}

installFromDebian();
installFromConda();
installZoekt();
// Two test files share each of these, and would otherwise install it over each other.
installNodeTools();
installPythonTools();
if (process.argv.includes('--install')) process.exit();

const vitest = ['run', '--config', 'test/runners/vitest.config.ts', ...process.argv.slice(2)];
const options = { cwd: root, env, stdio: 'inherit' } as const;
const { status } = spawnSync('node_modules/.bin/vitest', vitest, options);

const missing = [...Object.keys({ ...FROM_DEBIAN, ...FROM_CONDA }), ...ZOEKT_PROGRAMS].filter(
  isMissing,
);
if (missing.length > 0) reportNotRun('The tests of some runners', missing.join(', '));
if (status !== 0) process.exitCode = 1;
