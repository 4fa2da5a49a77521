/** The daily tools with their daily arguments, and one tool that reaches all the rest. */

import { checkDepth, HubError } from '@repohub/core';
import { asArguments, type JsonSchema, jsonSchemaOf, parseArguments } from '@repohub/core/schemas';
import type { Logger } from 'pino';
import * as z from 'zod';
import { type Principal, requireScope } from '../auth/principal.ts';
import type { Dispatcher, ToolEntry } from '../dispatch/dispatcher.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import {
  failureResult,
  successResult,
  type ToolResult,
  toFailure,
} from '../dispatch/tool-result.ts';
import { advertise, type ListedTool, type Surface } from './surface.ts';

const CALL_TOOL = 'call_tool';
const SENTENCE_END = /\.(?: .*)?$/s;

const input = z.strictObject({
  tool: z.string().max(100).describe('Its name.'),
  arguments: z.record(z.string(), z.unknown()).optional().describe('Its arguments.'),
  help: z.boolean().default(false).describe('Only list all its arguments, also of a listed tool.'),
});
const schema = jsonSchemaOf(input);

export class CoreSurface implements Surface {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly log: Logger,
  ) {}

  list(principal: Principal): ListedTool[] {
    const entries = this.dispatcher.toolsFor(principal);
    const others = entries.map(({ tool }) => tool).filter(({ daily }) => !daily);
    const listed = entries.flatMap(({ tool, schema: whole }) => {
      const { name, daily, annotations } = tool;
      if (!daily) return [];
      const description = `${firstSentence(tool.description)}.`;
      return { name, description, inputSchema: describeSome(whole, daily), annotations };
    });
    if (entries.length === 0) return listed;
    const callTool = {
      name: CALL_TOOL,
      description: `Call another tool: ${others.map(({ name }) => name).join(', ')}.`,
      inputSchema: describeSome(schema, Object.keys(input.shape)),
      annotations: { readOnlyHint: false, destructiveHint: false },
    };
    return [...listed, callTool];
  }

  guide(principal: Principal): string[] {
    const daily = this.dispatcher.toolsFor(principal).filter(({ tool }) => tool.daily);
    return [
      ...daily.map(({ tool }) => `- ${tool.name}: ${firstSentence(tool.whenToUse)}.`),
      `- ${CALL_TOOL}: call a tool that a reply names and you do not have.`,
      "Paths are absolute, or from the project's top. An argument that a reply names works, " +
        'though it is not listed. So does project (an alias or absolute path) to look elsewhere, ' +
        'and in searches group ("all").',
    ];
  }

  async call(name: string, given: unknown, caller: Caller): Promise<ToolResult> {
    if (name !== CALL_TOOL) return this.dispatcher.call(name, given, caller);
    try {
      checkDepth(given);
      const { tool, arguments: inner, help, ...beside } = asArguments(given);
      const asked = parseArguments(input, schema, { tool, arguments: inner, help });
      const entry = this.dispatcher.entryFor(asked.tool, caller.principal);
      if (asked.help) return helpFor(entry, caller);
      // A host's rule to ask before run_execute goes by the name that it sees.
      if (entry.tool.daily && !entry.tool.annotations.readOnlyHint)
        throw new HubError('invalid_argument', `${asked.tool} is listed, so call it directly.`);
      // What a host's hook adds to the call beats what the model wrote inside it.
      return await this.dispatcher.call(asked.tool, { ...asked.arguments, ...beside }, caller);
    } catch (error) {
      return failureResult(toFailure(error, this.log));
    }
  }
}

function firstSentence(text: string): string {
  return text.replace(SENTENCE_END, '').replaceAll('`', '');
}

/** The default and the cap go into the description, since Codex drops those keys of a schema. */
function describeSome(whole: JsonSchema, names: string[]): ListedTool['inputSchema'] {
  const fields = names.map((name) => {
    const field = whole.properties?.[name] ?? {};
    const description = [firstSentence(field.description ?? ''), ...boundsOf(field)].join('; ');
    return [name, { ...advertise(field), description }];
  });
  const properties = Object.fromEntries(fields);
  return { ...advertise(whole), properties } as ListedTool['inputSchema'];
}

function boundsOf({ default: usual, maximum, maxItems }: JsonSchema): string[] {
  const cap = maxItems ?? maximum ?? Number.MAX_SAFE_INTEGER;
  return [
    ...(usual === undefined ? [] : [`default ${usual}`]),
    ...(cap < Number.MAX_SAFE_INTEGER ? [`max ${cap}`] : []),
  ];
}

function helpFor({ tool, schema: whole }: ToolEntry, caller: Caller): ToolResult {
  requireScope(caller.principal, tool.scope);
  const lines = Object.entries(whole.properties ?? {}).map(([name, field]) => {
    const required = whole.required?.includes(name) ? ['required'] : [];
    const facts = [shapeOf(field), ...required, ...boundsOf(field)].join('; ');
    return `${name} (${facts}) ${field.description?.replaceAll('`', '')}`;
  });
  const value = { tool: tool.name, description: tool.description, input_schema: whole };
  const render = (): string => [tool.description, ...lines].join('\n');
  return successResult(caller.resultMode, value, JSON.stringify(value), render);
}

function shapeOf({ type = 'any', enum: choices, items, properties }: JsonSchema): string {
  if (choices) return choices.join('|');
  if (items) return `list of ${shapeOf(items)}`;
  if (!properties) return type;
  const fields = Object.entries(properties).map(([name, field]) => `${name}: ${shapeOf(field)}`);
  return `{${fields.join(', ')}}`;
}
