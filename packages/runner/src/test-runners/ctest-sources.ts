/** CTest knows a test only by its name and command. This finds the project's files behind each. */

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const FILE_API = '.cmake/api/v1';
const GOOGLE_TEST = /^\s*(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+)\s*,\s*(\w+)/gm;
const SOURCE = /\.(?:c|cc|cpp|cxx|cu|m|mm|f90)$/i;

/** These are what CMake's file API and `ctest --show-only` say, as far as it is used here. */
interface CodeModel {
  paths: { source: string; build: string };
  configurations: { targets: { jsonFile: string }[] }[];
}
type BuildTarget = Partial<Record<'artifacts' | 'sources', { path: string }[]>>;
interface TestList {
  tests: { name: string; command?: string[]; backtrace?: number }[];
  backtraceGraph: { files: string[]; nodes: { file: number }[] };
}

export interface ListedTest {
  name: string;
  /** The sources that it is compiled from, the words of its command, and the file that adds it. */
  origins: string[];
  /** The one source that holds it, where that can be told. */
  file: string | undefined;
}

/** Call it before CMake configures the build. */
export function askForSources(build: string): void {
  mkdirSync(path.join(build, FILE_API, 'query'), { recursive: true });
  writeFileSync(path.join(build, FILE_API, 'query/codemodel-v2'), '');
}

/** `listing` is what `ctest --show-only=json-v1` printed. */
export function testsIn(listing: string, build: string): ListedTest[] {
  const { tests, backtraceGraph }: TestList = JSON.parse(listing);
  const isOwn = (file: string): boolean => !file.startsWith(`${build}/`);
  const sources = sourcesByProgram(build);
  const declared = new Map<string, string[][]>();
  const declares = (file: string, names: string[]): boolean => {
    if (!declared.has(file)) declared.set(file, googleTestsIn(file));
    return declared.get(file)?.some((pair) => pair.every((name) => names.includes(name))) ?? false;
  };

  return tests.map(({ name, command = [], backtrace = -1 }) => {
    const all = command.flatMap((word) => sources.get(word) ?? []).filter(isOwn);
    // One program of GoogleTest has the tests of many files.
    const names = command.find((word) => word.startsWith('--gtest_filter='))?.split(/[=./]/);
    const own = names ? all.filter((file) => declares(file, names)) : [];
    const compiled = own.length > 0 ? own : all;
    const addedIn = backtraceGraph.files[backtraceGraph.nodes[backtrace]?.file ?? -1] ?? '';
    const origins = [...compiled, ...command, addedIn].filter(isOwn);
    return { name, origins, file: testFileAmong(compiled) };
  });
}

function testFileAmong(files: string[]): string | undefined {
  const sources = files.filter((file) => SOURCE.test(file));
  const likely =
    sources.length > 1 ? sources.filter((file) => /test/i.test(path.basename(file))) : sources;
  return likely.length === 1 ? likely[0] : undefined;
}

/** Each test's suite and name. */
function googleTestsIn(file: string): string[][] {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  return [...text.matchAll(GOOGLE_TEST)].map((match) => match.slice(1));
}

function sourcesByProgram(build: string): Map<string, string[]> {
  const replies = path.join(build, FILE_API, 'reply');
  const read = <Reply>(file: string): Reply =>
    JSON.parse(readFileSync(path.join(replies, file), 'utf8'));
  const model = readdirSync(replies).find((file) => file.startsWith('codemodel-v2'));
  const { paths, configurations } = read<CodeModel>(model ?? '');
  const targets = configurations.flatMap((configuration) => configuration.targets);
  return new Map(
    targets.flatMap(({ jsonFile }) => {
      const { artifacts = [], sources = [] } = read<BuildTarget>(jsonFile);
      const files = sources.map((source) => path.resolve(paths.source, source.path));
      return artifacts.map(
        (artifact) => [path.resolve(paths.build, artifact.path), files] as const,
      );
    }),
  );
}
