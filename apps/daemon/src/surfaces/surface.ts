import type { ToolAnnotations } from '@repohub/core';
import type { JsonSchema } from '@repohub/core/schemas';
import type { Principal } from '../auth/principal.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import type { ToolResult } from '../dispatch/tool-result.ts';

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations: ToolAnnotations;
}

/** One way of showing the tools to a client. It shows and runs only what the token may call. */
export interface Surface {
  list(principal: Principal): ListedTool[];
  /** Lines for the server's instructions, which say when to use each tool, and where it looks. */
  guide(principal: Principal): string[];
  call(name: string, given: unknown, caller: Caller): Promise<ToolResult>;
}

export const PROJECT_ADVICE =
  'Pass project: your working directory as an absolute path (right in a worktree too), or an ' +
  'alias. group searches several projects; "all" is every one.';

export function typedSurface(dispatcher: Dispatcher): Surface {
  return {
    list: (principal) =>
      dispatcher.toolsFor(principal).map(({ tool, schema }) => ({
        name: tool.name,
        description: tool.description,
        inputSchema: advertise(schema) as ListedTool['inputSchema'],
        annotations: tool.annotations,
      })),
    guide: (principal) => [
      ...dispatcher.toolsFor(principal).map(({ tool }) => `- ${tool.name}: ${tool.whenToUse}`),
      PROJECT_ADVICE,
    ],
    call: (name, given, caller) => dispatcher.call(name, given, caller),
  };
}

/**
 * What `tools/list` shows, which every prompt pays for: names, types and choices. It does not
 * forbid other keys, because host plugins add some.
 */
export function advertise(schema: JsonSchema): JsonSchema {
  const { type, enum: choices, properties, required, items } = schema;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, advertise(field)]);
  return {
    type,
    enum: choices,
    properties: properties && Object.fromEntries(fields),
    required,
    items: items && advertise(items),
  };
}
