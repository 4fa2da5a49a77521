/** The two tools that read plans. */
import { defineTool, limitField, nameSome, renderWarnings, type Tool } from '@repohub/core';
import * as z from 'zod';
import { handlerFor, type PlanCall, planFields, TIME_LIMIT_MS } from '../call.ts';
import { field, nextLines, progressLine, staleLines, taskLines } from '../rendering/index.ts';
import type { EventView, ListedPlan, PlansReply, ReadReply } from '../replies.ts';

const { project, planID, taskID } = planFields;
const cursor = z.string().max(128).optional().describe('`next_cursor` of the previous page.');

const readInput = z.strictObject({
  view: z
    .enum(['summary', 'active', 'task', 'full', 'history'])
    .optional()
    .describe('If not given: `task` with `taskID`, and else `summary`.'),
  taskID: taskID
    .optional()
    .describe('For view `task`, where the current one is the default, or `history`.'),
  planID: planID.optional().describe("Any plan, in place of the session's."),
  cursor,
  byte_limit: limitField(1_048_576).describe(
    'The most bytes of JSON; 16,384 if not given, but a `task` is whole.',
  ),
  project,
});

const listInput = z.strictObject({ cursor, project });

export type ReadInput = z.output<typeof readInput>;
export type ListInput = z.output<typeof listInput>;

interface ReadHandlers {
  read(call: PlanCall<ReadInput>): Promise<ReadReply>;
  list(call: PlanCall<ListInput>): Promise<PlansReply>;
}

const READS = {
  scope: 'hub.read',
  annotations: { readOnlyHint: true },
  timeLimitMs: TIME_LIMIT_MS,
} as const;

export function readTools(handlers: ReadHandlers): Record<keyof ReadHandlers, Tool> {
  return {
    read: defineTool({
      ...READS,
      name: 'workplan_read',
      description:
        'Read the plan: what is ready, and whether done work is proven, claimed or stale.',
      whenToUse: 'see what is ready or stale. A subagent first reads its own task.',
      input: readInput,
      render: renderRead,
      handler: handlerFor(handlers.read),
    }),
    list: defineTool({
      ...READS,
      name: 'workplan_list',
      description: "List this worktree's plans, newest first.",
      whenToUse: 'find an earlier plan to go on with.',
      input: listInput,
      render: renderPlans,
      mentionsAdoption: ({ plans }) => plans.length === 0,
      handler: handlerFor(handlers.list),
    }),
  };
}

function renderRead(reply: ReadReply): string {
  const { objective, constraints = [], task, tasks = [], events = [], next_cursor } = reply;
  const doubts = staleLines(reply);
  if (reply.amended)
    doubts.push(`Checks removed or redeclared: ${nameSome(reply.amended, reply.amendedCount, 10)}`);
  return [
    progressLine(reply),
    ...field('Objective', objective, ''),
    ...field('Replaced', reply.abandonedBecause, ''),
    ...constraints.flatMap((constraint) => field('Constraint', constraint, '')),
    ...(task ? [task] : tasks).flatMap(taskLines),
    ...events.map(eventLine),
    ...(reply.blocked ?? []).map(({ id, title, reason }) => `Blocked ${id} ${title}: ${reason}`),
    ...doubts,
    ...nextLines(reply, reply.next),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

function renderPlans({ project, plans, next_cursor, warnings = [] }: PlansReply): string {
  return [
    ...(plans.length === 0 ? [`${project} has no plans.`] : []),
    ...renderWarnings(warnings),
    ...plans.flatMap(planLines),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

function planLines(plan: ListedPlan): string[] {
  const notes = [
    plan.attached ? "this session's" : plan.resumable && 'resumable',
    plan.orphaned && 'its worktree is gone or not registered',
    `updated ${plan.updatedAt}`,
  ];
  return [
    `${progressLine(plan)}; ${notes.filter(Boolean).join('; ')}`,
    `  ${plan.objective}`,
    ...(plan.current ? [`  Current ${plan.current.id} ${plan.current.title}`] : []),
  ];
}

function eventLine({ revision, at, type, taskID, change, reason }: EventView): string {
  return `${revision} ${at} ${taskID ?? type} ${change}${reason ? ` (reason: ${reason})` : ''}`;
}
