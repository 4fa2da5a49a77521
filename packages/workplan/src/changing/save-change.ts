import { HubError, type Project } from '@repohub/core';
import { type PlanCall, venueFor } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import type { Saved } from '../ledger/ledger.ts';
import { requireRightTo, type Wish } from '../rules/claims.ts';
import { claimCall, requireRevision } from '../rules/decide.ts';
import type { PlanEvent } from '../rules/events.ts';
import { type Plan, requireTask } from '../rules/plan.ts';
import type { UpdateInput } from '../tool-arguments.ts';

type ChangeInput = Pick<UpdateInput, 'planID' | 'expectedRevision' | 'status' | 'reason'> & {
  taskID?: string;
};

/** `decide` gives no event if the plan is already as the caller wants it. */
export async function saveChange<Event extends PlanEvent | undefined>(
  context: WorkplanContext,
  call: PlanCall<ChangeInput>,
  decide: (plan: Plan) => Event,
  status?: Wish['status'],
): Promise<Saved & { event: Event }> {
  const { ledger } = context;
  return ledger.transaction(() => {
    const { plan } = targetOf(context, call, status);
    const event = decide(plan);
    return { event, ...(event ? ledger.append([[plan, event]]) : { plan, warnings: [] }) };
  }, call.deadline);
}

/** The plan that a call may change, and the project in which it is judged. */
export function targetOf(
  { attachments }: WorkplanContext,
  call: PlanCall<ChangeInput>,
  status: Wish['status'] = call.input.status,
): { plan: Plan; project: Project } {
  const { plan, project, session } = attachments.forChanging(call);
  const { expectedRevision, taskID, reason } = call.input;
  if (!plan.shared) {
    requireRevision(plan, expectedRevision, session);
    return { plan, project };
  }

  const task = taskID === undefined ? undefined : requireTask(plan, taskID);
  if (task) requireRightTo(plan, task, { session, status, reason });
  // Other agents move the revision on all the time, and none of them can change a claimant's task.
  const isClaimant = task?.claim?.session === session;
  if (expectedRevision !== undefined && task && !isClaimant)
    requireRevision(plan, expectedRevision, session);
  if (!task || status !== 'completed') return { plan, project };

  const { project: place } = venueFor(plan, task, call);
  if (place && place.id === (call.project ?? place).id) return { plan, project: place };
  const advice = place
    ? `${task.id} is judged in the worktree ${JSON.stringify(place.root)}. Pass that as project, or go on here with`
    : `The worktree of ${task.id} is gone. Go on here with`;
  throw new HubError('WORKTREE_MISMATCH', `${advice} ${claimCall(plan, { taskID: task.id })}.`);
}

export function now(): string {
  return new Date().toISOString();
}
