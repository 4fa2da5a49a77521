import { defineTool, limitField, pathField, type Tool, targetFields } from '@repohub/core';
import { GlobFilter } from '@repohub/core/files';
import * as z from 'zod';
import { renderResults } from '../rendering/render-code.ts';
import type { SearchService } from '../search-service.ts';
import type { LiteralReply, RankedReply } from './code-replies.ts';
import { searchLiterally } from './search-literally.ts';
import { searchRanked } from './search-ranked.ts';

const input = z.strictObject({
  query: z
    .string()
    .max(2000)
    .refine((text) => text.trim() !== '' && !text.includes('\0'), 'must not be blank or hold a NUL')
    .describe('A question, some words, or a name.'),
  mode: z
    .enum(['semantic', 'literal'])
    .default('semantic')
    .describe('Ranked chunks, or matching lines.'),
  limit: limitField(200).describe('The most results; 10 if not given, and 20 in mode `literal`.'),
  semantic_mode: z
    .enum(['auto', 'semantic', 'lexical', 'hybrid'])
    .default('auto')
    .describe('Vectors alone, words alone, or both. `auto` is `hybrid`.'),
  compact: z.boolean().default(true).describe("With `false`, each result has its chunk's text."),
  filter_path: pathField.optional().describe('The folder or file to search.'),
  min_score: z
    .number()
    .min(0)
    .optional()
    .describe('Leaves out results below it; scores run from 0 to 1.'),
  regex: z.boolean().default(false).describe('In mode `literal`: the query is a Rust regex.'),
  phrase: z
    .boolean()
    .default(false)
    .describe('In mode `literal`: only this very text, with no fallback.'),
  file_glob: pathField.max(1024).optional().describe('A glob of the files to search.'),
  language: z.string().max(64).optional().describe('A language, or a file name ending.'),
  format: z
    .enum(['json', 'grep'])
    .optional()
    .describe('Without effect: the text is like grep, and the structured result is JSON.'),
  ...targetFields,
});

export type CodeSearchInput = z.output<typeof input>;

export function searchTool(service: SearchService): Tool {
  return defineTool({
    name: 'search',
    description:
      'Ranked code search: ask in words or by name, get the best functions and types, with ids ' +
      'for get_chunk. compact=false adds their text. mode=literal matches text or a regex.',
    whenToUse:
      'find code by what it does, when you do not know its name. low_confidence means: use other words.',
    input,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderResults,

    async handler(given, call): Promise<RankedReply | LiteralReply> {
      // A broken glob is refused here, where the argument's own name is known.
      if (given.file_glob) new GlobFilter([given.file_glob], [], 'file_glob');
      const target = await call.target();
      return (given.mode === 'literal' ? searchLiterally : searchRanked)(
        service,
        target,
        given,
        call,
      );
    },
  });
}
