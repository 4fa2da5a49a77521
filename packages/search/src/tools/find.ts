import { defineTool, limitField, pathField, type Tool, targetFields } from '@repohub/core';
import * as z from 'zod';
import { renderResults } from '../rendering/render-code.ts';
import type { SearchService } from '../search-service.ts';
import { CHUNK_KINDS } from '../symbols/outline.ts';
import type { FindReply } from './code-replies.ts';
import { Finder } from './finder.ts';

const input = z.strictObject({
  symbol: z
    .string()
    .trim()
    .min(1)
    .max(1024)
    .refine((text) => !/[\0\n]/.test(text), 'must be on one line, with no NUL')
    .describe(
      'A name such as `add` or `Cart.add`. For imports a file; for dependents a file, module or name.',
    ),
  kind: z
    .enum(['definition', 'usages', 'imports', 'dependents'])
    .default('definition')
    .describe('What to find.'),
  limit: limitField(200).describe('The most results; 20 if not given, and 200 for imports.'),
  definition_kind: z
    .enum(CHUNK_KINDS)
    .exclude(['Impl', 'Block'])
    .optional()
    .describe('Only definitions of this kind.'),
  filter_path: pathField.optional().describe('The folder or file to look in.'),
  ...targetFields,
});

export type FindInput = z.output<typeof input>;

export function findTool(service: SearchService): Tool {
  return defineTool({
    name: 'find',
    description:
      "A symbol's definition (Name or Type.name) or usages (code only, matched by name); a file's " +
      'imports; the dependents that import a file or module.',
    whenToUse: 'go to a definition, list usages with their enclosing symbols, or follow imports.',
    input,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderResults,

    async handler(given, call): Promise<FindReply> {
      return new Finder(service, await call.target(), given, call.deadline)[given.kind]();
    },
  });
}
