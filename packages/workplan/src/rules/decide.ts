/** The rules for a plan as a whole: pure functions from its state and a command to an event. */
import { HubError } from '@repohub/core';
import {
  type Base,
  type EventHeader,
  type EventOf,
  SCHEMA_VERSION,
  type TaskFields,
  type Worktree,
} from './events.ts';
import { indexOfTask, type Plan, refuseCycles, spelledIds, statusOf, taskIdAt } from './plan.ts';

export const MAX_TASKS = 20_000;

/** Who changes a plan, from where, and when. */
export interface Actor {
  session: string;
  worktree: Worktree;
  at: string;
}

interface NewTasks {
  tasks: TaskFields[];
  /** Whether a plan's first task that waits for nothing starts by itself. */
  autoStart: boolean;
  base?: Base;
}

export function headerAfter(
  { planID, revision }: Pick<Plan, 'planID' | 'revision'>,
  at: string,
): EventHeader {
  return { schemaVersion: SCHEMA_VERSION, planID, revision: revision + 1, at };
}

export function createPlan(
  command: NewTasks & {
    planID: string;
    objective: string;
    constraints: string[];
    shared?: boolean;
  },
  { session: owner, worktree, at }: Actor,
): EventOf<'plan.created'> {
  const { planID, objective, constraints } = command;
  const header = headerAfter({ planID, revision: 0 }, at);
  return {
    ...header,
    type: 'plan.created',
    objective,
    constraints,
    worktree,
    owner,
    shared: command.shared || undefined,
    ...allocate(0, command),
  };
}

export function addTasks(plan: Plan, command: NewTasks, at: string): EventOf<'tasks.added'> {
  return { ...headerAfter(plan, at), type: 'tasks.added', ...allocate(plan.tasks.length, command) };
}

function allocate(
  count: number,
  command: NewTasks,
): Pick<EventOf<'tasks.added'>, 'tasks' | 'started' | 'base'> {
  const total = count + command.tasks.length;
  if (total > MAX_TASKS) {
    throw new HubError(
      'limit_exceeded',
      `A plan has up to ${MAX_TASKS} tasks; this would have ${total}.`,
    );
  }
  const tasks = command.tasks.map((task, index) => ({
    id: taskIdAt(count + index),
    ...task,
    dependsOn: spelledIds(task.dependsOn, total),
  }));
  // No earlier task can wait for a new one, so a cycle lies among these.
  const ids = tasks.map((task) => task.id);
  refuseCycles(ids, (id) => tasks[indexOfTask(id) - count]?.dependsOn ?? []);
  const first =
    command.autoStart && count === 0
      ? tasks.find((task) => task.dependsOn.length === 0)
      : undefined;
  return { base: command.base, tasks, started: first?.id };
}

/** Makes way for a session's next plan. Undefined if the one that it has is not active. */
export function makeWay(
  plan: Plan,
  { replace, reason }: { replace?: boolean; reason?: string },
  at: string,
): EventOf<'plan.abandoned'> | undefined {
  if (statusOf(plan) !== 'active') return undefined;
  if (!replace) {
    const advice =
      'Add to it with workplan_add, or pass replace: true with a reason to abandon it.';
    throw planExists(plan, advice);
  }
  return {
    ...headerAfter(plan, at),
    type: 'plan.abandoned',
    reason: requireReason(reason, 'To replace a plan'),
  };
}

interface Resume {
  expectedRevision: number;
  reason: string;
  /** The plan that the session has now. */
  own: Plan | undefined;
  /** Where the plan's worktree is, unless it is gone. */
  home: string | undefined;
}

/** Undefined if the session already has the plan here. */
export function resumePlan(
  plan: Plan,
  { expectedRevision, reason, own, home }: Resume,
  { session: owner, worktree, at }: Actor,
): EventOf<'plan.transferred'> | undefined {
  if (home !== undefined) requireWorktree(plan, worktree, home);
  // The merges of a shared plan often come after its last task.
  if (!plan.shared || statusOf(plan) !== 'completed') requireActive(plan, 'resumed');
  if (own && own.planID !== plan.planID && statusOf(own) === 'active') {
    throw planExists(own, 'Complete or cancel its tasks before you resume another.');
  }
  if (plan.owner === owner && plan.worktree.id === worktree.id) return undefined;
  // Its claimants move a shared plan's revision on all the time.
  if (!plan.shared || (plan.transferredAt ?? 0) > expectedRevision)
    requireRevision(plan, expectedRevision, owner);
  const header = headerAfter(plan, at);
  return {
    ...header,
    type: 'plan.transferred',
    worktree,
    owner,
    reason: requireReason(reason, 'To resume a plan'),
  };
}

export function requireActive(plan: Plan, action: 'resumed' | 'claimed'): void {
  const status = statusOf(plan);
  if (status === 'active') return;
  const message = `${plan.planID} is ${status}, so it cannot be ${action}. workplan_list shows those that can.`;
  throw new HubError(status === 'completed' ? 'PLAN_COMPLETED' : 'PLAN_ABANDONED', message);
}

export function requireRevision(plan: Plan, expected: number | undefined, session: string): void {
  const { revision, owner, transferredAt = 0 } = plan;
  if (expected === undefined) {
    const message = `expectedRevision is required, since the plan is not shared. It is at revision ${revision}.`;
    throw new HubError('invalid_argument', message);
  }
  if (expected === revision) return;
  const wasTaken = owner !== session && owner !== null && transferredAt > expected;
  const advice = wasTaken
    ? 'Another session has just resumed it. Take it from that one only if the person wants you to.'
    : 'Call workplan_read, and repeat the call with that revision if it is still needed.';
  const message = `The plan is at revision ${revision}, not ${expected}. ${advice}`;
  throw new HubError('REVISION_CONFLICT', message, { revision });
}

export function requireWorktree(plan: Plan, here: Worktree, home: string | undefined): void {
  if (plan.worktree.id === here.id) return;
  const message =
    home === undefined
      ? `The worktree of ${plan.planID} is gone. Bring the plan here with ${resumeCall(plan)}.`
      : `${plan.planID} belongs to the worktree ${JSON.stringify(home)}. ${plan.shared ? `To work on it here, call ${claimCall(plan)}` : 'Work there, and pass that as project'}.`;
  throw new HubError('WORKTREE_MISMATCH', message);
}

export function resumeCall({ planID, revision }: Pick<Plan, 'planID' | 'revision'>): string {
  return `workplan_resume ${JSON.stringify({ planID, expectedRevision: revision, reason: '…' })}`;
}

export function claimCall({ planID }: Pick<Plan, 'planID'>, more: object = {}): string {
  return `workplan_claim ${JSON.stringify({ planID, ...more })}`;
}

/** `purpose` starts the sentence of the refusal. */
export function requireReason(reason: string | undefined, purpose: string): string {
  if (reason?.trim()) return reason;
  throw new HubError('invalid_argument', `${purpose}, give a reason.`);
}

function planExists({ planID, revision }: Plan, advice: string): HubError {
  const message = `This session already has the active plan ${planID}, at revision ${revision}. ${advice}`;
  return new HubError('SESSION_PLAN_EXISTS', message, { planID, revision });
}
