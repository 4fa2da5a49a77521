import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';

export interface CommonOptions {
  stateDir?: string;
  json?: boolean;
}

export interface TargetOptions {
  project?: string;
  group?: string;
}

/** Commander's command, with what ours have in common. */
export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  subcommand(usage: string, summary: string): CliCommand {
    return this.command(usage).description(summary);
  }

  example(words: string): this {
    return this.addHelpText('after', `\nExample:\n  repohub ${words}`);
  }

  jsonOption(): this {
    return this.option('--json', 'print JSON');
  }

  projectOption(meaning = 'the project; else the one that holds the current folder'): this {
    return this.option('-p, --project <alias|path>', meaning);
  }

  groupOption(meaning = 'a group of projects, or "all"'): this {
    return this.option('--group <name>', meaning);
  }

  /** Runs an action with the command's own options and the inherited ones, and its arguments. */
  onRun<Options, Arguments extends unknown[] = []>(
    action: (options: Options & CommonOptions, ...args: Arguments) => Promise<void>,
  ): this {
    return this.action(() => action(this.optsWithGlobals(), ...(this.processedArgs as Arguments)));
  }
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
export function projectName(name = '.'): string {
  return name.includes('/') || name.startsWith('.') ? path.resolve(name) : name;
}
