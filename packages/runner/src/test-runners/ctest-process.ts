/** Configures and builds a CMake project, and runs those of its tests that were asked for. */

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

const GOOGLE_TEST = /^\s*(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+)\s*,\s*(\w+)/gm;
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** These are what CMake's file API and `ctest --show-only` say, as far as it is used here. */
interface CodeModel {
  paths: { source: string; build: string };
  configurations: { targets: { jsonFile: string }[] }[];
}
type BuildTarget = Partial<Record<'artifacts' | 'sources', { path: string }[]>>;
interface TestList {
  tests: { command?: string[]; backtrace?: number }[];
  backtraceGraph: { files: string[]; nodes: { file: number }[] };
}

const text = { type: 'string', default: '' } as const;
const { values, positionals: options } = parseArgs({
  options: { report: text, target: text, name: text },
  allowPositionals: true,
});
const buildAt = options.findLastIndex((word) => word.startsWith('-B'));
const build = path.resolve(options[buildAt]?.slice(2) || (options[buildAt + 1] ?? '.'));
const fileApi = path.join(build, '.cmake/api/v1');

/** Returns what it printed, which is shown only if it fails. */
function quietly(program: string, ...argv: string[]): string {
  const result = spawnSync(program, argv, { encoding: 'utf8', maxBuffer: MAX_OUTPUT_BYTES });
  if (result.status === 0) return result.stdout;
  throw new Error(result.error?.message ?? result.stdout + result.stderr);
}

function readReply<Reply>(file: string): Reply {
  return JSON.parse(readFileSync(path.join(fileApi, 'reply', file), 'utf8'));
}

/** Each program of the build, with the sources that it is made from. */
function sourcesByProgram(): Map<string, string[]> {
  const model = readdirSync(path.join(fileApi, 'reply')).find((file) =>
    file.startsWith('codemodel-v2'),
  );
  const { paths, configurations } = readReply<CodeModel>(model ?? '');
  const targets = configurations.flatMap((configuration) => configuration.targets);
  return new Map(
    targets.flatMap(({ jsonFile }) => {
      const { artifacts = [], sources = [] } = readReply<BuildTarget>(jsonFile);
      const files = sources.map((source) => path.resolve(paths.source, source.path));
      return artifacts.map(
        (artifact) => [path.resolve(paths.build, artifact.path), files] as const,
      );
    }),
  );
}

/** One program of GoogleTest has the tests of many files. */
function declares(file: string, command: string[]): boolean {
  const chosen = command.find((word) => word.startsWith('--gtest_filter='));
  if (!chosen || !existsSync(file)) return true;
  const names = chosen.split(/[=./]/);
  const declared = [...readFileSync(file, 'utf8').matchAll(GOOGLE_TEST)];
  return declared.some(
    ([, suite = '', test = '']) => names.includes(suite) && names.includes(test),
  );
}

/** CTest's numbers for the tests that the target declares, is compiled into, or is an argument of. */
function numbersAt(target: string, selection: string[]): number[] {
  const isAtTarget = (file: string): boolean =>
    `${file}/`.startsWith(`${target}/`) && !file.startsWith(`${build}/`);
  const sources = sourcesByProgram();
  const list: TestList = JSON.parse(quietly('ctest', ...selection, '--show-only=json-v1'));
  const { files, nodes } = list.backtraceGraph;
  return list.tests.flatMap(({ command = [], backtrace = -1 }, at) => {
    const declaredIn = files[nodes[backtrace]?.file ?? -1] ?? '';
    const compiled = command.flatMap((word) => sources.get(word) ?? []).filter(isAtTarget);
    const isChosen =
      [declaredIn, ...command].some(isAtTarget) || compiled.some((file) => declares(file, command));
    return isChosen ? [at + 1] : [];
  });
}

function buildAndTest(): number {
  mkdirSync(path.join(fileApi, 'query'), { recursive: true });
  writeFileSync(path.join(fileApi, 'query/codemodel-v2'), '');
  quietly('cmake', ...options);
  // Only a generator with several configurations needs one named.
  const cache = readFileSync(path.join(build, 'CMakeCache.txt'), 'utf8');
  const configuration = /^CMAKE_CONFIGURATION_TYPES:\w+=([^;\n]+)/m.exec(cache)?.[1];
  const jobs = ['--parallel', String(availableParallelism())];
  quietly(
    'cmake',
    '--build',
    build,
    ...jobs,
    ...(configuration ? ['--config', configuration] : []),
  );

  // CTest numbers only the tests that match the name, so both of its runs are given that.
  const selection = [
    ...['--test-dir', build],
    ...(configuration ? ['--build-config', configuration] : []),
    ...(values.name ? ['--tests-regex', values.name] : []),
  ];
  const numbers = values.target ? numbersAt(path.resolve(values.target), selection) : undefined;
  if (numbers?.length === 0) {
    console.log(`No test of CTest comes from ${values.target}.`);
    return 0;
  }
  const argv = [
    ...selection,
    ...['--output-on-failure', '--output-junit', values.report],
    ...(numbers ? ['--tests-information', `0,0,0,${numbers}`] : []),
  ];
  return spawnSync('ctest', argv, { stdio: 'inherit' }).status ?? 1;
}

try {
  process.exitCode = buildAndTest();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
