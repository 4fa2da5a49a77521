/** Plans, tasks and events as replies show them. */
import { nameSome, plural, preview, type Warning } from '@repohub/core';
import { filled, taskEvidence } from './proof/evidence-views.ts';
import type { Judgement } from './proof/judgement.ts';
import type {
  ClaimView,
  EventView,
  PlanHead,
  PlanListing,
  PlanSummary,
  TaskName,
  TaskView,
} from './replies.ts';
import type { PlanEvent } from './rules/events.ts';
import {
  type ClaimedTask,
  currentTask,
  isClosed,
  isHeld,
  isReady,
  openAmong,
  type Plan,
  progressOf,
  statusOf,
  type Task,
} from './rules/plan.ts';

const MAX_READY = 10;
const TITLE_LENGTH = 100;
const OBJECTIVE_LENGTH = 300;

const MAX_ECHOED_DEPENDENCIES = 30;

export function nameOf({ id, title, status, reason }: Task): TaskName {
  const blocker = status === 'blocked' ? preview(reason ?? '', TITLE_LENGTH * 2) : undefined;
  return { id, title: preview(title, TITLE_LENGTH), reason: blocker };
}

export function listingOf(plan: Plan): PlanListing {
  const { planID, revision, createdAt, updatedAt } = plan;
  const status = statusOf(plan);
  const current = status === 'active' ? currentTask(plan) : undefined;
  return {
    planID,
    objective: preview(plan.objective, OBJECTIVE_LENGTH),
    status,
    shared: plan.shared,
    ...provenanceOf(plan),
    resumable: status === 'active',
    foreign: (plan.author !== undefined && plan.owner === null) || undefined,
    revision,
    progress: progressOf(plan),
    current: current && nameOf(current),
    createdAt,
    updatedAt,
  };
}

export function headOf(plan: Plan, warnings: Warning[] = []): PlanHead {
  const { planID, revision, status, shared, progress, current } = listingOf(plan);
  const ready = status === 'active' ? plan.tasks.filter((task) => isReady(plan, task)) : [];
  const ids = ready.slice(0, MAX_READY).map((task) => task.id);
  return {
    planID,
    revision,
    status,
    shared,
    ...provenanceOf(plan),
    progress,
    current,
    ready: ids,
    readyCount: ready.length,
    warnings,
  };
}

export function provenanceOf({ author, changedBy, otherLines }: Plan): Partial<PlanSummary> {
  return { author, changedBy, otherLines };
}

export function taskViewOf(task: Task, judgement: Judgement): TaskView {
  const { plan } = judgement;
  const { id, title, status, dependsOn, verification, checks, completion } = task;
  return {
    id,
    title,
    status,
    ...taskEvidence(task, judgement),
    ready: isClosed(task) ? undefined : isReady(plan, task),
    waitingFor: isClosed(task) ? undefined : filled(openAmong(plan, dependsOn)),
    claim: task.claim && (isHeld(task) || completion) ? claimViewOf(task.claim) : undefined,
    description: task.description || undefined,
    dependsOn,
    verification,
    checks: checks.map((check) => check.ref),
    reason: task.reason ?? completion?.reason,
    notes: task.notes || undefined,
    completedAt: completion?.at,
    completedBy: completion?.author,
    summary: completion?.summary,
    results: filled(completion?.results ?? []),
  };
}

export function claimViewOf({ worktree, at }: ClaimedTask['claim']): ClaimView {
  return { worktree: worktree.alias, since: at };
}

/** Leaves out the long parts, which the caller of a change has just written or can read. */
export function abridged(view: TaskView): TaskView {
  const { description: _d, notes: _n, results: _r, summary: _s, ...rest } = view;
  if (view.dependsOn.length <= MAX_ECHOED_DEPENDENCIES) return rest;
  const waitingFor = view.waitingFor?.slice(0, MAX_ECHOED_DEPENDENCIES);
  const dependsOn = waitingFor ?? view.dependsOn.slice(0, MAX_ECHOED_DEPENDENCIES);
  return { ...rest, dependsOn, waitingFor, truncated: true };
}

/** Keeps only the name and state of a task that would not fit a page alone. */
export function shortened({ id, title, status, evidence, ready }: TaskView): TaskView {
  const lists = { dependsOn: [], verification: [], checks: [] };
  return { id, title: preview(title, 60), status, evidence, ready, ...lists, truncated: true };
}

export function eventViewOf(event: PlanEvent): EventView {
  const { revision, at, type } = event;
  const reason =
    event.type === 'task.completed' ? event.completion.reason : 'reason' in event && event.reason;
  return {
    revision,
    at,
    type,
    taskID: 'taskID' in event ? event.taskID : undefined,
    change: preview(changeIn(event), 200),
    author: event.author,
    reason: reason ? preview(reason, 300) : undefined,
  };
}

function changeIn(event: PlanEvent): string {
  switch (event.type) {
    case 'plan.created':
      return `${plural(event.tasks.length, 'task')} for: ${event.objective}`;
    case 'tasks.added':
      return `added ${nameSome(event.tasks.map((task) => task.id))}`;
    case 'task.updated': {
      const { checks, ...others } = event.fields;
      const edited = Object.keys(others).join(', ');
      const refs = checks && (nameSome(checks.map((check) => check.ref)) || 'none');
      const parts = [
        event.status,
        edited && `edited ${edited}`,
        refs && `checks: ${refs}`,
        event.paused && `${event.paused} paused`,
      ];
      return parts.filter(Boolean).join('; ');
    }
    case 'task.completed': {
      const { passes, summary = '' } = event.completion;
      const outdated = passes.some((pass) => pass.wasOutdated);
      const standing = outdated ? 'outdated' : 'passed';
      const basis = passes.length === 0 ? 'claimed' : `checks ${standing} then`;
      return `completed (${basis}) ${summary}`;
    }
    case 'task.claimed':
      return `claimed in ${event.claim.worktree.alias}`;
    case 'task.lapsed':
      return 'its claim lapsed';
    case 'plan.transferred':
      return event.owner ? 'resumed by another session' : 'moved to another project';
    case 'plan.diverged':
      return `another hub went on differently, which is kept as ${event.other}`;
    case 'plan.abandoned':
      return 'replaced by another plan';
  }
}
