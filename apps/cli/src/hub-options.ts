import { RESULT_MODES, TOOL_SURFACES } from '@repohub/daemon/settings/choices';
import { type Command, Option } from 'commander';
import { collect } from './command-parts.ts';

/** The options that `serve` and `mcp` both have. */
export function addHubOptions(command: Command): void {
  command
    .addOption(
      new Option('--profile <file>', "a YAML file of the hub's settings").env('REPOHUB_PROFILE'),
    )
    .option('--enable-cache', 'let entries with a cache_policy store and reuse their outputs')
    .option(
      '--catalog-root <path>',
      'where manifests are: a folder of the project, or an absolute private one; may be repeated (default: catalog)',
      collect,
    )
    .option(
      '--candidate-root <path>',
      'where the audit looks for scripts with no entry; may be repeated (default: tools, scripts)',
      collect,
    )
    .option(
      '--rule-file <name>',
      'a file of rules for agents, besides AGENTS.md; may be repeated',
      collect,
    )
    .option(
      '--symbol-index <path>',
      'a ctags or symbol-index.v1 file in the project; may be repeated',
      collect,
    )
    .addOption(
      new Option('--tool-surface <surface>', 'every tool, or five that reach them')
        .choices(TOOL_SURFACES)
        .env('REPOHUB_TOOL_SURFACE'),
    )
    .addOption(
      new Option('--result-content <mode>', 'what replies hold')
        .choices(RESULT_MODES)
        .env('REPOHUB_RESULT_CONTENT'),
    );
}
