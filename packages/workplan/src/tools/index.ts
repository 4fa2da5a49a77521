import {
  defineTool,
  hasCode,
  type Project,
  projectOf,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { type PlanCall, planCallOf } from '../call.ts';
import { renderChange, renderPlans, renderRead } from '../rendering/index.ts';
import type { WorkplanService } from '../workplan-service.ts';
import {
  addInput,
  completeInput,
  createInput,
  listInput,
  readInput,
  resumeInput,
  updateInput,
} from './inputs.ts';

/** Judging a check may have to read all its inputs. */
const TIME_LIMIT_MS = 30_000;
const READS = {
  scope: 'hub.read',
  annotations: { readOnlyHint: true },
  timeLimitMs: TIME_LIMIT_MS,
} as const;
/** The ledger only grows, so no change destroys anything. */
const CHANGES = {
  scope: 'hub.plan.write',
  annotations: { readOnlyHint: false, destructiveHint: false },
  timeLimitMs: TIME_LIMIT_MS,
  render: renderChange,
} as const;

export function workplanTools(service: WorkplanService): Tool[] {
  return [
    defineTool({
      ...CHANGES,
      name: 'workplan_create',
      description:
        'Start a plan. Tasks get ids T-001, T-002… checks are catalog ids that must pass for a task to complete.',
      whenToUse:
        'before work of several steps, write its tasks down, with the checks that will prove them.',
      input: createInput,
      handler: async (input, call) => service.run('create', await callFor(input, call)),
    }),
    defineTool({
      ...READS,
      name: 'workplan_read',
      description:
        'Read the plan: what is ready, and whether done work is proven, claimed or stale.',
      whenToUse: 'see what is ready or stale. A subagent first reads its own task.',
      input: readInput,
      render: renderRead,
      handler: async (input, call) => service.run('read', await callFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_add',
      description: 'Append tasks to the plan.',
      whenToUse: 'record work that you discover as new tasks.',
      input: addInput,
      handler: async (input, call) => service.run('add', await callFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_update',
      description:
        'Start, block, cancel, reopen or edit one task. Only given fields change. It never completes one.',
      whenToUse: 'start the next task, or block, cancel or reopen one with a reason.',
      input: updateInput,
      handler: async (input, call) => service.run('update', await callFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_complete',
      description:
        'Complete a task. Its checks must have passed on the current files, and each verification needs a result.',
      whenToUse: "after your last edit, run the task's checks, then complete it.",
      input: completeInput,
      handler: async (input, call) => service.run('complete', await callFor(input, call)),
    }),
    defineTool({
      ...READS,
      name: 'workplan_list',
      description: "List this worktree's plans, newest first.",
      whenToUse: 'find an earlier plan to go on with.',
      input: listInput,
      render: renderPlans,
      mentionsAdoption: ({ plans }) => plans.length === 0,
      handler: async (input, call) => service.run('list', await callFor(input, call)),
    }),
    defineTool({
      ...CHANGES,
      name: 'workplan_resume',
      description: 'Take over an active plan. Its earlier session loses it.',
      whenToUse: 'take over the plan that is clearly yours; ask the person if several could be.',
      input: resumeInput,
      handler: async (input, call) => service.run('resume', await callFor(input, call)),
    }),
  ];
}

async function callFor<Input>(input: Input, call: ToolCall): Promise<PlanCall<Input>> {
  return planCallOf(input, call, await namedProject(call));
}

/** Where nothing says which project is meant, the session's plan does. */
async function namedProject(call: ToolCall): Promise<Project | undefined> {
  try {
    return await projectOf(call);
  } catch (error) {
    const isAnywhere = call.parentSession !== undefined && hasCode(error, 'project_not_registered');
    const isUndecided = hasCode(error, 'scope_required') && call.everyProject().projects.length > 0;
    if (isAnywhere || isUndecided) return undefined;
    throw error;
  }
}
