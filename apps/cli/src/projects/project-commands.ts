import { homedir } from 'node:os';
import path from 'node:path';
import { describeCounts, type Group, plural, printable } from '@repohub/core';
import type { EarlierProject, ProjectListing } from '@repohub/daemon/client';
import { type CliCommand, type CommonOptions, projectName } from '../command-parts.ts';
import { HubClient, withHub } from '../hub-client.ts';
import { printResult, remark, table } from '../output.ts';
import { remarkIfBehind } from '../sync/sync-command.ts';

interface AddOptions {
  alias?: string;
  encoding?: string;
  wait: boolean;
}

export function addProjectCommands(program: CliCommand): void {
  const project = program
    .subcommand('project', 'add, import, list, move and remove projects, and adopt records')
    .example('project add .');

  project
    .subcommand('add [path]', 'register a folder and index it')
    .example('project add ~/code/api --alias api')
    .option('--alias <name>', "the project's name; else the folder's")
    .option('--encoding <name>', 'how its files are decoded, such as cp949 (default: utf-8)')
    .option('--no-wait', 'return at once; search works while the index builds')
    .jsonOption()
    .onRun<AddOptions, [string | undefined]>(async (options, folder = '.') => {
      const client = new HubClient(options);
      const { alias, encoding } = options;
      const input = { path: path.resolve(folder), alias, encoding };
      const added = await client.admin('project.add', input);
      printResult(options, added, `Added ${added.alias}: ${printable(added.path)}`);
      for (const { message } of added.warnings ?? []) remark(message);
      await remarkIfBehind(client, { alias: added.alias, root: added.path });
      if (!options.wait) return;
      const { showIndexing } = await import('./indexing-progress.ts');
      await showIndexing(() => client.admin('project.progress', { project: added.alias }));
    });

  project
    .subcommand('list', 'list the projects')
    .example('project list --json')
    .jsonOption()
    .onRun(async (options) => {
      const projects = await new HubClient(options).admin('project.list', {});
      printResult(options, projects, await describeProjects(projects));
    });

  project
    .subcommand('move <alias> <path>', "say where a project's folder has gone")
    .example('project move api ~/work/api')
    .jsonOption()
    .onRun<object, [string, string]>(async (options, name, folder) => {
      const input = { project: projectName(name), path: path.resolve(folder) };
      const moved = await new HubClient(options).admin('project.move', input);
      printResult(options, moved, `${moved.alias} is now at ${printable(moved.path)}`);
    });

  addAdoptCommand(project);
  addImportCommand(project);

  project
    .subcommand('remove <alias|path>', 'stop serving a project and delete its index')
    .example('project remove api')
    .jsonOption()
    .onRun<object, [string]>(async (options, name) => {
      const input = { project: projectName(name) };
      const removed = await new HubClient(options).admin('project.remove', input);
      const text = `Removed ${removed.alias}. Its files and records are untouched.`;
      printResult(options, removed, text);
    });
}

async function describeProjects(projects: ProjectListing[]): Promise<string> {
  if (projects.length === 0) return 'No project is registered. Add one: repohub project add PATH';
  const rows = projects.map(({ alias, path, encoding }) => [alias, printable(path), encoding]);
  const problems = projects.flatMap((project) => project.problem ?? []);
  return [await table(['ALIAS', 'PATH', 'ENCODING'], rows), ...problems].join('\n');
}

function addImportCommand(project: CliCommand): void {
  project
    .subcommand(
      'import [file]',
      "register the repositories and groups of codesearch's repos.json; exits with 1 if any is left out",
    )
    .example('project import ~/.codesearch/repos.json')
    .jsonOption()
    .onRun<object, [string | undefined]>(async (options, given) => {
      const { CODESEARCH_REPOS_CONFIG, CODESEARCH_HOME } = process.env;
      const usual =
        CODESEARCH_REPOS_CONFIG ||
        path.join(CODESEARCH_HOME || path.join(homedir(), '.codesearch'), 'repos.json');
      const { importRepos, readRepos } = await import('./codesearch-repos.ts');
      const repos = readRepos(path.resolve(given ?? usual));
      const report = await withHub(options, true, (hub) => importRepos(repos, hub));
      if (report.skipped.length > 0) process.exitCode = 1;
      const lines = [
        ...report.projects.map(({ alias, path }) => `Project ${alias}: ${printable(path)}`),
        ...report.groups.map(({ name, members }) => `Group ${name}: ${members.join(', ')}`),
        ...report.skipped.map(({ name, reason }) => `Left out ${printable(name)}: ${reason}`),
      ];
      printResult(options, report, lines.join('\n') || 'The file lists no repository.');
    });
}

function addAdoptCommand(parent: CliCommand): void {
  parent
    .subcommand(
      'adopt [earlier]',
      "move an earlier project's records and plans, by its id, alias or path, to this one; alone, list them",
    )
    .example('project adopt ~/old/api --project api')
    .option('--project <alias|path>', 'the one that gets them; else that of the current folder')
    .jsonOption()
    .onRun<{ project?: string }, [string | undefined]>(async (options, earlier) => {
      const client = new HubClient(options);
      const project = projectName(options.project);
      if (earlier === undefined) {
        const choices = await client.admin('project.earlier', { project });
        return printResult(options, choices, await describeChoices(choices));
      }

      const reply = await client.admin('project.adopt', { project, earlier: projectName(earlier) });
      const moved = describeCounts(reply.counts, ['records']).join(' and ');
      const text = `Moved ${moved} from ${printable(reply.from)} to ${reply.project}.`;
      printResult(options, reply, text);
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

export function addGroupCommands(program: CliCommand): void {
  const group = program
    .subcommand('group', 'name sets of projects to search together')
    .example('group add backend api db');

  const change =
    (operation: 'group.add' | 'group.remove') =>
    async (options: CommonOptions, name: string, projects: string[]): Promise<void> => {
      const input = { name, projects: projects.map(projectName) };
      const changed = await new HubClient(options).admin(operation, input);
      printResult(options, changed, describeGroup(changed));
    };

  group
    .subcommand(
      'add <name> <projects...>',
      "put projects, or the profile's remotes, in a group, new or not",
    )
    .example('group add backend api db')
    .jsonOption()
    .onRun(change('group.add'));

  group
    .subcommand('remove <name> [projects...]', 'take projects or remotes out, or remove the group')
    .example('group remove backend db')
    .jsonOption()
    .onRun(change('group.remove'));

  group
    .subcommand('list', 'list the groups')
    .example('group list --json')
    .jsonOption()
    .onRun(async (options) => {
      const groups = await new HubClient(options).admin('group.list', {});
      const none = 'There are no groups. Make one: repohub group add NAME PROJECT...';
      printResult(options, groups, groups.map(describeGroup).join('\n') || none);
    });
}

function describeGroup({ name, members }: Group): string {
  return members.length > 0 ? `${name}: ${members.join(', ')}` : `Removed the group ${name}.`;
}
