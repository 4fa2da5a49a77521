import {
  defineTool,
  limitField,
  pathField,
  projectOf,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import * as z from 'zod';
import { checkpointTool } from '../checkpoints/checkpoint-tool.ts';
import { importTool } from '../imported-reports/import-tool.ts';
import { memoTool } from '../memos/memo-tool.ts';
import { queryTool } from '../query/query-tool.ts';
import type { RecordService } from '../record-service.ts';
import { renderBackup } from '../rendering/index.ts';
import type { Task } from '../threads/record-thread.ts';
import { WRITES } from '../writing/write-tool.ts';

const BACKUP_TIME_LIMIT_MS = 30 * 60_000;

export function recordTools(service: RecordService): Tool[] {
  return [
    queryTool(async (input, call) => {
      const { owner, deadline } = call;
      if (input.cursor) return service.run('nextPage', { input, owner, deadline });
      return service.run('query', { ...(await taskFor(input, call)), owner });
    }),
    memoTool(async (input, call) => service.run('writeMemo', await taskFor(input, call))),
    checkpointTool(async (input, call) =>
      service.run('writeCheckpoint', await taskFor(input, call)),
    ),
    importTool(async (input, call) => service.run('importReport', await taskFor(input, call))),
    backupTool(service),
  ];
}

async function taskFor<Input>(input: Input, call: ToolCall): Promise<Task<Input>> {
  return { input, project: await projectOf(call), deadline: call.deadline };
}

const backupInput = z.strictObject({
  destination: pathField.describe('An existing folder, by its absolute path.'),
  byte_limit: limitField(2 ** 32).describe(
    'The most bytes, packed or unpacked; 1 GiB if not given.',
  ),
  project: targetFields.project,
});

function backupTool(service: RecordService): Tool {
  return defineTool({
    name: 'memory_backup',
    description: "Export a project's records as a zip, into an existing folder outside it.",
    whenToUse: "export a project's records when the person asks for a backup.",
    input: backupInput,
    scope: 'hub.export',
    annotations: WRITES,
    timeLimitMs: BACKUP_TIME_LIMIT_MS,
    render: renderBackup,
    async handler({ destination, byte_limit }, call) {
      return service.maintain('export', {
        project: await projectOf(call),
        projects: call.everyProject().projects,
        destination,
        byteLimit: byte_limit,
      });
    },
  });
}
