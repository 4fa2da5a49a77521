import { existsSync } from 'node:fs';
import path from 'node:path';
import { Option } from 'commander';
import type { CliCommand, CommonOptions } from '../command-parts.ts';
import { printResult } from '../output.ts';
import { addServeOptions } from '../serve/serve-command.ts';
import type { ServiceOptions, ServiceReport } from './install-service.ts';

const load = () => import('./install-service.ts');

export function addServiceCommands(program: CliCommand): void {
  const example = 'service install --workspace ~/code/api';
  const service = program
    .subcommand('service', 'keep the hub running, as a systemd user unit or a launchd agent')
    .example(example);
  const add = (name: string, summary: string, ownExample: string): CliCommand =>
    service
      .subcommand(name, summary)
      .example(ownExample)
      .addOption(new Option('--systemd', 'for systemd, the default on Linux').conflicts('launchd'))
      .option('--launchd', 'for launchd, the default on macOS');

  const install = add(
    'install',
    "write the service with these flags of serve's, and start it",
    example,
  )
    .option('--no-start', 'only write its file')
    .jsonOption();
  const installFlags = addServeOptions(install);
  install.onRun<ServiceOptions>(async (options) => {
    report(options, await (await load()).installService(options, wordsFor(installFlags, options)));
  });

  const print = add('print', 'print what install would write', 'service print --launchd');
  const printFlags = addServeOptions(print);
  print.onRun<ServiceOptions>(async (options) => {
    (await load()).printService(options, wordsFor(printFlags, options));
  });

  add('uninstall', 'stop the service and remove it', 'service uninstall')
    .jsonOption()
    .onRun<ServiceOptions>(async (options) =>
      report(options, (await load()).uninstallService(options)),
    );
}

function report(options: CommonOptions, done: ServiceReport): void {
  printResult(options, done, done.lines.join('\n'));
}

/**
 * Turns options back into flags, including those from the environment. Paths become absolute, since
 * the service starts in another folder.
 */
function wordsFor(flags: readonly Option[], options: object): string[] {
  return flags.flatMap((flag) => {
    const name = flag.attributeName();
    const values = [(options as Record<string, unknown>)[name] ?? []].flat();
    return values.flatMap((value) => {
      if (value === true) return [`${flag.long}`];
      const text = String(value);
      const isPath =
        name === 'workspace' || name === 'profile' || (name === 'embeddings' && existsSync(text));
      return [`${flag.long}`, isPath ? path.resolve(text) : text];
    });
  });
}
