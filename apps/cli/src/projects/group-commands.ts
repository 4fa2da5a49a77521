import type { Group } from '@repohub/core';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun, projectName } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { printResult } from '../output.ts';

export function addGroupCommands(program: Command): void {
  const group = addCommand(
    program,
    'group',
    'name sets of projects to search together',
    'group add backend api db',
  );

  const add = addCommand(
    group,
    'add <name> <projects...>',
    'put projects in a group, new or not',
    'group add backend api db',
  );
  const remove = addCommand(
    group,
    'remove <name> [projects...]',
    'take projects out, or remove the group',
    'group remove backend db',
  );
  for (const [command, operation] of [
    [add, 'group.add'],
    [remove, 'group.remove'],
  ] as const) {
    onRun<object, [string, string[]]>(
      command.addOption(jsonOption()),
      async (options, name, projects) => {
        const changed = await new HubClient(options).admin(operation, {
          name,
          projects: projects.map(projectName),
        });
        printResult(options, changed, () => describeGroup(changed));
      },
    );
  }

  const list = addCommand(group, 'list', 'list the groups', 'group list --json').addOption(
    jsonOption(),
  );
  onRun(list, async (options) => {
    const groups = await new HubClient(options).admin('group.list', {});
    const none = 'There are no groups. Make one: repohub group add NAME PROJECT...';
    printResult(options, groups, () => groups.map(describeGroup).join('\n') || none);
  });
}

function describeGroup({ name, members }: Group): string {
  return members.length > 0 ? `${name}: ${members.join(', ')}` : `Removed the group ${name}.`;
}
