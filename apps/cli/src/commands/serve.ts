import { LOG_LEVELS, WATCHERS } from '@repohub/daemon/settings/choices';
import { type Command, Option } from 'commander';
import { addCommand, collect, onRun, wholeNumber } from '../command-parts.ts';
import { addHubOptions } from '../hub-options.ts';
import type { ServeOptions } from '../run-hub.ts';

export function addServeCommand(program: Command): void {
  const serve = addCommand(
    program,
    'serve',
    'run the hub',
    'serve --workspace ~/code/api --port 0',
  );
  addServeOptions(serve);
  onRun<ServeOptions>(serve, async (options) => {
    // No other command should pay for loading the server.
    const { runHub } = await import('../run-hub.ts');
    await runHub(options);
  });
}

/** Gives the options that it added. */
export function addServeOptions(command: Command): Option[] {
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
