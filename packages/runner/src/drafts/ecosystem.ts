import type { TestRunnerName } from '../test-runners/test-runners.ts';
import type { BuildFolder } from './build-folder.ts';

/** The names that are drafted without `--all`, the most useful first. */
export const MAIN_NAMES = ['test', 'lint', 'typecheck', 'build', 'format.check'];

/** A command that a build file suggests. It runs in that file's folder. */
export interface Proposal {
  /** One of `MAIN_NAMES`, or the project's own name for some other task. */
  name: string;
  summary: string;
  /** A program with a slash, such as `./gradlew`, starts at the build file's folder. */
  command: [program: string, ...argv: string[]];
  testRunner?: TestRunnerName;
  /** `NAME` or `NAME=value`, as in a manifest. */
  env?: string[];
  /** What this command writes, besides the ecosystem's `generated`. */
  generated?: string[];
  /** Sentences for the user, such as what to install first. A missing program needs none. */
  notes?: string[];
}

/** One kind of project, known by its build file. */
export interface Ecosystem {
  /** Goes before an id that another ecosystem has taken. */
  name: string;
  /** Names, or endings such as `*.csproj`. Where a folder has several, the first counts. */
  buildFiles: string[];
  /** Matches the paths of its source files. The ecosystem with the most gets the id `test`. */
  sources: RegExp;
  /** Globs, from each build file's folder, for what only its tools write. One that covers a tracked file is dropped. */
  generated: string[];
  /** Throws where the build file cannot be read. It runs nothing. */
  propose(folder: BuildFolder): Proposal[] | Promise<Proposal[]>;
  /** Whether the commands of `outer` take in a folder below it, as a workspace does its members. */
  covers?(outer: BuildFolder, inner: BuildFolder): boolean;
  /** Its tasks mostly call other tools, so those tools' own entries come first. */
  wrapsOthers?: boolean;
}

/** `line` is the command, whose words have no spaces in them. */
export function proposal(
  name: string,
  summary: string,
  line: string,
  more: Partial<Proposal> = {},
): Proposal {
  return { name, summary, command: line.split(' ') as Proposal['command'], ...more };
}
