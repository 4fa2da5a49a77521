import { isDeepStrictEqual } from 'node:util';
import { HubError, nameSome } from '@repohub/core';
import { headerAfter, requireReason } from './decide.ts';
import type { EventOf, OpenStatus } from './events.ts';
import {
  currentTask,
  isClosed,
  type Plan,
  refuseCycles,
  requireDependenciesMet,
  requireTask,
  spelledIds,
  type Task,
} from './plan.ts';

type Fields = EventOf<'task.updated'>['fields'];

interface Update {
  taskID: string;
  fields: Fields;
  status?: OpenStatus;
  reason?: string;
}

/** Undefined if the task is already as asked. */
export function updateTask(
  plan: Plan,
  update: Update,
  at: string,
): EventOf<'task.updated'> | undefined {
  const task = requireTask(plan, update.taskID);
  const fields = changedFields(plan, task, update.fields);
  const { reason } = update;
  // A new reason for a block is a change too.
  const isReasonAlone = task.status === 'blocked' && Object.keys(fields).length === 0;
  const wanted = update.status ?? (isReasonAlone ? 'blocked' : undefined);
  const isNewReason = wanted === 'blocked' && reason !== undefined && reason !== task.reason;
  const status = wanted === task.status && !isNewReason ? undefined : wanted;
  if (status) checkTransition(task, status, reason);
  checkFields(plan, task, fields, update);

  const nextStatus = status ?? task.status;
  if (nextStatus === 'in_progress')
    requireDependenciesMet(plan, task.id, fields.dependsOn ?? task.dependsOn);
  if (!status && Object.keys(fields).length === 0) return undefined;
  const paused = pausedBy(plan, task, status);
  return {
    ...headerAfter(plan, at),
    type: 'task.updated',
    taskID: task.id,
    fields,
    status,
    reason,
    paused,
  };
}

function changedFields(plan: Plan, task: Task, given: Fields): Fields {
  const fields = {
    ...given,
    dependsOn: given.dependsOn && spelledIds(given.dependsOn, plan.tasks.length),
    // A check that stays keeps the declaration that it came with.
    checks: given.checks?.map((check) => task.checks.find(({ ref }) => ref === check.ref) ?? check),
  };
  const changed = Object.entries(fields).filter(
    ([name, value]) => value !== undefined && !isDeepStrictEqual(value, task[name as keyof Fields]),
  );
  return Object.fromEntries(changed);
}

function checkTransition(task: Task, status: OpenStatus, reason: string | undefined): void {
  if (!isClosed(task)) {
    if (status === 'blocked') requireReason(reason, `To block ${task.id}`);
    if (status === 'cancelled') requireReason(reason, `To cancel ${task.id}`);
    return;
  }
  const verb = task.status === 'completed' ? 'reopen' : 'restore';
  if (status === 'blocked' || status === 'cancelled') {
    const message = `${task.id} is ${task.status}. First ${verb} it, with status pending and a reason.`;
    throw new HubError('invalid_transition', message);
  }
  requireReason(reason, `To ${verb} ${task.id}`);
}

function checkFields(plan: Plan, task: Task, fields: Fields, { status, reason }: Update): void {
  const staysClosed = isClosed(task) && isClosed({ status: status ?? task.status });
  if (staysClosed && Object.keys(fields).some((name) => name !== 'notes')) {
    const message = `${task.id} is ${task.status}, so only its notes can change. Add status pending and a reason.`;
    throw new HubError('invalid_transition', message);
  }

  const { checks, dependsOn } = fields;
  const removed = task.checks
    .filter((check) => checks && !checks.includes(check))
    .map(({ ref }) => ref);
  if (removed.length > 0)
    requireReason(reason, `To take ${nameSome(removed)} out of the checks of ${task.id}`);
  if (dependsOn) {
    refuseCycles([task.id], (id) => (id === task.id ? dependsOn : requireTask(plan, id).dependsOn));
  }
}

/** The current task gives way to another, and to a reopened one that it waits for. */
function pausedBy(plan: Plan, task: Task, status: OpenStatus | undefined): string | undefined {
  const current = status && currentTask(plan);
  if (!current || current === task) return undefined;
  const mustWait = isClosed(task) && current.dependsOn.includes(task.id);
  return status === 'in_progress' || mustWait ? current.id : undefined;
}
