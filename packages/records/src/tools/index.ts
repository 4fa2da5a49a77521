import { defineTool, projectOf, type Tool, type ToolCall } from '@repohub/core';
import type { RecordService } from '../record-service.ts';
import { renderBackup, renderRecords, renderWrite } from '../rendering/index.ts';
import type { Task } from '../threads/record-thread.ts';
import { backupInput, checkpointInput, importInput, memoInput, queryInput } from './inputs.ts';

export type { BackupReply, RecordItem, RecordsReply, WriteReply } from '../replies.ts';

const BACKUP_TIME_LIMIT_MS = 30 * 60_000;
/** Every revision is kept, so no write destroys anything. */
const WRITES = { readOnlyHint: false, destructiveHint: false };

export function recordTools(service: RecordService): Tool[] {
  return [queryTool, memoTool, checkpointTool, importTool, backupTool].map((make) => make(service));
}

async function taskFor<Input>(input: Input, call: ToolCall): Promise<Task<Input>> {
  return { input, project: await projectOf(call), deadline: call.deadline };
}

function queryTool(service: RecordService): Tool {
  return defineTool({
    name: 'project_records',
    description:
      "Saved memos, checkpoints and evidence. Search, then get by id. A stale memo's code changed.",
    whenToUse:
      'before starting a task, search for what earlier agents learned, or resume their checkpoint. ' +
      'Rely on a fresh memo; get a stale one to see the diff, then correct or reconfirm it.',
    input: queryInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: true },
    render: renderRecords,
    mentionsAdoption: ({ items }) => items.length === 0,
    async handler(input, call) {
      const { owner, deadline } = call;
      if (input.cursor) return service.run('nextPage', { input, owner, deadline });
      return service.run('query', { ...(await taskFor(input, call)), owner });
    },
  });
}

function memoTool(service: RecordService): Tool {
  return defineTool({
    name: 'memo_write',
    description:
      'Save knowledge. anchors (path, path:10-20, path#Name) tie it to code; reconfirm accepts a change.',
    whenToUse:
      'keep a decision, failed attempt or limitation that the code does not tell. Give a title, ' +
      'and anchor it to the lines that it rests on.',
    input: memoInput,
    scope: 'hub.records.write',
    annotations: WRITES,
    render: renderWrite,
    handler: async (input, call) => service.run('writeMemo', await taskFor(input, call)),
  });
}

function checkpointTool(service: RecordService): Tool {
  return defineTool({
    name: 'checkpoint_write',
    description: 'Save where a task stands, to resume it later.',
    whenToUse: 'before leaving a task unfinished, save its goal, what changed and the next action.',
    input: checkpointInput,
    scope: 'hub.records.write',
    annotations: WRITES,
    render: renderWrite,
    handler: async (input, call) => service.run('writeCheckpoint', await taskFor(input, call)),
  });
}

function importTool(service: RecordService): Tool {
  return defineTool({
    name: 'check_report_import',
    description: 'Keep a JUnit or check-report.v1 result as evidence.',
    whenToUse: 'record a test report that you produced, straight after the run.',
    input: importInput,
    scope: 'hub.reports.import',
    annotations: WRITES,
    render: renderWrite,
    handler: async (input, call) => service.run('importReport', await taskFor(input, call)),
  });
}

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
