/** Configures and builds a CMake project, and runs those of its tests that were asked for. */

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import escapeHtml from 'escape-html';
import { askForSources, type ListedTest, testsIn } from './ctest-sources.ts';

const TEST_LIST = 'CTestTestfile.cmake';
const NOT_OWN_TESTS = /^(?:\.cmake|CMakeFiles|_deps)$/;
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

const text = { type: 'string', default: '' } as const;
const { values, positionals: options } = parseArgs({
  options: { report: text, target: text, name: text },
  allowPositionals: true,
});
const buildAt = options.findLastIndex((word) => word.startsWith('-B'));
const build = path.resolve(options[buildAt]?.slice(2) || (options[buildAt + 1] ?? '.'));

/** Returns what it printed, which is shown only if it fails. */
function quietly(program: string, argv: string[]): string {
  const result = spawnSync(program, argv, { encoding: 'utf8', maxBuffer: MAX_OUTPUT_BYTES });
  if (result.status === 0) return result.stdout;
  throw new Error(result.error?.message ?? result.stdout + result.stderr);
}

/** Returns the configuration that was built, where the generator has several. */
function configureAndBuild(): string | undefined {
  askForSources(build);
  quietly('cmake', options);
  const cache = readFileSync(path.join(build, 'CMakeCache.txt'), 'utf8');
  const configuration = /^CMAKE_CONFIGURATION_TYPES:\w+=([^;\n]+)/m.exec(cache)?.[1];
  quietly('cmake', [
    ...['--build', build, '--parallel', String(availableParallelism())],
    ...(configuration ? ['--config', configuration] : []),
  ]);
  return configuration;
}

/** Where only subfolders enable testing, CTest finds nothing at the top, so it gets a list of those. */
function testFolder(): string {
  const withTests = (folder: string): string[] => {
    if (existsSync(path.join(folder, TEST_LIST))) return [folder];
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !NOT_OWN_TESTS.test(entry.name))
      .flatMap(({ name }) => withTests(path.join(folder, name)));
  };
  const folders = withTests(build);
  if (folders.length <= 1) return folders[0] ?? build;
  const list = path.join(build, '.cmake/all-tests');
  mkdirSync(list, { recursive: true });
  writeFileSync(
    path.join(list, TEST_LIST),
    folders.map((one) => `subdirs([=[${one}]=])\n`).join(''),
  );
  return list;
}

function addFilesToReport(tests: ListedTest[]): void {
  if (!existsSync(values.report)) return;
  // CTest leaves an apostrophe as it is.
  const files = new Map(
    tests.map(({ name, file }) => [escapeHtml(name).replaceAll('&#39;', "'"), file]),
  );
  const report = readFileSync(values.report, 'utf8').replace(
    /<testcase name="([^"]*)"/g,
    (tag, name) => (files.get(name) ? `${tag} file="${escapeHtml(files.get(name))}"` : tag),
  );
  writeFileSync(values.report, report);
}

function runTests(configuration: string | undefined): number {
  // CTest numbers only the tests that match the name, so both of its runs are given that.
  const selection = [
    ...['--test-dir', testFolder()],
    ...(configuration ? ['--build-config', configuration] : []),
    ...(values.name ? ['--tests-regex', values.name] : []),
  ];
  const tests = testsIn(quietly('ctest', [...selection, '--show-only=json-v1']), build);
  const isAtTarget = (file: string): boolean =>
    `${file}/`.startsWith(`${path.resolve(values.target)}/`);
  const numbers = tests.flatMap(({ origins }, at) => (origins.some(isAtTarget) ? [at + 1] : []));
  if (values.target && numbers.length === 0) {
    console.log(`No test of CTest comes from ${values.target}.`);
    return 0;
  }
  const argv = [
    ...selection,
    ...['--output-on-failure', '--output-junit', values.report],
    ...(values.target ? ['--tests-information', `0,0,0,${numbers}`] : []),
  ];
  const { status } = spawnSync('ctest', argv, { stdio: 'inherit' });
  addFilesToReport(tests);
  return status ?? 1;
}

try {
  process.exitCode = runTests(configureAndBuild());
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
