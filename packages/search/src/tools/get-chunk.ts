import { defineTool, HubError, pathField, type Tool, targetFields } from '@repohub/core';
import { z } from 'zod';
import { renderChunk } from '../rendering/render-code.ts';
import type { SearchService } from '../search-service.ts';
import { noteMemos } from './cited-hits.ts';
import { type ChunkReply, factsOf } from './code-replies.ts';
import { chunkIdOf, locate, resolveChunkId, targetOf } from './code-scope.ts';

const MAX_CONTEXT_LINES = 20;

const input = z.strictObject({
  chunk_id: pathField
    .optional()
    .describe('`path#name`, as `search`, `find` and `explore` give it.'),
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
    description: 'The present text of one symbol, by chunk_id (path#name). Ids outlast edits.',
    whenToUse: 'read one function or type rather than its whole file.',
    input,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderChunk,

    async handler(given, call): Promise<ChunkReply> {
      const givenId = given.chunk_id ?? given.chunk_ref;
      if (givenId === undefined) throw new HubError('invalid_argument', 'chunk_id is required.');
      const { project, id, namesProject } = await resolveChunkId(givenId, 'chunk_id', call);
      const asked = given.context_lines ?? 0;
      const contextLines = Math.min(asked, MAX_CONTEXT_LINES);
      const job = { project, id, field: 'chunk_id', contextLines, deadline: call.deadline };
      const { path, chunk, content, docComment, before, after } = await service.run(
        'readChunk',
        job,
      );

      const target = targetOf(project, namesProject);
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
      await noteMemos(service.memos, [{ project, path, items: [reply] }]);
      return reply;
    },
  });
}
