import { Option } from 'commander';
import { type CliCommand, collect } from '../command-parts.ts';
import type { HubClient } from '../hub-client.ts';
import { remark, shellWord } from '../output.ts';
import type { SyncOptions } from './run-sync.ts';

export function addSyncCommand(program: CliCommand): void {
  program
    .subcommand(
      'sync [remote]',
      'exchange memos and plans with a Git remote, as you; exits with 1 if any is held back or refused',
    )
    .example('sync origin --yes')
    .option('-y, --yes', 'send without asking')
    .addOption(
      new Option('--fetch-only', 'take in what is there, and send nothing').conflicts('yes'),
    )
    .option('--skip <id>', 'do not send this memo or plan this time; repeatable', collect)
    .option('--allow <id>', 'send this one though it was held back; repeatable', collect)
    .option('--no-verify', "do not run Git's pre-push hook")
    .projectOption()
    .jsonOption()
    .onRun<SyncOptions, [string | undefined]>(async (options, remote) =>
      (await import('./run-sync.ts')).runSync(options, remote),
    );
}

/** For a command that a person runs on a fresh clone. */
export async function remarkIfBehind(
  client: HubClient,
  { alias, root }: { alias: string; root: string },
): Promise<void> {
  const { BEHIND_NOTICE, noteIfBehind } = await import('./ask-remote.ts');
  if (!(await noteIfBehind(root))) return;
  const command = client.commandLine(`sync --fetch-only --project ${shellWord(alias)}`);
  remark(`${BEHIND_NOTICE} Get them with: ${command}`);
}
