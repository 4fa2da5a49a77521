import { projectOf, type Tool, type ToolCall } from '@repohub/core';
import { checkpointTool } from './checkpoints/checkpoint-tool.ts';
import { importTool } from './imported-reports/import-tool.ts';
import { memoTool } from './memos/memo-tool.ts';
import { queryTool } from './query/query-tool.ts';
import type { RecordService } from './record-service.ts';
import type { RecordJob } from './records.ts';

export function recordTools(service: RecordService): Tool[] {
  return [
    queryTool(async (input, call) => {
      const { owner, deadline } = call;
      if (input.cursor) return service.run('nextPage', { input, owner, deadline });
      return service.run('query', { ...(await jobFor(input, call)), owner });
    }),
    memoTool(async (input, call) => service.run('writeMemo', await jobFor(input, call))),
    checkpointTool(async (input, call) =>
      service.run('writeCheckpoint', await jobFor(input, call)),
    ),
    importTool(async (input, call) => service.run('importReport', await jobFor(input, call))),
  ];
}

async function jobFor<Input>(input: Input, call: ToolCall): Promise<RecordJob<Input>> {
  return { input, project: await projectOf(call), deadline: call.deadline };
}
