import { plural, printable } from '@repohub/core';
import type { EarlierProject } from '@repohub/daemon/client';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult, remark, table } from '../output.ts';

export function addAdoptCommand(parent: Command): void {
  const adopt = addCommand(
    parent,
    'adopt [earlier]',
    "move an earlier project's records, by its id, alias or path, to this one; alone, list them",
    'project adopt ~/old/api --project api',
  )
    .option('--project <alias|path>', 'the one that gets them; else that of the current folder')
    .addOption(jsonOption());

  onRun<{ project?: string }, [string | undefined]>(adopt, async (options, earlier) => {
    const client = new HubClient(options);
    const project = projectName(options.project ?? '.');
    if (earlier === undefined) {
      const choices = await client.admin('project.earlier', { project });
      const text = await describeChoices(choices);
      return printResult(options, choices, () => text);
    }

    const reply = await client.admin('project.adopt', { project, earlier: projectName(earlier) });
    const moved = `${plural(reply.moved, 'record')}${reply.plans > 0 ? ` and ${plural(reply.plans, 'plan')}` : ''}`;
    printResult(
      options,
      reply,
      () => `Moved ${moved} from ${printable(reply.from)} to ${reply.project}.`,
    );
    if (reply.left > 0)
      remark(`Left ${plural(reply.left, 'record')} that ${reply.project} already has.`);
  });
}

async function describeChoices(choices: EarlierProject[]): Promise<string> {
  if (choices.length === 0) return 'No other project has records.';
  const rows = choices.map((choice) => [
    choice.id,
    choice.alias,
    printable(choice.path),
    choice.records,
    choice.removed_at?.slice(0, 19) ?? '',
    choice.plans || '',
  ]);
  return table(['ID', 'ALIAS', 'PATH', 'RECORDS', 'REMOVED', 'PLANS'], rows);
}
