import { mcpUrlOf } from '@repohub/core/hub';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, remark } from '../output.ts';

export function addOpenCommand(program: Command): void {
  const open = addCommand(
    program,
    'open',
    'open the dashboard, signed in, by a link that works once',
    'open',
  )
    .option('--print', 'only print the link')
    .option(
      '--origin <url>',
      'the address at which your browser reaches the hub, as through a tunnel',
    )
    .addOption(jsonOption());
  onRun<{ print?: boolean; origin?: string }>(open, async (options) => {
    const client = new HubClient(options);
    const { path, expires_at } = await client.admin('dashboard.link', {});
    const url = new URL(path, options.origin ? mcpUrlOf(options.origin) : client.url).href;
    printResult(options, { url, expires_at }, () => url);
    const hasScreen =
      process.platform === 'darwin' ||
      ['DISPLAY', 'WAYLAND_DISPLAY', 'WSL_DISTRO_NAME', 'BROWSER'].some(
        (name) => process.env[name],
      );
    if (options.print || options.json) return;
    if (hasScreen) await (await import('open')).default(url);
    else remark('Open that link in a browser within two minutes. It works once.');
  });
}
