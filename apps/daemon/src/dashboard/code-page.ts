/** One file as it is now, and what the hub knows of a symbol in it. */

import type { MemoNote, Project } from '@repohub/core';
import type { ChunkReply, FoundSymbol, ReferenceReply } from '@repohub/search/tools';
import * as z from 'zod';
import { required } from '../capabilities.ts';
import { defineOperation } from '../define-operation.ts';
import { callTool, nextDeadline, type PageContext, projectNamed, text } from './page-context.ts';

const MAX_REFERENCES = 200;
/** How much of a remote's file is read on each side of a line. */
const REMOTE_LINES = 200;

export const codePage = {
  file: defineOperation({
    input: z.strictObject({ project: text, path: text }),
    async handler({ project: alias, path }, context: PageContext) {
      const project = projectNamed(context, alias);
      const search = required(context.services.capabilities, 'search');
      const file = await search.run('readWholeFile', { project, path, deadline: nextDeadline() });
      return { ...file, memos: await memosOn(context, project, [{ path: file.path, lines: [] }]) };
    },
  }),
  'remote-file': defineOperation({
    input: z.strictObject({ path: text, line: z.int().min(1) }),
    handler: ({ path, line }, context: PageContext) =>
      callTool<ChunkReply>(context, 'get_chunk', {
        chunk_id: `${path}:${Math.max(1, line - REMOTE_LINES)}-${line + REMOTE_LINES}`,
      }),
  }),
  symbol: defineOperation({
    /** A name, or a chunk id. */
    input: z.strictObject({ project: text, symbol: text }),
    async handler(input, context: PageContext) {
      const [{ results: definitions }, references] = await Promise.all([
        callTool<{ results: FoundSymbol[] }>(context, 'find', input),
        callTool<ReferenceReply>(context, 'find', {
          ...input,
          kind: 'usages',
          limit: MAX_REFERENCES,
        }),
      ]);
      const hits = [...new Set(definitions.map(({ path }) => path))].map((path) => ({
        path,
        lines: definitions.filter((each) => each.path === path).flatMap(linesOf),
      }));
      const memos = await memosOn(context, projectNamed(context, input.project), hits);
      return { definitions, references, memos };
    },
  }),
};

function linesOf({ start_line, end_line }: FoundSymbol): number[] {
  return Array.from({ length: end_line - start_line + 1 }, (_, at) => start_line + at);
}

async function memosOn(
  { services }: PageContext,
  project: Project,
  hits: { path: string; lines: number[] }[],
): Promise<MemoNote[]> {
  return (
    services.capabilities.records?.memosCiting(project, hits, nextDeadline(), 'covering') ?? []
  );
}
