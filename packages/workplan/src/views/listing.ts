/** The short forms of a plan, which need no check judged. */
import { preview, type Warning } from '@repohub/core';
import type { PlanHead, PlanListing, TaskName } from '../replies.ts';
import { currentTask, isReady, type Plan, progressOf, statusOf, type Task } from '../rules/plan.ts';

const MAX_READY = 10;
const TITLE_LENGTH = 100;
const OBJECTIVE_LENGTH = 300;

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
    resumable: status === 'active',
    revision,
    progress: progressOf(plan),
    current: current && nameOf(current),
    createdAt,
    updatedAt,
  };
}

export function headOf(plan: Plan, warnings: Warning[] = []): PlanHead {
  const { planID, revision, status, progress, current } = listingOf(plan);
  const ready = status === 'active' ? plan.tasks.filter((task) => isReady(plan, task)) : [];
  const ids = ready.slice(0, MAX_READY).map((task) => task.id);
  return {
    planID,
    revision,
    status,
    progress,
    current,
    ready: ids,
    readyCount: ready.length,
    warnings,
  };
}
