import { ignoreHubError, printable, renderMemos } from '@repohub/core';
import { renderRemarks, spanOf } from '@repohub/search/code-replies';
import type { RankedReply, RankedResult, StatusReply } from '@repohub/search/tools';
import { Option } from 'commander';
import { type CliCommand, projectName, type TargetOptions, wholeNumber } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { EXIT_NO_MATCH, print, printResult, remark } from '../output.ts';
import { remarkIfBehind } from '../sync/sync-command.ts';

interface SearchOptions extends TargetOptions {
  limit?: number;
  content?: boolean;
  path?: string;
  glob?: string;
  language?: string;
  mode?: string;
}

const MODES = ['lexical', 'semantic', 'hybrid'];

export function addSearchCommand(program: CliCommand): void {
  program
    .subcommand(
      'search <words...>',
      'find code by what it does, best first; paths are printed from the project root',
    )
    .example('search where failed uploads are retried')
    .option('-n, --limit <number>', 'the most results (default: 10)', wholeNumber(200))
    .option('--content', "print each result's text")
    .option('--path <path>', 'search only this folder or file, named from the project root')
    .option('-g, --glob <glob>', 'search only these files')
    .option('--language <name>', 'search only this language')
    .addOption(new Option('--mode <mode>', 'rank by words, by vectors or by both').choices(MODES))
    .projectOption()
    .groupOption()
    .jsonOption()
    .onRun<SearchOptions, [string[]]>(async (options, words) => {
      const { reply } = await new HubClient(options).ask<RankedReply>('search', {
        query: words.join(' '),
        limit: options.limit,
        compact: !options.content,
        filter_path: options.path,
        file_glob: options.glob,
        language: options.language,
        semantic_mode: options.mode,
        project: options.project && projectName(options.project),
        group: options.group,
        cwd: process.cwd(),
      });
      const { results } = reply;
      if (results.length === 0) process.exitCode = EXIT_NO_MATCH;
      if (options.json) return print(JSON.stringify(reply, null, 2));

      if (results.length > 0) print(results.map(describeResult).join('\n'));
      const remarks = [...renderMemos(results), ...renderRemarks(reply)];
      if (remarks.length > 0) remark(remarks.join('\n'));
    });
}

function describeResult(result: RankedResult, index: number): string {
  const { path, kind, score, signature, content, start_line, content_cut_at_line } = result;
  const rank = String(index + 1).padStart(2);
  const heading = `${rank}. ${printable(path)}:${spanOf(result)}  ${kind}, ${score.toFixed(2)}`;
  if (content === undefined) return `${heading}\n    ${signature}`;
  const lines = content
    .split('\n')
    .map((text, at) => `${String(start_line + at).padStart(8)}  ${text}`);
  return [heading, ...lines, ...(content_cut_at_line ? ['…'.padStart(8)] : []), ''].join('\n');
}

export function addStatusCommand(program: CliCommand): void {
  program
    .subcommand('status', 'show each project and how far its index is')
    .example('status --project .')
    .projectOption('one project, in detail')
    .groupOption('only the projects of a group')
    .jsonOption()
    .onRun<TargetOptions>(async (options) => {
      const { project, group } = options;
      const input = project
        ? { project: projectName(project), group }
        : { kind: 'projects', group };
      const client = new HubClient(options);
      const { reply, text } = await client.ask<StatusReply>('status', input);
      printResult(options, reply, text);
      if (options.json || group) return;
      const here = await client
        .admin('sync.locate', { project: projectName(project) })
        .catch(ignoreHubError);
      if (here) await remarkIfBehind(client, here);
    });
}
