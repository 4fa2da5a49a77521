/** The arguments of the plan's tools. */

import { clearableText, limitField, targetFields } from '@repohub/core';
import * as z from 'zod';
import { MAX_TASKS } from './rules/decide.ts';

const { project } = targetFields;
const planID = z.string().max(64).describe('As `briefing` or `workplan_list` gives it.');
const taskID = z.string().max(32).describe('Such as `T-001`.');

function filledText(length: number): z.ZodString {
  return z
    .string()
    .max(length)
    .refine((text) => text.trim() !== '', 'must not be blank');
}

const expectedRevision = z.int().min(0).describe('From the last reply.');
/** How a change names its plan. */
const planFields = {
  expectedRevision: expectedRevision
    .optional()
    .describe('From the last reply. A shared plan needs none.'),
  planID: planID.optional().describe("A shared plan, in place of the session's."),
};
const reason = z.string().max(2000).optional();
const longText = clearableText.max(8000);

const taskFields = {
  title: filledText(500).describe('The task, in one line.'),
  description: longText.optional().describe('What whoever does it must know.'),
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
    .describe(
      'Catalog entries that the hub must see pass: `unit`, `unit?filter=auth`. With `fails:` before one, it must fail on new tests.',
    ),
};
const newTask = z.strictObject(taskFields);
const newTasks = z
  .array(newTask)
  .max(MAX_TASKS)
  .describe(
    '`checks` are ids for `run_execute` that must pass, and `verification` is what you attest. Each task has `title`, and may have those, `description` and `dependsOn`.',
  );

export const createInput = z.strictObject({
  objective: filledText(4000).describe('The goal.'),
  constraints: z
    .array(filledText(1000))
    .max(32)
    .optional()
    .describe('Rules that all tasks must keep.'),
  tasks: newTasks.optional(),
  shared: z
    .boolean()
    .optional()
    .meta({ default: false })
    .describe('For several agents, who claim its tasks. They may work in any worktree.'),
  replace: z.boolean().optional().describe("Abandon the session's active plan. It needs `reason`."),
  reason: reason.describe('Why the active plan is replaced.'),
  project,
});

export const addInput = z.strictObject({ ...planFields, tasks: newTasks.min(1), project });

export const updateInput = z.strictObject({
  ...planFields,
  taskID,
  status: z
    .enum(['pending', 'in_progress', 'blocked', 'cancelled'])
    .optional()
    .describe('Only `workplan_complete` completes.'),
  reason: reason.describe(
    'Needed to block, cancel or reopen. So it is to restore a task, and to remove a check.',
  ),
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

export const completeInput = z.strictObject({
  ...planFields,
  taskID,
  results: z
    .array(result)
    .max(64)
    .optional()
    .describe(
      'One for each `verification`, by its exact text. Each has `requirement` and `passed`, and may have `command` and `result`.',
    ),
  summary: z.string().max(4000).optional().describe('What was done.'),
  run: z
    .boolean()
    .optional()
    .meta({ default: false })
    .describe(
      'First run its checks. Those with a pass are left out, and it waits up to 50 s. It needs the scope `hub.run`.',
    ),
  allowStale: z
    .boolean()
    .optional()
    .describe(
      'Accept a pass made during the task that later edits have outdated. It needs `reason`.',
    ),
  reason: reason.describe('Why an outdated pass is enough.'),
  project,
});

export const resumeInput = z.strictObject({
  planID,
  expectedRevision,
  reason: filledText(2000).describe('Why this session takes the plan over.'),
  project,
});

export const claimInput = z.strictObject({
  planID: planID.optional().describe('Needed only if several shared plans are active.'),
  taskID: taskID.optional().describe('By default the next ready one.'),
  reason: reason.describe('Why it is taken from an earlier session in this worktree.'),
  project,
});

const cursor = z.string().max(128).optional().describe('`next_cursor` of the previous page.');

export const readInput = z.strictObject({
  view: z
    .enum(['summary', 'active', 'task', 'full', 'history'])
    .optional()
    .meta({ default: 'summary' })
    .describe('How much to read. With `taskID` the default is `task`.'),
  taskID: taskID
    .optional()
    .describe(
      'Reads that task. It is for view `task`, where the current one is the default, or `history`.',
    ),
  planID: planID.optional().describe("Any plan, in place of the session's."),
  cursor,
  byte_limit: limitField(1_048_576).describe(
    'The most bytes of JSON; 16,384 if not given, but a `task` is whole.',
  ),
  project,
});

export const listInput = z.strictObject({ cursor, project });

export type NewTask = z.output<typeof newTask>;
export type CreateInput = z.output<typeof createInput>;
export type AddInput = z.output<typeof addInput>;
export type UpdateInput = z.output<typeof updateInput>;
export type CompleteInput = z.output<typeof completeInput>;
export type ResumeInput = z.output<typeof resumeInput>;
export type ClaimInput = z.output<typeof claimInput>;
export type ReadInput = z.output<typeof readInput>;
export type ListInput = z.output<typeof listInput>;
