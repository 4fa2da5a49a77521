import { defineTool, pagingFields, type Tool, targetFields } from '@repohub/core';
import { callerOf } from '@repohub/core/approvals';
import * as z from 'zod';
import type { RunnerService } from '../runner-service.ts';
import { renderCatalog } from './render-catalog.ts';

const catalogInput = z.strictObject({
  mode: z
    .enum(['search', 'get', 'list', 'audit', 'status'])
    .optional()
    .describe('If not given: `get` with `id`, `search` with `query`, and else `list`.'),
  query: z.string().max(512).optional().describe('Words to look for.'),
  id: z.string().max(128).optional().describe("An entry's id or alias."),
  ...pagingFields,
  project: targetFields.project,
});

export function catalogTool(service: RunnerService): Tool {
  return defineTool({
    name: 'catalog_query',
    description:
      "Find a project's registered checks and commands. get says if one has passed on the current files.",
    whenToUse: 'before running tests, lint or a build, look for its registered entry.',
    input: catalogInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderCatalog,
    async handler(input, call) {
      if (input.cursor)
        return service.run('nextPage', { input, caller: callerOf(call), deadline: call.deadline });
      return service.run('queryCatalog', await service.jobFor(input, call));
    },
  });
}
