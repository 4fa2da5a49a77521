import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface CommonOptions {
  stateDir?: string;
  json?: boolean;
}

export interface TargetOptions {
  project?: string;
  group?: string;
}

/** A subcommand with what all of them have: an example, and `--state-dir` by inheritance. */
export function addCommand(
  parent: Command,
  usage: string,
  summary: string,
  example: string,
): Command {
  return parent
    .command(usage)
    .description(summary)
    .addHelpText('after', `\nExample:\n  repohub ${example}`);
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function projectOption(): Option {
  const meaning = 'the project; else the one that holds the current folder';
  return new Option('-p, --project <alias|path>', meaning);
}

export function groupOption(): Option {
  return new Option('--group <name>', 'a group of projects, or "all"');
}

/** Runs an action with the command's own options and the inherited ones, and its arguments. */
export function onRun<Options, Arguments extends unknown[] = []>(
  command: Command,
  action: (options: Options & CommonOptions, ...args: Arguments) => Promise<void>,
): void {
  command.action(() => action(command.optsWithGlobals(), ...(command.processedArgs as Arguments)));
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(maximum: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) <= maximum) return Number(value);
    throw new InvalidArgumentError(`Use a whole number from 0 to ${maximum}.`);
  };
}

/** No alias has a slash or starts with a dot, so such a name is a path from the current folder. */
export function projectName(name: string): string {
  return name.includes('/') || name.startsWith('.') ? path.resolve(name) : name;
}
