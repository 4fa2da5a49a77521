import { LOG_LEVELS, RESULT_MODES, TOOL_SURFACES, WATCHERS } from '@repohub/daemon/settings';
import { Option } from 'commander';
import { type CliCommand, collect, wholeNumber } from '../command-parts.ts';
import type { ServeOptions } from './run-hub.ts';

export function addServeCommand(program: CliCommand): void {
  const serve = program
    .subcommand('serve', 'run the hub')
    .example('serve --workspace ~/code/api --port 0');
  addServeOptions(serve);
  serve.addOption(new Option('--on-demand').hideHelp());
  serve.onRun<ServeOptions>(async (options) => {
    // No other command should pay for loading the server.
    const { runHub } = await import('./run-hub.ts');
    await runHub(options);
  });
}

/** Gives the options that it added. */
export function addServeOptions(command: CliCommand): Option[] {
  const earlier = command.options.length;
  command
    .option('--workspace <path>', 'register a folder as a project; may be repeated', collect)
    .addOption(portOption())
    .option(
      '--enable-runner',
      'run the catalog entries of these --workspace projects without approval',
    );
  for (const option of embeddingsOptions()) command.addOption(option);
  command
    .addOption(
      new Option('--watcher <backend>', 'how changes are noticed')
        .choices(WATCHERS)
        .env('REPOHUB_WATCHER'),
    )
    .addOption(
      new Option('--log-level <level>', 'what goes to stderr')
        .choices(LOG_LEVELS)
        .env('REPOHUB_LOG_LEVEL'),
    );
  addHubOptions(command);
  return command.options.slice(earlier);
}

export function profileOption(meaning: string): Option {
  return new Option('--profile <file>', meaning).env('REPOHUB_PROFILE');
}

export function portOption(): Option {
  return new Option('--port <number>', 'the port; 0 picks a free one (default: 39730)')
    .argParser(wholeNumber(65_535))
    .env('REPOHUB_PORT');
}

export function embeddingsOptions(): Option[] {
  const sources =
    'off, a Model2Vec model by Hugging Face name or folder, or an OpenAI-compatible URL (default: minishlab/potion-code-16M-v2)';
  return [
    new Option('--embeddings <source>', sources).env('REPOHUB_EMBEDDINGS'),
    new Option('--embeddings-model <name>', 'the model to ask an embeddings URL for').env(
      'REPOHUB_EMBEDDINGS_MODEL',
    ),
  ];
}

/** The options that `serve` and `mcp` both have. */
export function addHubOptions(command: CliCommand): void {
  command
    .addOption(profileOption("a YAML file of the hub's settings"))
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
      new Option('--tool-surface <surface>', 'every tool, five that reach them, or the daily ones')
        .choices(TOOL_SURFACES)
        .env('REPOHUB_TOOL_SURFACE'),
    )
    .addOption(
      new Option('--result-content <mode>', 'what replies hold')
        .choices(RESULT_MODES)
        .env('REPOHUB_RESULT_CONTENT'),
    );
}
