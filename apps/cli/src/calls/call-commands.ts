import { text as readText } from 'node:stream/consumers';
import { HubError, isRecord, messageOf } from '@repohub/core';
import type { ToolResult } from '@repohub/daemon/client';
import type { CliCommand } from '../command-parts.ts';
import { HubClient } from '../hub-client.ts';
import { print, printResult } from '../output.ts';

const MAX_INPUT_BYTES = 16 * 1024 * 1024;

export function addCallCommand(program: CliCommand): void {
  program
    .subcommand(
      'call <tool> [json]',
      'call a tool as an agent would; "-" reads the JSON from stdin',
    )
    .example(`call workspace_search '{"pattern":"TODO","output":"count"}'`)
    .option('--json', 'print the structured result in place of the text')
    .onRun<object, [string, string | undefined]>(async (options, tool, json = '{}') => {
      const input = parseArguments(json === '-' ? await readText(process.stdin) : json);
      const result = await callFromHere(new HubClient(options), tool, input);
      const text = result.content[0]?.text ?? '';
      if (!result.isError) return printResult(options, result.structuredContent, text);
      // A program gets the failure's JSON, which is hard for a person to read.
      const { code, message } = JSON.parse(text);
      print(process.stdout.isTTY && !options.json ? `${message} (${code})` : text);
      process.exitCode = 1;
    });
}

/**
 * The current folder is sent only if the hub cannot choose a project without it, so a script works
 * from any folder.
 */
async function callFromHere(client: HubClient, tool: string, input: object): Promise<ToolResult> {
  const codeOf = ({ isError, content }: ToolResult): unknown =>
    isError && JSON.parse(content[0]?.text ?? '{}').code;
  const plain = await client.call(tool, input);
  if (codeOf(plain) !== 'scope_required') return plain;
  const fromHere = await client.call(tool, { cwd: process.cwd(), ...input });
  return codeOf(fromHere) === 'project_not_registered' ? plain : fromHere;
}

function parseArguments(json: string): Record<string, unknown> {
  try {
    const input: unknown = JSON.parse(json);
    if (isRecord(input)) return input;
    throw new Error('it is not an object');
  } catch (error) {
    throw new HubError(
      'invalid_argument',
      `The arguments must be a JSON object: ${messageOf(error)}.`,
    );
  }
}

export function addRenderResultCommand(program: CliCommand): void {
  program
    .subcommand(
      'render-result',
      'drop from a captured tool result the text that only repeats its structured part',
    )
    .example('render-result < result.json')
    .onRun(async () => {
      const chunks: Buffer[] = [];
      let length = 0;
      for await (const chunk of process.stdin) {
        length += chunk.length;
        if (length > MAX_INPUT_BYTES)
          throw new HubError('limit_exceeded', 'The input is larger than 16 MiB.');
        chunks.push(chunk);
      }
      const { withoutEchoes } = await import('./result-filter.ts');
      print(withoutEchoes(Buffer.concat(chunks)));
    });
}
