import { clearableText, defineTool, type Tool, type ToolCall } from '@repohub/core';
import * as z from 'zod';
import {
  lastWriteFields,
  renderWrite,
  textList,
  WRITES,
  type WriteReply,
  writeFields,
} from '../writing/write-tool.ts';

const text = clearableText.optional();

const checkpointInput = z.strictObject({
  ...writeFields,
  goal: z.string().optional().describe('What the task is. `create` needs it.'),
  next_action: text.describe('What to do first on return.'),
  change_summary: text.describe('What has been done. It is never inferred from Git.'),
  remaining_checks: textList,
  risks: textList,
  background_refs: textList.describe('Memos to read first, as `record:ID`.'),
  run_refs: textList,
  baseline_commit: text.describe('On `create`, HEAD if not given.'),
  dirty: z.boolean().optional().describe("On `create`, Git's answer if not given."),
  ...lastWriteFields,
});

export type CheckpointInput = z.output<typeof checkpointInput>;

export function checkpointTool(
  handler: (input: CheckpointInput, call: ToolCall) => Promise<WriteReply>,
): Tool {
  return defineTool({
    name: 'checkpoint_write',
    description: 'Save where a task stands, to resume it later.',
    whenToUse: 'before leaving a task unfinished, save its goal, what changed and the next action.',
    input: checkpointInput,
    scope: 'hub.records.write',
    annotations: WRITES,
    render: renderWrite,
    handler,
  });
}
