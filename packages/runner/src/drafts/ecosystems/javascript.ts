import { preview } from '@repohub/core';
import type { TestRunnerName } from '../../test-runners/test-runners.ts';
import type { BuildFolder } from '../build-folder.ts';
import { type Ecosystem, type Proposal, proposal } from '../ecosystem.ts';
import { isNamedLikeCheck, mainNamesOf } from '../task-names.ts';
import { NodePackage } from './node-package.ts';
import { commandsBehind, onlyChecks, runnerIn } from './package-scripts.ts';

const LIFECYCLE_SCRIPT = /^(?:pre|post)?(?:install|pack|publish(?:Only)?|version|prepare)$/;
/** What `npm init` writes, and its like. */
const PLACEHOLDER = /^\s*(?:echo\b[^&;|]*(?:(?:&&|;)\s*exit \d)?|exit \d)?\s*$/;
const INSTALLED_RUNNERS: TestRunnerName[] = ['vitest', 'jest', 'mocha'];
const TEST_FILE = /(?:[._-](?:test|spec)|(?:^|\/)test\/[^/]+)\.[cm]?[jt]sx?$/;
const MAX_TEST_FILES_READ = 20;

/** What a tool writes, by a sign of it in a script. A folder such as `build` may else be source. */
const WRITTEN: [RegExp, string[]][] = [
  [/\bnext build\b/, ['.next']],
  [/\bnux[ti] (?:build|generate|prepare)\b/, ['.nuxt', '.output']],
  [/\bsvelte-kit\b/, ['.svelte-kit']],
  [/\breact-scripts build\b/, ['build']],
  [/\bturbo\b/, ['**/.turbo']],
  [/\b(?:tsc|vue-tsc|next)\b/, ['**/*.tsbuildinfo']],
  [/\beslint .*--cache\b/, ['.eslintcache']],
  [/\bnyc\b/, ['.nyc_output']],
];

export const javascript: Ecosystem = {
  name: 'npm',
  buildFiles: ['package.json'],
  sources: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  generated: ['node_modules', 'dist', 'coverage'],
  propose(folder) {
    // A member that cannot be read is passed over, but this file's own fault is told.
    JSON.parse(folder.text);
    const own = new NodePackage(folder);
    const { manager, notes } = managerFor(own);
    const scripts = fromScripts(own, manager);
    const hasTest = scripts.some(({ name }) => name === 'test');
    const test = hasTest ? undefined : (membersTest(own, manager) ?? directTest(own, manager));
    return [...(test ? [test] : []), ...scripts].map((found) => ({
      ...found,
      notes: [...notes, ...whatToInstall(own, manager, found.testRunner)],
    }));
  },
  covers: (outer, inner) =>
    new NodePackage(outer).memberGlobs.covers(`${outer.pathTo(inner)}/package.json`),
};

/** npm runs the same scripts, unless they call the other by name, or need Yarn's Plug'n'Play. */
function managerFor(own: NodePackage): { manager: string; notes: string[] } {
  const { folder } = own;
  const manager = folder.upwards.map((place) => own.at(place).manager).find(Boolean) ?? 'npm';
  const isNeeded =
    folder.findUp('.pnp.cjs') ||
    commandsBehind(own, 'test').some((command) => command.includes(`${manager} `));
  if (folder.canRun(manager) || isNeeded || !folder.canRun('npm')) return { manager, notes: [] };
  return { manager: 'npm', notes: [`${manager} is not on your PATH, so the drafts use npm.`] };
}

function fromScripts(own: NodePackage, manager: string): Proposal[] {
  const isHook = (name: string): boolean =>
    LIFECYCLE_SCRIPT.test(name) ||
    (/^(?:pre|post)/.test(name) && own.scripts.has(name.replace(/^pre|^post/, '')));
  const checks = [...own.scripts]
    .filter(([name, line]) => /^\w[^{}]*$/.test(name) && !PLACEHOLDER.test(line))
    .filter(([name]) => isNamedLikeCheck(name) && !isHook(name))
    .map(([name, line]) => ({ name, line, commands: commandsBehind(own, name) }))
    // The hub takes a known runner out of watch mode.
    .filter(
      ({ name, commands }) => onlyChecks(commands) || (name === 'test' && runnerIn(commands)),
    );
  const mainNames = mainNamesOf(
    checks.map(({ name }) => name),
    {
      'format.check': ['format', 'prettier'].filter((name) =>
        / --check\b/.test(own.scripts.get(name) ?? ''),
      ),
    },
  );
  return checks.map(({ name, line, commands }) => {
    const mainName = mainNames.get(name);
    return {
      name: mainName ?? name,
      summary: `The ${preview(name, 60)} script: ${preview(line, 120)}`,
      command: [manager, 'run', name],
      testRunner: mainName && mainName !== 'test' ? undefined : runnerIn(commands),
      generated: WRITTEN.flatMap(([sign, globs]) => (sign.test(commands.join('\n')) ? globs : [])),
    };
  });
}

function membersTest(own: NodePackage, manager: string): Proposal | undefined {
  const testRunner = runnerIn(own.members.flatMap((member) => commandsBehind(member, 'test')));
  if (!testRunner) return undefined;
  const lines: Record<string, string | false> = {
    pnpm: 'pnpm --recursive --no-bail run test',
    bun: 'bun run --filter=* test',
    // Yarn 1 stops at a member that has no such script.
    yarn: own.folder.has('.yarnrc.yml') && 'yarn workspaces foreach --all run test',
  };
  const line = lines[manager] || 'npm run test --workspaces --if-present';
  return proposal('test', 'The test script of each package in the workspace', line, { testRunner });
}

/** For a package that has tests, and no script for them. */
function directTest(own: NodePackage, manager: string): Proposal | undefined {
  const { folder } = own;
  const inner = folder.paths
    .filter((file) => file.endsWith('/package.json'))
    .map((file) => file.slice(0, -'package.json'.length));
  const files = folder.paths.filter(
    (file) => TEST_FILE.test(file) && !inner.some((place) => file.startsWith(place)),
  );
  if (files.length === 0) return undefined;
  const imports = (name: string): boolean =>
    files.slice(0, MAX_TEST_FILES_READ).some((file) => folder.read(file)?.includes(name));
  const direct = (testRunner: TestRunnerName, line: string): Proposal =>
    proposal('test', `Run the tests with ${testRunner}`, line, { testRunner });

  const installed = INSTALLED_RUNNERS.find((runner) => own.dependsOn(runner));
  const executes: Record<string, string> = { npm: 'npm exec --no --', pnpm: 'pnpm exec' };
  if (installed) return direct(installed, `${executes[manager] ?? `${manager} run`} ${installed}`);
  if (manager === 'bun' || imports('bun:test')) return direct('bun', 'bun test');
  return imports('node:test') ? direct('node', 'node --test') : undefined;
}

function whatToInstall(
  own: NodePackage,
  manager: string,
  runner: TestRunnerName | undefined,
): string[] {
  const { folder } = own;
  if (runner === 'bun' && manager !== 'bun' && !folder.canRun('bun'))
    return ['bun is not on your PATH. Install it.'];
  if (!runner || !INSTALLED_RUNNERS.includes(runner) || isInstalled(folder, runner)) return [];
  if (own.members.some(({ place }) => folder.has(`${place}/node_modules/.bin/${runner}`)))
    return [];
  const place = folder.path === '.' ? '' : ` in ${folder.path}`;
  return [`${runner} is not installed yet. Run ${manager} install${place}.`];
}

function isInstalled(folder: BuildFolder, runner: string): boolean {
  const signs = [`node_modules/.bin/${runner}`, '.pnp.cjs'];
  return signs.some((sign) => folder.findUp(sign)) || folder.canRun(runner);
}
