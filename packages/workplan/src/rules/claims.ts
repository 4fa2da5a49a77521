/** The rules of a shared plan: who gets a task, and who may change it. */
import { HubError, printable } from '@repohub/core';
import { claimCall, headerAfter, requireActive, requireReason } from './decide.ts';
import type { Claim, EventOf, OpenStatus } from './events.ts';
import {
  type ClaimedTask,
  isClosed,
  isHeld,
  isReady,
  type Plan,
  requireDependenciesMet,
  requireTask,
  type Task,
  tasksHeldBy,
} from './plan.ts';

interface ClaimCommand {
  taskID?: string;
  reason?: string;
  /** For a subagent, which may take over what its root has claimed. */
  root?: string;
  claim: Claim;
}

/** Without a task, none is ready. Without an event, the caller has that task here already. */
export function claimTask(
  plan: Plan,
  command: ClaimCommand,
  at: string,
): { task?: Task; event?: EventOf<'task.claimed'> } {
  const { taskID, reason, claim } = command;
  requireActive(plan, 'claimed');
  if (!plan.shared) {
    const message = `${plan.planID} is not shared, so its tasks are not claimed. A plan that is made with shared: true is.`;
    throw new HubError('invalid_transition', message);
  }
  // A call whose reply was lost is repeated, and must not take a second task.
  const task = taskID
    ? requireTask(plan, taskID)
    : (tasksHeldBy(plan, claim.session)[0] ?? nextFor(plan, claim));
  if (!task) return {};
  const earlier = task.claim?.worktree.id === claim.worktree.id ? task.claim : undefined;
  if (isHeld(task) && earlier?.session === claim.session) return { task };

  if (isHeld(task)) requireTakeover(plan, task, command);
  else if (task.status !== 'pending') {
    const message = `${task.id} is ${task.status}${task.reason ? ` (${printable(task.reason)})` : ''}, so it cannot be claimed.`;
    throw new HubError('invalid_transition', message);
  }
  requireDependenciesMet(plan, task.id, task.dependsOn);
  const header = headerAfter(plan, at);
  return { task, event: { ...header, type: 'task.claimed', taskID: task.id, claim, reason } };
}

/** What was begun in this worktree comes first, since its work lies here. */
function nextFor(plan: Plan, { worktree }: Claim): Task | undefined {
  const ready = plan.tasks.filter((task) => isReady(plan, task));
  const wasLostHere = ({ claim, lostBy }: Task): boolean =>
    claim?.worktree.id === worktree.id && Boolean(lostBy?.includes(claim.session));
  return ready.find(wasLostHere) ?? ready[0];
}

function requireTakeover(
  plan: Plan,
  task: ClaimedTask,
  { claim, root, reason }: ClaimCommand,
): void {
  const { session, worktree } = task.claim;
  if (session === claim.session || session === root) return;
  const isHere = worktree.id === claim.worktree.id;
  if (isHere && reason?.trim()) return;
  const takeover = claimCall(plan, { taskID: task.id, reason: '…' });
  const advice = isHere
    ? `If that was you, before a restart, take it back with ${takeover}. Otherwise claim`
    : 'Claim';
  throw heldError(task, `${advice} the next one, with no taskID.`);
}

function heldError({ id, claim }: ClaimedTask, advice: string): HubError {
  const message = `${id} is held by another session, in the worktree ${printable(claim.worktree.alias)}. ${advice}`;
  return new HubError('TASK_CLAIMED', message, { worktree: claim.worktree.alias });
}

export function lapse(plan: Plan, { id }: Task, at: string): EventOf<'task.lapsed'> {
  return { ...headerAfter(plan, at), type: 'task.lapsed', taskID: id };
}

/** Whether the session has had a part in the plan. */
export function hasJoined({ tasks }: Plan, session: string): boolean {
  return tasks.some(({ claim, lostBy }) => claim?.session === session || lostBy?.includes(session));
}

export interface Wish {
  session: string;
  status?: OpenStatus | 'completed';
  reason?: string;
}

/** A task is changed by its claimant, or by the plan's owner, who cannot complete one that another holds. */
export function requireRightTo(plan: Plan, task: Task, { session, status, reason }: Wish): void {
  const again = claimCall(plan, { taskID: task.id });
  const isOwner = plan.owner === session;
  const hasLost = task.lostBy?.includes(session);
  const isClaimant = task.claim?.session === session && !hasLost;
  if (isClaimant && isHeld(task)) return;
  if (hasLost && (!isOwner || status === 'completed'))
    throw new HubError('CLAIM_LAPSED', lossNotice(plan, task));
  if (status === 'in_progress') {
    const first = task.status === 'pending' ? '' : ' First give it status pending, with a reason.';
    throw new HubError('TASK_NOT_CLAIMED', `A task of a shared plan starts with ${again}.${first}`);
  }

  if (isHeld(task)) {
    if (!isOwner || status === 'completed')
      throw heldError(task, "Only the plan's owner can take it away, with workplan_update.");
    if (status) requireReason(reason, `To take ${task.id} from its claimant`);
    return;
  }
  // Whoever completed or blocked a task may still explain that, or undo it.
  const mayAmend = isClaimant && (status !== 'completed' || isClosed(task));
  if (isOwner || mayAmend) return;
  const advice = task.status === 'pending' ? `Call ${again} first.` : `It is ${task.status}.`;
  throw new HubError('TASK_NOT_CLAIMED', `This session does not hold ${task.id}. ${advice}`);
}

export function lossNotice(plan: Plan, task: Task): string {
  const now = isHeld(task)
    ? `Another session holds it now, in the worktree ${printable(task.claim.worktree.alias)}. Stop working on it, and claim the next one.`
    : task.status === 'pending'
      ? `No one holds it, so ${claimCall(plan, { taskID: task.id })} gets it back.`
      : `It is ${task.status} now. Stop working on it, and claim the next one.`;
  return `This session's claim on ${task.id} has lapsed, or was taken over. ${now}`;
}
