import { homedir } from 'node:os';
import path from 'node:path';
import { printable } from '@repohub/core';
import type { ProjectListing } from '@repohub/daemon/client';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun, projectName } from '../command-parts.ts';
import { HubClient, withHub } from '../hub-client.ts';
import { printResult, remark, table } from '../output.ts';
import { addAdoptCommand } from './adopt-command.ts';

interface AddOptions {
  alias?: string;
  encoding?: string;
  wait: boolean;
}

export function addProjectCommands(program: Command): void {
  const project = addCommand(
    program,
    'project',
    'add, import, list, move and remove projects, and adopt records',
    'project add .',
  );

  const add = addCommand(
    project,
    'add [path]',
    'register a folder and index it',
    'project add ~/code/api --alias api',
  )
    .option('--alias <name>', "the project's name; else the folder's")
    .option('--encoding <name>', 'how its files are decoded, such as cp949 (default: utf-8)')
    .option('--no-wait', 'return at once; search works while the index builds')
    .addOption(jsonOption());
  onRun<AddOptions, [string | undefined]>(add, async (options, folder = '.') => {
    const client = new HubClient(options);
    const { alias, encoding } = options;
    const added = await client.admin('project.add', {
      path: path.resolve(folder),
      alias,
      encoding,
    });
    printResult(options, added, () => `Added ${added.alias}: ${printable(added.path)}`);
    for (const { message } of added.warnings ?? []) remark(message);
    if (!options.wait) return;
    const { showIndexing } = await import('./indexing-progress.ts');
    await showIndexing(() => client.admin('project.progress', { project: added.alias }));
  });

  const list = addCommand(project, 'list', 'list the projects', 'project list --json').addOption(
    jsonOption(),
  );
  onRun(list, async (options) => {
    const projects = await new HubClient(options).admin('project.list', {});
    const text = await describeProjects(projects);
    printResult(options, projects, () => text);
  });

  const move = addCommand(
    project,
    'move <alias> <path>',
    "say where a project's folder has gone",
    'project move api ~/work/api',
  );
  onRun<object, [string, string]>(move.addOption(jsonOption()), async (options, name, folder) => {
    const input = { project: projectName(name), path: path.resolve(folder) };
    const moved = await new HubClient(options).admin('project.move', input);
    printResult(options, moved, () => `${moved.alias} is now at ${printable(moved.path)}`);
  });

  addAdoptCommand(project);
  addImportCommand(project);

  const remove = addCommand(
    project,
    'remove <alias|path>',
    'stop serving a project and delete its index',
    'project remove api',
  );
  onRun<object, [string]>(remove.addOption(jsonOption()), async (options, name) => {
    const removed = await new HubClient(options).admin('project.remove', {
      project: projectName(name),
    });
    printResult(
      options,
      removed,
      () => `Removed ${removed.alias}. Its files and records are untouched.`,
    );
  });
}

async function describeProjects(projects: ProjectListing[]): Promise<string> {
  if (projects.length === 0) return 'No project is registered. Add one: repohub project add PATH';
  const rows = projects.map((project) => [
    project.alias,
    printable(project.path),
    project.encoding,
  ]);
  const problems = projects.flatMap((project) => project.problem ?? []);
  return [await table(['ALIAS', 'PATH', 'ENCODING'], rows), ...problems].join('\n');
}

function addImportCommand(project: Command): void {
  const command = addCommand(
    project,
    'import [file]',
    "register the repositories and groups of codesearch's repos.json; exits with 1 if any is left out",
    'project import ~/.codesearch/repos.json',
  ).addOption(jsonOption());

  onRun<object, [string | undefined]>(command, async (options, given) => {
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
    printResult(options, report, () => lines.join('\n') || 'The file lists no repository.');
  });
}
