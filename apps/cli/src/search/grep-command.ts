import path from 'node:path';
import { renderWarnings } from '@repohub/core';
import type { SearchItem, SearchReply } from '@repohub/search/tools';
import {
  type CliCommand,
  collect,
  projectName,
  type TargetOptions,
  wholeNumber,
} from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { EXIT_FAILURE, EXIT_NO_MATCH, print, remark } from '../output.ts';

interface GrepOptions extends TargetOptions {
  fixedStrings?: boolean;
  filename?: boolean;
  caseSensitive?: boolean;
  ignoreCase?: boolean;
  multiline?: boolean;
  glob?: string[];
  context?: number;
  filesWithMatches?: boolean;
  count?: boolean;
  hidden?: boolean;
  ignore: boolean;
  generated?: boolean;
  vendor?: boolean;
  encoding?: string;
  maxMatches?: number;
}

const LARGEST_PAGE = { item_limit: 500, byte_limit: 1_048_576, time_limit_ms: 30_000 };

export function addGrepCommand(program: CliCommand): void {
  program
    .subcommand(
      'grep <pattern> [path]',
      'search with a regex; paths are printed from the project root',
    )
    .example(`grep -C 2 -g '*.ts' 'retry\\w+' src`)
    .option('-F, --fixed-strings', 'the pattern is plain text')
    .option('--filename', 'the pattern is part of a path')
    .option('-s, --case-sensitive', 'letter case must match')
    .option('-i, --ignore-case', 'letter case need not match (the default)')
    .option('-U, --multiline', 'a match may span lines')
    .option(
      '-g, --glob <glob>',
      'search only these files, or with "!" not these; may be repeated',
      collect,
    )
    .option('-C, --context <lines>', 'show lines around each match', wholeNumber(20))
    .option('-l, --files-with-matches', 'print only paths')
    .option('-c, --count', 'print the number of matching lines in each file')
    .option('-n, --line-number', 'print line numbers (the default)')
    .option('--hidden', 'include hidden files')
    .option('--no-ignore', 'include ignored files')
    .option('--generated', 'include folders named generated, dist or build')
    .option('--vendor', 'include folders named vendor or node_modules')
    .option('-E, --encoding <name>', "decode files this way; else as the project's setting says")
    .option(
      '--max-matches <number>',
      'stop after this many lines (default: 10000)',
      wholeNumber(1_000_000),
    )
    .projectOption()
    .groupOption()
    .jsonOption()
    .onRun<GrepOptions, [string, string | undefined]>(async (options, pattern, root) => {
      const input = { ...searchArguments(options), ...whereToSearch(options, root), pattern };
      const reply = await readAllPages(new HubClient(options), input);
      if (reply.counts.matched === 0)
        process.exitCode = reply.status === 'partial' ? EXIT_FAILURE : EXIT_NO_MATCH;
      if (options.json) return print(JSON.stringify(reply, null, 2));

      const { renderItems, renderTotals } = await import('@repohub/search/workspace-search-reply');
      if (reply.items.length > 0) print(renderItems(reply.items).join('\n'));
      remark([renderTotals(reply), ...renderWarnings(reply.warnings)].join('\n'));
    });
}

function searchArguments(options: GrepOptions): object {
  const textMode = options.fixedStrings ? 'exact' : 'regex';
  const listing = options.filesWithMatches ? 'files' : 'lines';
  return {
    mode: options.filename ? 'filename' : textMode,
    output: options.count ? 'count' : listing,
    case_sensitive: Boolean(options.caseSensitive && !options.ignoreCase),
    multiline: options.multiline,
    include: options.glob,
    context_lines: options.context,
    hidden: options.hidden,
    ignored: options.ignore ? 'exclude' : 'include',
    generated: options.generated ? 'include' : 'exclude',
    vendor: options.vendor ? 'include' : 'exclude',
    encoding: options.encoding,
    max_matches: options.maxMatches,
    ...LARGEST_PAGE,
  };
}

/**
 * A path is relative to the current folder. If a project or group is named, it is relative to each
 * root.
 */
function whereToSearch({ project, group }: TargetOptions, root: string | undefined): object {
  if (project || group)
    return { project: project && projectName(project), group, root, cwd: process.cwd() };
  return root ? { project: path.resolve(root), root: path.resolve(root) } : { cwd: process.cwd() };
}

async function readAllPages(client: HubClient, input: object): Promise<SearchReply> {
  const items: SearchItem[] = [];
  const warnings = new Map<string, SearchReply['warnings'][number]>();
  for (let next = input; ; ) {
    const { reply } = await client.ask<SearchReply>('workspace_search', next);
    items.push(...reply.items);
    for (const warning of reply.warnings) warnings.set(warning.message, warning);
    if (reply.next_cursor) {
      next = { cursor: reply.next_cursor };
      continue;
    }
    const counts = { ...reply.counts, returned: items.length };
    return { ...reply, items, counts, warnings: [...warnings.values()] };
  }
}
