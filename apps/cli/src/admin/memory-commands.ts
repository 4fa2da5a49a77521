import path from 'node:path';
import { plural } from '@repohub/core';
import { renderArrival } from '@repohub/core/sync';
import { renderBackup } from '@repohub/daemon/client';
import { Option } from 'commander';
import { type CliCommand, projectName, wholeNumber } from '../command-parts.ts';
import { withHub } from '../hub-client.ts';
import { printResult, remark } from '../output.ts';

interface MemoryOptions {
  project?: string;
  workspace?: string;
  byteLimit?: number;
}

export function addMemoryCommands(program: CliCommand): void {
  const memory = program
    .subcommand('memory', "export and restore a project's records, with or without a running hub")
    .example('memory export --destination ~/backups');

  const exporting = memory
    .subcommand('export', 'write a zip of the records')
    .example('memory export --project api --destination ~/backups')
    .requiredOption('--destination <folder>', 'an existing folder outside the projects');
  addSharedOptions(exporting, 'the folder of the project');
  exporting.onRun<MemoryOptions & { destination: string }>(async (options) => {
    const input = { ...sharedInput(options), destination: path.resolve(options.destination) };
    const reply = await withHub(options, false, (hub) => hub.admin('memory.export', input));
    const archive_name = path.join(input.destination, reply.archive_name);
    printResult(options, reply, `Wrote ${renderBackup({ ...reply, archive_name })}`);
  });

  const restoring = memory
    .subcommand(
      'restore',
      'read an archive of repohub or RepoPlane into a project that has no records, or merge it',
    )
    .example(
      'memory restore --workspace ~/code/api --archive ~/backups/repohub-memory-20260131T090000Z.zip',
    )
    .requiredOption('--archive <file>', 'the zip')
    .option('--merge', 'add it to what the project has, and keep both sides of a conflict');
  addSharedOptions(restoring, 'the folder of the project, which is registered if need be');
  restoring.onRun<MemoryOptions & { archive: string; merge?: boolean }>(async (options) => {
    const input = {
      ...sharedInput(options),
      archive: path.resolve(options.archive),
      merge: options.merge,
    };
    const reply = await withHub(options, true, async (hub) => {
      if (options.workspace) await hub.admin('project.add', { path: input.project });
      return hub.admin('memory.restore', input);
    });
    const changed =
      reply.merged?.filter(({ outcome, notes }) => outcome !== 'new' || notes.length > 0) ?? [];
    const summary = `${reply.merged ? 'Merged' : 'Restored'} into ${reply.project} from ${renderBackup(reply)}`;
    printResult(options, reply, [summary, ...changed.flatMap(renderArrival)].join('\n'));
    if (reply.unrelated_files === 0) return;
    remark(`Left out ${plural(reply.unrelated_files, 'run file')} that no record of it names.`);
  });
}

function addSharedOptions(command: CliCommand, workspaceHelp: string): void {
  command
    .option('--project <alias|path>', 'the project; else the one that holds the current folder')
    .addOption(new Option('--workspace <path>', workspaceHelp).conflicts('project'))
    .option(
      '--byte-limit <bytes>',
      'the largest archive, up to 4 GiB (default: 1 GiB)',
      wholeNumber(2 ** 32),
    )
    .jsonOption();
}

function sharedInput(options: MemoryOptions): { project: string; byte_limit?: number } {
  const { project, workspace, byteLimit } = options;
  return {
    project: workspace ? path.resolve(workspace) : projectName(project),
    byte_limit: byteLimit,
  };
}
