import {
  defineTool,
  HubError,
  nameSome,
  noteMemos,
  pathField,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import * as z from 'zod';
import type { SearchService } from '../../service/search-service.ts';
import { type ChunkReply, type FoundSymbol, factsOf, renderChunk } from '../common/code-replies.ts';
import { chunkIdOf, locate, resolveChunkId } from '../common/roots.ts';
import { Finder } from './find.ts';

const MAX_CONTEXT_LINES = 20;
const NAME = /^[\w$]+(?:(?:\.|::)[\w$]+)*$/;
/** Words with spaces, which are neither `path#name` nor `path:line`. */
const TITLE = /^(?!.*(?:#|:\d+$)).* /;

const input = z.strictObject({
  chunk_id: pathField
    .optional()
    .describe(
      '`path#name`, as `search`, `find` and `explore` give it; `path:line`; or a name that is defined once.',
    ),
  chunk_ref: pathField.optional().describe('Another name for `chunk_id`.'),
  context_lines: z
    .int()
    .min(0)
    .optional()
    .describe('Lines to add before and after it; more than 20 count as 20.'),
  ...targetFields,
});

export function getChunkTool(service: SearchService): Tool {
  return defineTool({
    name: 'get_chunk',
    description:
      'The present text of one symbol. chunk_id: path#name (it outlasts edits), path:line, or a unique name.',
    whenToUse:
      'read one function or type rather than its whole file, as at a line of a stack trace.',
    input,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderChunk,

    async handler(given, call): Promise<ChunkReply> {
      const givenId = given.chunk_id ?? given.chunk_ref;
      if (givenId === undefined) throw new HubError('invalid_argument', 'chunk_id is required.');
      const fullId =
        NAME.test(givenId) || TITLE.test(givenId)
          ? await idOfName(service, givenId, call)
          : givenId;
      const { project, id, target } = await resolveChunkId(fullId, 'chunk_id', call);
      const asked = given.context_lines ?? 0;
      const contextLines = Math.min(asked, MAX_CONTEXT_LINES);
      const job = { project, id, field: 'chunk_id', contextLines, deadline: call.deadline };
      const { path, chunk, content, docComment, before, after } = await service.run(
        'readChunk',
        job,
      );

      const reply: ChunkReply = {
        chunk_id: chunkIdOf(target, project, path, chunk),
        ...locate(target, project, path),
        ...factsOf(chunk),
        content: content.text,
        doc_comment: docComment || undefined,
        context_before: before || undefined,
        context_after: after || undefined,
        context_lines_clamped: asked > contextLines || undefined,
      };
      if (content.cutAtLine) {
        reply.note = `The text is cut at line ${content.cutAtLine}. explore lists the symbols in it.`;
      }
      await noteMemos(service.needs.memos, [{ project, path, items: [reply] }]);
      return reply;
    },
  });
}

/** Finds the id of a name that is defined once. A near match comes back to be refused. */
async function idOfName(service: SearchService, name: string, call: ToolCall): Promise<string> {
  const query = { symbol: name, kind: 'definition' } as const;
  const found = await new Finder(service, await call.target(), query, call.deadline).definition(
    call,
  );
  const ids = (found.results as FoundSymbol[]).flatMap(({ chunk_id }) => chunk_id ?? []);
  const [only] = ids;
  if (!only || (found.note && !found.has_more)) return name;
  if (ids.length === 1 && !found.warnings?.length) return only;
  const message = `${JSON.stringify(name)} may be defined more than once. Give one of: ${nameSome(ids)}.`;
  throw new HubError('invalid_argument', message, { candidates: ids });
}
