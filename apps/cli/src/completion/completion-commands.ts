import { Argument } from 'commander';
import type { CliCommand } from '../command-parts.ts';
import { print } from '../output.ts';
import { candidatesFor } from './candidates.ts';
import { SCRIPTS, type Shell } from './scripts.ts';

export function addCompletionCommands(program: CliCommand): void {
  program
    .subcommand('completion', "print the script that completes repohub's commands in a shell")
    .example('completion bash')
    .addArgument(
      new Argument('<shell>', 'the shell that will load it').choices(Object.keys(SCRIPTS)),
    )
    .onRun<object, [Shell]>(async (_options, shell) => print(SCRIPTS[shell]));

  program
    .command('complete [words...]', { hidden: true })
    .description('list what the last word may become, for the scripts of completion')
    .example('complete -- plan re')
    .onRun<object, [string[]]>(async (_options, words) => {
      for (const { word, meaning } of candidatesFor(program, words)) print(`${word}\t${meaning}`);
    });
}
