import { type Command, Option } from 'commander';
import { LOG_LEVELS, WATCHERS } from '../../settings/choices.ts';
import { addCommand, collect, onRun, wholeNumber } from '../command-parts.ts';
import { addHubOptions } from '../hub-options.ts';
import type { ServeOptions } from '../run-hub.ts';

export function addServeCommand(program: Command): void {
  const serve = addCommand(program, 'serve', 'run the hub', 'serve --workspace ~/code/api --port 0')
    .option('--workspace <path>', 'register a folder as a project; may be repeated', collect)
    .addOption(
      new Option('--port <number>', 'the port; 0 picks a free one (default: 39730)')
        .argParser(wholeNumber(65_535))
        .env('REPOHUB_PORT'),
    )
    .option(
      '--enable-runner',
      'run the catalog entries of these --workspace projects without approval',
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
  addHubOptions(serve);

  onRun<ServeOptions>(serve, async (options) => {
    // No other command should pay for loading the server.
    const { runHub } = await import('../run-hub.ts');
    await runHub(options);
  });
}
