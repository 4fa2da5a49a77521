import { homedir } from 'node:os';
import path from 'node:path';
import { printable } from '@repohub/core';
import type { Command } from 'commander';
import { addCommand, jsonOption, onRun } from '../command-parts.ts';
import { printResult } from '../output.ts';
import { withHub } from '../with-hub.ts';

export function addImportCommand(project: Command): void {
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
    const { importRepos, readRepos } = await import('../codesearch-repos.ts');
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
