import type { StatusReply } from '@repohub/search/tools';
import type { Command } from 'commander';
import {
  addCommand,
  jsonOption,
  onRun,
  projectName,
  type TargetOptions,
} from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult } from '../output.ts';

export function addStatusCommand(program: Command): void {
  const status = addCommand(
    program,
    'status',
    'show each project and how far its index is',
    'status --project .',
  )
    .option('-p, --project <alias|path>', 'one project, in detail')
    .option('--group <name>', 'only the projects of a group')
    .addOption(jsonOption());
  onRun<TargetOptions>(status, async (options) => {
    const { project, group } = options;
    const input = project ? { project: projectName(project), group } : { kind: 'projects', group };
    const { reply, text } = await new HubClient(options).ask<StatusReply>('status', input);
    printResult(options, reply, () => text);
  });
}
