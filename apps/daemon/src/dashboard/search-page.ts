/** The searches that agents have, a page at a time. */

import type { RankedReply, SearchReply } from '@repohub/search/tools';
import * as z from 'zod';
import { required } from '../capabilities.ts';
import { defineOperation } from '../define-operation.ts';
import {
  callTool,
  nextDeadline,
  type PageContext,
  pageFields,
  remotesOf,
  text,
} from './page-context.ts';

const PAGE_BYTES = 1_048_576;
const MAX_RANKED = 200;
/** Matches are counted this far beyond the page. */
const COUNTED_MATCHES = 10_000;
const MAX_MATCHES = 1_000_000;
const GLOB = /[*?]|^!/;
const EVERY_FILE = { hidden: true, ignored: 'include', generated: 'include', vendor: 'include' };

const scopeFields = { project: text.optional(), path: text.optional(), ...pageFields };

export const searchPage = {
  search: defineOperation({
    input: z.strictObject({ query: z.string().max(32_000), ...scopeFields }),
    async handler({ query, offset, count, ...scope }, context: PageContext) {
      const limit = Math.min(offset + count + 1, MAX_RANKED);
      const input = { ...scopeOf(context, scope), query, limit, compact: false };
      const reply = await callTool<RankedReply>(context, 'search', input);
      const results = reply.results.slice(offset, offset + count);
      return { ...reply, results, hasMore: reply.results.length > offset + count };
    },
  }),
  grep: defineOperation({
    input: z.strictObject({
      pattern: text,
      mode: z.enum(['exact', 'regex']),
      case_sensitive: z.boolean(),
      hasEveryFile: z.boolean(),
      ...scopeFields,
    }),
    async handler({ project, path, count, hasEveryFile, ...input }, context: PageContext) {
      const reply = await callTool<SearchReply>(context, 'workspace_search', {
        ...scopeOf(context, { project, path }),
        ...input,
        ...(hasEveryFile && EVERY_FILE),
        item_limit: count,
        byte_limit: PAGE_BYTES,
        max_matches: Math.min(input.offset + COUNTED_MATCHES, MAX_MATCHES),
      });
      const { mode, case_sensitive: caseSensitive } = input;
      const job = {
        pattern: { text: input.pattern, isRegex: mode === 'regex', caseSensitive },
        lines: reply.items.map((item) => item.text ?? ''),
        deadline: nextDeadline(),
      };
      // The lines of a pattern that only ripgrep can run go without marks.
      const spans = await required(context.services.capabilities, 'search')
        .run('spansOfMatches', job)
        .catch(() => []);
      return { ...reply, items: reply.items.map((item, at) => ({ ...item, spans: spans[at] })) };
    },
  }),
};

/** Both tools know `path` and `glob`. */
function scopeOf(
  context: PageContext,
  { project, path }: { project?: string; path?: string },
): object {
  const isGroup = !project || remotesOf(context).includes(project);
  return {
    ...(isGroup ? { group: project ?? 'all' } : { project }),
    ...(path && (GLOB.test(path) ? { glob: path } : { path })),
  };
}
