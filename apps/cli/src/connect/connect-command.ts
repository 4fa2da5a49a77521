import { printable } from '@repohub/core';
import { HOSTS, type Host } from '@repohub/core/hub';
import { Argument } from 'commander';
import type { CliCommand } from '../command-parts.ts';
import { printResult } from '../output.ts';
import type { Connection, ConnectOptions } from './connect-host.ts';

export function addConnectCommand(program: CliCommand): void {
  program
    .subcommand(
      'connect',
      "set an agent's host up for the hub: its MCP entry, token, plugin or hooks, and skills",
    )
    .example('connect opencode')
    .addArgument(new Argument('<host>', 'the program that runs the agent').choices(HOSTS))
    .option(
      '--project [folder]',
      'for one project, which is registered too (default: this repository); else for the user',
    )
    .option(
      '--url <url>',
      "where the hub listens; else the running hub's address, or the default one. Another machine's needs REPOHUB_TOKEN",
    )
    .option('--print', 'show the changes, and make none')
    .option('--remove', 'take the set-up out again')
    .jsonOption()
    .onRun<ConnectOptions, [Host]>(async (options, host) => {
      const { connectHost } = await import('./connect-host.ts');
      const connection = await connectHost(host, options);
      printResult(options, connection, describe(connection, options));
    });
}

function describe(connection: Connection, options: ConnectOptions): string {
  const { host, project, url, files, token, steps_left } = connection;
  if (options.print) return files.map(({ diff }) => diff).join('\n') || 'Nothing would change.';
  const reach = project ? `in ${printable(project)}` : 'for this user';
  const details = [
    ...files.map((file) => `  ${file.change} ${printable(file.path)}`),
    ...(token ? [`  ${token.state} the token ${token.name}`] : []),
  ];
  const outcome = files.length > 0 ? 'is no longer' : 'was not';
  if (options.remove) return [`${host} ${outcome} connected ${reach}.`, ...details].join('\n');
  const steps = steps_left.map((step) => `Left to do: ${step}`);
  return [
    `${host} is connected to ${url} ${reach}.`,
    ...details,
    ...(steps.length > 0 ? steps : [`It takes effect when ${host} next starts.`]),
  ].join('\n');
}
