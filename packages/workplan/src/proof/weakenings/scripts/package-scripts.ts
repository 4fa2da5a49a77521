/** The `scripts` of package.json or composer.json, and which of them a command line calls. */
import { isRecord, parsedOrUndefined } from '@repohub/core';
import { valueAt } from '../formats.ts';
import type { Setting } from '../settings.ts';
import { commandSettings } from './command-settings.ts';

const CALLS_SCRIPTS =
  /^(?:npm|pnpm|yarn|bun|composer|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx|--run)$/;
const REACHES_MEMBERS =
  /^(?:-r|--recursive|-ws?|-F|--(?:workspaces?|filter)(?:=.*)?|workspaces?|turbo|lerna|nx)$/;

export interface ScriptCall {
  fileName: string;
  /** Any of them may be the name of a script, or the start of some before a `*`. */
  words: string[];
  /** It also runs the scripts of the packages below. */
  reachesMembers: boolean;
}

export function scriptCallIn(words: string[]): ScriptCall | undefined {
  const at = words.findIndex((word) => CALLS_SCRIPTS.test(word));
  if (at < 0 || (words[at] === '--run' && words[at - 1] !== 'node')) return undefined;
  const rest = words.slice(at + 1);
  return {
    fileName: words[at] === 'composer' ? 'composer.json' : 'package.json',
    words: rest.map((word) => (word === 't' ? 'test' : word.replace(/^(?:npm|pnpm|yarn):/, ''))),
    reachesMembers: words.slice(at).some((word) => REACHES_MEMBERS.test(word)),
  };
}

/** Composer lets a script be a list of lines, and call another as `@name`. */
export function scriptsIn(text: string | undefined): Map<string, string> {
  const scripts = valueAt(parsedOrUndefined((text ?? '').replace(/^\uFEFF/, '')), 'scripts');
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  const lineOf = (line: unknown): string => String(line).replace(/^@(?!php )/, 'composer ');
  return new Map(entries.map(([name, lines]) => [name, [lines].flat().map(lineOf).join(' && ')]));
}

/** The scripts that the words call, each between its hooks. */
export function keysCalled(words: string[], scripts: Map<string, string>): string[] {
  const called = words.flatMap((word) => {
    if (!word.endsWith('*')) return scripts.has(word) ? [word] : [];
    const start = word.replace(/\*+$/, '');
    return start === '' ? [] : [...scripts.keys()].filter((key) => key.startsWith(start));
  });
  return called.flatMap((key) => [`pre${key}`, key, `post${key}`]);
}

export function packageSettings(
  text: string,
  keys: ReadonlySet<string>,
  runsTests: boolean,
): Setting[] {
  return [...scriptsIn(text)]
    .filter(([key]) => keys.has(key))
    .flatMap(([key, line]) => commandSettings(`scripts.${key}`, line, runsTests));
}
