import { type Command, Option } from 'commander';
import { LOG_LEVELS, RESULT_MODES, WATCHERS } from '../../settings/choices.ts';
import { addCommand, collect, onRun, wholeNumber } from '../command-parts.ts';
import type { ServeOptions } from '../run-hub.ts';

export function addServeCommand(program: Command): void {
  const serve = addCommand(program, 'serve', 'run the hub', 'serve --workspace ~/code/api --port 0')
    .option('--workspace <path>', 'register a folder as a project; may be repeated', collect)
    .addOption(
      new Option('--port <number>', 'the port; 0 picks a free one (default: 39730)')
        .argParser(wholeNumber(65_535))
        .env('REPOHUB_PORT'),
    )
    .addOption(new Option('--profile <file>', 'a YAML file of settings').env('REPOHUB_PROFILE'))
    .option(
      '--enable-runner',
      'run the catalog entries of these --workspace projects without approval',
    )
    .option('--enable-cache', 'let entries with a cache_policy store and reuse their outputs')
    .option(
      '--catalog-root <path>',
      'where manifests are: a folder of each project, or an absolute private one; may be repeated (default: catalog)',
      collect,
    )
    .option(
      '--candidate-root <path>',
      'where the audit looks for scripts with no entry; may be repeated (default: tools, scripts)',
      collect,
    )
    .addOption(
      new Option(
        '--embeddings <source>',
        'off, a Model2Vec model by Hugging Face name or folder, or an OpenAI-compatible URL (default: minishlab/potion-code-16M-v2)',
      ).env('REPOHUB_EMBEDDINGS'),
    )
    .addOption(
      new Option('--embeddings-model <name>', 'the model to ask an embeddings URL for').env(
        'REPOHUB_EMBEDDINGS_MODEL',
      ),
    )
    .option(
      '--symbol-index <path>',
      'a ctags or symbol-index.v1 file in each project; may be repeated',
      collect,
    )
    .addOption(
      new Option('--result-content <mode>', 'what replies hold')
        .choices(RESULT_MODES)
        .env('REPOHUB_RESULT_CONTENT'),
    )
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

  onRun<ServeOptions>(serve, async (options) => {
    // No other command should pay for loading the server.
    const { runHub } = await import('../run-hub.ts');
    await runHub(options);
  });
}
