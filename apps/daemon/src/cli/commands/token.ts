import { scopes } from '@repohub/core';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, table } from '../output.ts';

export function addTokenCommands(program: Command): void {
  const example = 'token create reviewer --scope hub.read --project api';
  const token = addCommand(program, 'token', 'create, list and revoke bearer tokens', example);

  const create = addCommand(token, 'create <name>', 'make a token and print it, this once', example)
    .requiredOption('--scope <scopes...>', `what it may do: ${scopes.join(', ')}`)
    .option('--project <aliases...>', 'the only projects that it may reach; else all')
    .addOption(jsonOption());
  onRun<{ scope: string[]; project?: string[] }, [string]>(create, async (options, name) => {
    const created = await new HubClient(options).admin('token.create', {
      name,
      scopes: options.scope.flatMap((list) => list.split(',')),
      projects: (options.project ?? []).map(projectName),
    });
    printResult(options, created, () => created.token);
  });

  const list = addCommand(token, 'list', 'list the tokens, without their secrets', 'token list');
  onRun(list.addOption(jsonOption()), async (options) => {
    const tokens = await new HubClient(options).admin('token.list', {});
    const rows = tokens.map(({ name, projects, scopes: granted, created_at }) => {
      return [name, created_at.slice(0, 10), projects?.join(', ') ?? 'all', granted.join(' ')];
    });
    printResult(options, tokens, () => table(['NAME', 'CREATED', 'PROJECTS', 'SCOPES'], rows));
  });

  const revoke = addCommand(
    token,
    'revoke <name>',
    'end a token and its sessions at once',
    'token revoke reviewer',
  );
  onRun<object, [string]>(revoke.addOption(jsonOption()), async (options, name) => {
    const revoked = await new HubClient(options).admin('token.revoke', { name });
    const renewal = revoked.renewed_in ? ` Its replacement is in ${revoked.renewed_in}.` : '';
    printResult(options, revoked, () => `Revoked ${name}.${renewal}`);
  });
}
