import { HubError } from '@repohub/core';
import type { Command } from 'commander';
import { addCommand, onRun } from '../command-parts.ts';
import { print } from '../output.ts';

const MAX_INPUT_BYTES = 16 * 1024 * 1024;

export function addRenderResultCommand(program: Command): void {
  const render = addCommand(
    program,
    'render-result',
    'drop from a captured tool result the text that only repeats its structured part',
    'render-result < result.json',
  );
  onRun(render, async () => {
    const chunks: Buffer[] = [];
    let length = 0;
    for await (const chunk of process.stdin) {
      length += chunk.length;
      if (length > MAX_INPUT_BYTES)
        throw new HubError('limit_exceeded', 'The input is larger than 16 MiB.');
      chunks.push(chunk);
    }
    const { withoutEchoes } = await import('../result-filter.ts');
    print(withoutEchoes(Buffer.concat(chunks)));
  });
}
