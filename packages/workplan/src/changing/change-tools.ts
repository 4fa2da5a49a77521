/** The five tools that change a plan. They share one reply. */
import { clearableText, defineTool, type Tool } from '@repohub/core';
import * as z from 'zod';
import { handlerFor, type PlanCall, planFields, TIME_LIMIT_MS } from '../call.ts';
import { nextLines, progressLine, staleLines, taskLines } from '../rendering/index.ts';
import type { ChangeReply } from '../replies.ts';
import { MAX_TASKS } from '../rules/decide.ts';
import { taskIdAt } from '../rules/plan.ts';

const { project, planID, taskID } = planFields;

function filledText(length: number): z.ZodString {
  return z
    .string()
    .max(length)
    .refine((text) => text.trim() !== '', 'must not be blank');
}

const expectedRevision = z.int().min(0).describe('The revision in the last reply.');
const reason = z.string().max(2000).optional();
const longText = clearableText.max(8000);

const taskFields = {
  title: filledText(500),
  description: longText.optional(),
  dependsOn: z
    .array(taskID)
    .max(2000)
    .optional()
    .describe('Task ids, also those that this call gives out.'),
  verification: z
    .array(filledText(1000))
    .max(32)
    .optional()
    .describe('Requirements that the agent attests.'),
  checks: z
    .array(z.string().trim().min(1).max(512))
    .max(16)
    .optional()
    .describe('Catalog entries that the hub must see pass: `unit`, `unit?filter=auth`.'),
};
const newTask = z.strictObject(taskFields);
const newTasks = z
  .array(newTask)
  .max(MAX_TASKS)
  .describe(
    'Each has `title`, and may have `description`, `dependsOn`, `verification` and `checks`.',
  );

const createInput = z.strictObject({
  objective: filledText(4000),
  constraints: z.array(filledText(1000)).max(32).optional(),
  tasks: newTasks.optional(),
  replace: z.boolean().optional().describe("Abandon the session's active plan. It needs `reason`."),
  reason,
  project,
});

const addInput = z.strictObject({ expectedRevision, tasks: newTasks.min(1), project });

const updateInput = z.strictObject({
  expectedRevision,
  taskID,
  status: z.enum(['pending', 'in_progress', 'blocked', 'cancelled']).optional(),
  reason: reason.describe('Needed to block, cancel, reopen or restore, and to remove a check.'),
  notes: longText.optional().describe('Replaces the notes.'),
  ...taskFields,
  title: taskFields.title.optional(),
  project,
});

const result = z.strictObject({
  requirement: z.string().max(1000),
  command: z.string().max(2000).optional(),
  result: z.string().max(4000).optional(),
  passed: z.boolean(),
});

const completeInput = z.strictObject({
  expectedRevision,
  taskID,
  results: z
    .array(result)
    .max(64)
    .optional()
    .describe(
      'For each `verification` entry: `requirement` (its exact text), `passed`, and optionally `command` and `result`.',
    ),
  summary: z.string().max(4000).optional(),
  allowStale: z
    .boolean()
    .optional()
    .describe(
      'Accept a pass made during the task that later edits have outdated. It needs `reason`.',
    ),
  reason,
  project,
});

const resumeInput = z.strictObject({
  planID,
  expectedRevision,
  reason: filledText(2000),
  project,
});

export type NewTask = z.output<typeof newTask>;
export type CreateInput = z.output<typeof createInput>;
export type AddInput = z.output<typeof addInput>;
export type UpdateInput = z.output<typeof updateInput>;
export type CompleteInput = z.output<typeof completeInput>;
export type ResumeInput = z.output<typeof resumeInput>;

interface ChangeHandlers {
  create(call: PlanCall<CreateInput>): Promise<ChangeReply>;
  add(call: PlanCall<AddInput>): Promise<ChangeReply>;
  update(call: PlanCall<UpdateInput>): Promise<ChangeReply>;
  complete(call: PlanCall<CompleteInput>): Promise<ChangeReply>;
  resume(call: PlanCall<ResumeInput>): Promise<ChangeReply>;
}

/** The ledger only grows, so no change destroys anything. */
const CHANGES = {
  scope: 'hub.plan.write',
  annotations: { readOnlyHint: false, destructiveHint: false },
  timeLimitMs: TIME_LIMIT_MS,
  render: renderChange,
} as const;

export function changeTools(handlers: ChangeHandlers): Record<keyof ChangeHandlers, Tool> {
  return {
    create: defineTool({
      ...CHANGES,
      name: 'workplan_create',
      description:
        'Start a plan. Tasks get ids T-001, T-002… checks are catalog ids that must pass for a task to complete.',
      whenToUse:
        'before work of several steps, write its tasks down, with the checks that will prove them.',
      input: createInput,
      handler: handlerFor(handlers.create),
    }),
    add: defineTool({
      ...CHANGES,
      name: 'workplan_add',
      description: 'Append tasks to the plan.',
      whenToUse: 'record work that you discover as new tasks.',
      input: addInput,
      handler: handlerFor(handlers.add),
    }),
    update: defineTool({
      ...CHANGES,
      name: 'workplan_update',
      description:
        'Start, block, cancel, reopen or edit one task. Only given fields change. It never completes one.',
      whenToUse: 'start the next task, or block, cancel or reopen one with a reason.',
      input: updateInput,
      handler: handlerFor(handlers.update),
    }),
    complete: defineTool({
      ...CHANGES,
      name: 'workplan_complete',
      description:
        'Complete a task. Its checks must have passed on the current files, and each verification needs a result.',
      whenToUse: "after your last edit, run the task's checks, then complete it.",
      input: completeInput,
      handler: handlerFor(handlers.complete),
    }),
    resume: defineTool({
      ...CHANGES,
      name: 'workplan_resume',
      description: 'Take over an active plan. Its earlier session loses it.',
      whenToUse: 'take over the plan that is clearly yours; ask the person if several could be.',
      input: resumeInput,
      handler: handlerFor(handlers.resume),
    }),
  };
}

function renderChange(reply: ChangeReply): string {
  const { added = [], addedCount = 0, progress, current, task, nextTask } = reply;
  const shown = [task, nextTask].filter((each) => each !== undefined);
  const isCurrentShown = [...added, ...shown].some(({ id }) => id === current?.id);
  const ready = nextTask?.ready && reply.readyCount === 1 ? [] : reply.ready;
  const more =
    addedCount > added.length
      ? [`… and ${addedCount - added.length} more, up to ${taskIdAt(progress.total - 1)}`]
      : [];
  return [
    progressLine(reply),
    ...added.map(({ id, title }) => `${id} ${id === current?.id ? '[in_progress] ' : ''}${title}`),
    ...more,
    ...shown.flatMap(taskLines),
    ...staleLines(reply),
    ...nextLines({ ...reply, current: isCurrentShown ? undefined : current, ready }),
  ].join('\n');
}
