/** Plans, tasks, evidence and events as replies show them. */
import { type JudgedProof, nameSome, plural, preview, type Warning } from '@repohub/core';
import type {
  CheckView,
  EventView,
  Evidence,
  EvidenceCounts,
  PlanHead,
  PlanListing,
  ReadReply,
  TaskName,
  TaskView,
} from './replies.ts';
import type { PlanEvent, TaskCheck } from './rules/events.ts';
import {
  currentTask,
  isClosed,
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

const MAX_NAMED = 5;
const MAX_AMENDED = 10;
const NOT_JUDGED: JudgedProof = { standing: 'unknown', detail: '' };

export type Proofs = ReadonlyMap<string, JudgedProof>;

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

export function taskViewOf(plan: Plan, task: Task, proofs: Proofs): TaskView {
  const { id, title, status, dependsOn, verification, checks, completion } = task;
  const judged = checks.filter(({ ref }) => proofs.has(ref));
  return {
    id,
    title,
    status,
    evidence: evidenceOf(task, proofs),
    ready: isClosed(task) ? undefined : isReady(plan, task),
    waitingFor: isClosed(task) ? undefined : filled(openAmong(plan, dependsOn)),
    description: task.description || undefined,
    dependsOn,
    verification,
    checks: checks.map((check) => check.ref),
    checkResults: filled(judged.map((check) => checkViewOf(check, proofs))),
    amendments: filled(task.amendments),
    reason: task.reason ?? completion?.reason,
    notes: task.notes || undefined,
    completedAt: completion?.at,
    summary: completion?.summary,
    results: filled(completion?.results ?? []),
  };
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

function filled<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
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
    case 'plan.transferred':
      return event.owner ? 'resumed by another session' : 'moved to another project';
    case 'plan.abandoned':
      return 'replaced by another plan';
  }
}

export function refsOf(tasks: Task[]): string[] {
  const refs = new Set<string>();
  for (const { checks } of tasks) for (const { ref } of checks) refs.add(ref);
  return [...refs];
}

/** Evidence is never stored. It is judged against the files each time it is shown. */
export function evidenceOf({ status, checks }: Task, proofs: Proofs): Evidence {
  if (status !== 'completed') return 'none';
  if (checks.length === 0) return 'claimed';
  return checks.every(({ ref }) => proofs.get(ref)?.standing === 'passed') ? 'proven' : 'stale';
}

export function checkViewOf(check: TaskCheck, proofs: Proofs): CheckView {
  const { standing, run_id, detail, last_failure } = proofs.get(check.ref) ?? NOT_JUDGED;
  const failure = last_failure && `Its last run failed: ${last_failure}.`;
  return {
    check: check.ref,
    standing,
    runID: run_id,
    detail: preview([detail, failure].filter(Boolean).join(' '), 400) || undefined,
    declarationChanged: hasChanged(check, proofs) || undefined,
  };
}

function hasChanged({ ref, declaration }: TaskCheck, proofs: Proofs): boolean {
  return (proofs.get(ref)?.declaration ?? declaration) !== declaration;
}

export function countEvidence({ tasks }: Plan, proofs: Proofs): EvidenceCounts {
  const counts = { none: 0, proven: 0, claimed: 0, stale: 0 };
  for (const task of tasks) counts[evidenceOf(task, proofs)]++;
  return { proven: counts.proven, claimed: counts.claimed, stale: counts.stale };
}

/** What a reader of the summary must not miss: checks that are stale, removed or redeclared. */
export function doubtsAbout(
  { tasks }: Plan,
  proofs: Proofs,
): Pick<ReadReply, 'staleChecks' | 'staleCheckCount' | 'amended' | 'amendedCount'> {
  const reliant = new Map<string, { check: TaskCheck; ids: string[] }>();
  const amended: string[] = [];
  for (const { id, status, checks, amendments } of tasks) {
    if (status === 'cancelled') continue;
    if (amendments.length > 0 || checks.some((check) => hasChanged(check, proofs)))
      amended.push(id);
    for (const check of status === 'completed' ? checks : []) {
      if (proofs.get(check.ref)?.standing === 'passed') continue;
      const entry = reliant.get(check.ref) ?? { check, ids: [] };
      reliant.set(check.ref, entry);
      entry.ids.push(id);
    }
  }
  const staleChecks = [...reliant.values()].slice(0, MAX_NAMED).map(({ check, ids }) => ({
    ...checkViewOf(check, proofs),
    tasks: ids.slice(0, MAX_NAMED),
    taskCount: ids.length,
  }));
  return {
    ...(reliant.size > 0 && { staleChecks, staleCheckCount: reliant.size }),
    ...(amended.length > 0 && {
      amended: amended.slice(0, MAX_AMENDED),
      amendedCount: amended.length,
    }),
  };
}
