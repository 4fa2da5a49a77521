import {
  defineTool,
  plural,
  projectOf,
  refuseRemotePath,
  renderWarnings,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { queryInput, type RecordsReply } from './query/query-input.ts';
import type { RecordService } from './record-service.ts';
import type { RecordJob } from './records.ts';
import { renderListed, renderRecord } from './views/record-item.ts';
import {
  checkpointInput,
  importInput,
  memoInput,
  type WriteReply,
} from './writing/write-inputs.ts';

/** Every revision is kept, so no write destroys anything. */
const WRITES = {
  annotations: { readOnlyHint: false, destructiveHint: false },
  render: renderWrite,
};

export function recordTools(service: RecordService): Tool[] {
  return [
    defineTool({
      name: 'project_records',
      description:
        "Search or read saved memos and checkpoints; a stale memo's code has changed. It has " +
        'evidence too. Search, then get by id.',
      whenToUse:
        'before a task, see what earlier agents learned. You can resume their checkpoint. Rely on ' +
        'a fresh memo; get a stale one to see the diff, then correct or reconfirm it.',
      input: queryInput,
      daily: ['query', 'id'],
      aliases: { limit: 'item_limit' },
      scope: 'hub.read',
      annotations: { readOnlyHint: true },
      render: renderRecords,
      mentionsAdoption: ({ items }) => items.length === 0,
      async handler(input, call) {
        const { owner, deadline } = call;
        if (input.cursor) return service.run('nextPage', { input, owner, deadline });
        return service.run('query', { ...(await jobFor(input, call)), owner });
      },
    }),
    defineTool({
      ...WRITES,
      name: 'memo_write',
      description:
        'Save what the code does not tell, for later agents. anchors (path, path:10-20, ' +
        'path#Name) tie it to code; reconfirm accepts a change.',
      whenToUse:
        'keep a decision, failed attempt or limitation. Give a title, and anchor it to the lines ' +
        'that it rests on.',
      input: memoInput,
      daily: ['title', 'content', 'anchors', 'mode', 'id', 'expected_revision', 'reconfirm'],
      scope: 'hub.records.write',
      handler: async (input, call) => {
        for (const anchor of input.anchors ?? []) refuseRemotePath(anchor, call.remotes());
        return service.run('writeMemo', await jobFor(input, call));
      },
    }),
    defineTool({
      ...WRITES,
      name: 'checkpoint_write',
      description: 'Save where a task stands, to resume it later.',
      whenToUse:
        'before leaving a task unfinished, save its goal, what changed and the next action.',
      input: checkpointInput,
      scope: 'hub.records.write',
      handler: async (input, call) => service.run('writeCheckpoint', await jobFor(input, call)),
    }),
    defineTool({
      ...WRITES,
      name: 'check_report_import',
      description: 'Keep a JUnit or check-report.v1 result as evidence.',
      whenToUse: 'record a test report that you produced, straight after the run.',
      input: importInput,
      scope: 'hub.reports.import',
      handler: async (input, call) => service.run('importReport', await jobFor(input, call)),
    }),
  ];
}

async function jobFor<Input>(input: Input, call: ToolCall): Promise<RecordJob<Input>> {
  return { input, project: await projectOf(call), deadline: call.deadline };
}

function renderRecords(reply: RecordsReply): string {
  const { items, counts, metadata, next_cursor } = reply;
  const lines = items.flatMap(
    metadata.mode === 'list' && !metadata.full_view ? renderListed : renderRecord,
  );
  const isSingle = metadata.mode !== 'search' && metadata.mode !== 'list' && reply.status === 'ok';
  if (!isSingle) {
    const total = `${plural(counts.matched ?? 0, 'record')}, project ${metadata.project}.`;
    lines.push(counts.relation === 'exact' ? total : `Partial: at least ${total}`);
  }
  lines.push(...renderWarnings(reply.warnings));
  if (next_cursor) lines.push(`More: cursor=${next_cursor}`);
  return lines.join('\n');
}

function renderWrite({ status, record, duplicate, warnings }: WriteReply): string {
  const receipt = `${status} id=${record.id} revision=${record.revision}`;
  return [
    duplicate ? `${receipt} duplicate=true` : receipt,
    ...(record.payload ? renderRecord(record) : []),
    ...renderWarnings(warnings),
  ].join('\n');
}
