import { scopes } from '@repohub/core';
import { mcpUrlOf } from '@repohub/core/hub';
import { InvalidArgumentError } from 'commander';
import { type CliCommand, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, remark, table } from '../output.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const SCREEN_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'WSL_DISTRO_NAME', 'BROWSER'];

interface CreateOptions {
  scope: string[];
  project?: string[];
  expires?: string;
}

export function addTokenCommands(program: CliCommand): void {
  const example = 'token create reviewer --scope hub.read --project api';
  const token = program
    .subcommand('token', 'create, list and revoke bearer tokens')
    .example(example);

  token
    .subcommand('create <name>', 'make a token and print it, this once')
    .example(example)
    .requiredOption('--scope <scopes...>', `what it may do: ${scopes.join(', ')}`)
    .option('--project <aliases...>', 'the only projects that it may reach; else all')
    .option(
      '--expires <when>',
      'when it ends: a span such as 30m, 12h or 90d, or a date; else never',
      parseExpiry,
    )
    .jsonOption()
    .onRun<CreateOptions, [string]>(async (options, name) => {
      const created = await new HubClient(options).admin('token.create', {
        name,
        scopes: options.scope.flatMap((list) => list.split(',')),
        projects: (options.project ?? []).map(projectName),
        expires_at: options.expires,
      });
      printResult(options, created, created.token);
    });

  token
    .subcommand('list', 'list the tokens, without their secrets')
    .example('token list')
    .jsonOption()
    .onRun(async (options) => {
      const tokens = await new HubClient(options).admin('token.list', {});
      const rows = tokens.map((row) => [
        row.name,
        row.created_at.slice(0, 10),
        describeExpiry(row.expires_at),
        row.projects?.join(', ') ?? 'all',
        row.scopes.join(' '),
      ]);
      const text = await table(['NAME', 'CREATED', 'EXPIRES', 'PROJECTS', 'SCOPES'], rows);
      printResult(options, tokens, text);
    });

  token
    .subcommand('revoke <name>', 'end a token and its sessions at once')
    .example('token revoke reviewer')
    .jsonOption()
    .onRun<object, [string]>(async (options, name) => {
      const revoked = await new HubClient(options).admin('token.revoke', { name });
      const renewal = revoked.renewed_in ? ` Its replacement is in ${revoked.renewed_in}.` : '';
      printResult(options, revoked, `Revoked ${name}.${renewal}`);
    });
}

function parseExpiry(given: string): string {
  const [, count, unit = ''] = /^(\d{1,6})([smhd])$/.exec(given) ?? [];
  const isDate = /^\d{4}-\d\d-\d\d/.test(given);
  const time = isDate ? Date.parse(given) : Date.now() + Number(count) * (UNIT_MS[unit] ?? 0);
  if (time > Date.now()) return new Date(time).toISOString();
  throw new InvalidArgumentError(
    'Use a span such as 30m, 12h or 90d, or a date to come such as 2030-01-31.',
  );
}

function describeExpiry(time: string | null): string {
  if (!time) return 'never';
  return Date.parse(time) <= Date.now() ? 'expired' : `${time.slice(0, 16)}Z`;
}

export function addOpenCommand(program: CliCommand): void {
  program
    .subcommand('open', 'open the dashboard, signed in, by a link that works once')
    .example('open')
    .option('--print', 'only print the link')
    .option(
      '--origin <url>',
      'the address at which your browser reaches the hub, as through a tunnel',
    )
    .jsonOption()
    .onRun<{ print?: boolean; origin?: string }>(async (options) => {
      const client = new HubClient(options);
      const { path, expires_at } = await client.admin('dashboard.link', {});
      const url = new URL(path, options.origin ? mcpUrlOf(options.origin) : client.url).href;
      printResult(options, { url, expires_at }, url);
      const hasScreen =
        process.platform === 'darwin' || SCREEN_VARIABLES.some((name) => process.env[name]);
      if (options.print || options.json) return;
      if (hasScreen) await (await import('open')).default(url);
      else remark('Open that link in a browser within two minutes. It works once.');
    });
}
