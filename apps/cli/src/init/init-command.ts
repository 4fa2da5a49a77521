import { Option } from 'commander';
import type { CliCommand } from '../command-parts.ts';
import type { InitOptions } from './steps.ts';

export function addInitCommand(program: CliCommand): void {
  program
    .subcommand(
      'init [folder]',
      'set a repository up: start the hub, register it, connect your hosts and draft its checks',
    )
    .example('init --yes --embeddings off')
    .option('-y, --yes', 'do not ask, and approve no check; needed where there is no terminal')
    .addOption(new Option('--print', 'say what it would do, and do nothing').conflicts('yes'))
    .option('--no-connect', "leave the hosts' settings alone")
    .option('--no-catalog', 'draft no checks')
    .addOption(
      new Option('--embeddings <source>', 'fetch no embedding model, now or later').choices([
        'off',
      ]),
    )
    .onRun<InitOptions, [string | undefined]>(async (options, folder) => {
      const { runInit } = await import('./run-init.ts');
      await runInit(folder, options);
    });
}
