import type { ChangedFile } from '@repohub/core';
import type { Change } from '../change.ts';
import type { Setting } from '../settings.ts';

export interface ConfigKind {
  /** It matches the end of a path. What precedes the match is the folder that the file governs. */
  files: RegExp;
  /** Gives only what bears on which tests run, and on how they are judged. */
  read(text: string, path: string, change: Change): Setting[];
}

/** What decides how the tests of one language are run. */
export interface Toolchain {
  /** It matches a command line that starts one of its test runners. */
  runners: RegExp;
  /** It only starts other runners, so it says nothing of which ones. */
  wrapsOthers?: boolean;
  configs: ConfigKind[];
  /** Code that a runner loads because of its name. */
  setUpCode?: RegExp;
  /** Other names that Git may be told to ignore, although a runner heeds them. */
  alsoHeeded?: RegExp;
  /** The code that a setting makes a runner load: paths from the governed folder, maybe without endings. */
  loadedBy?(setting: Setting): string[];
  /** Says why a file does harm just by being there, if it does. `folders` are where the checks run. */
  intrusion?(file: ChangedFile, change: Change, folders: string[]): string | undefined;
}

/** Matches paths that end in one of these names, which are patterns. */
export function named(...names: string[]): RegExp {
  return new RegExp(`(?<=^|/)(?:${names.join('|')})$`);
}

/** The folder that holds what `named` matched. */
export function folderBefore({ input, index }: RegExpExecArray): string {
  return index === 0 ? '.' : input.slice(0, index - 1);
}
