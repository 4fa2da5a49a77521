/** A plan's state, and what can be read from it. No function here changes anything. */
import { HubError, nameSome } from '@repohub/core';
import type { Base, Claim, Completion, OpenStatus, TaskFields, Work, Worktree } from './events.ts';

const MAX_NAMED = 30;

export type TaskStatus = OpenStatus | 'completed';
export type PlanStatus = 'active' | 'completed' | 'abandoned';

/** A way in which a task's checks came to ask something else. It is never removed. */
export interface Amendment {
  kind: 'check_removed' | 'declaration_changed';
  check: string;
  revision: number;
  reason?: string;
}

export interface Task extends TaskFields {
  id: string;
  status: TaskStatus;
  /** Why it has that status, where it was told. */
  reason?: string;
  notes: string;
  amendments: Amendment[];
  /** When it was made, or last reopened or restored. */
  openedAt: string;
  /** When it was first in progress after that. */
  startedAt?: string;
  completion?: Completion & { at: string; author?: string };
  /** In a shared plan: its latest claim, which holds while the task is in progress. */
  claim?: Claim & { at: string };
  /** What it had changed when it was last reopened. */
  earlierWork?: Work;
  /** The sessions that lost it lately without giving it up. */
  lostBy?: string[];
}

export type ClaimedTask = Task & Required<Pick<Task, 'claim'>>;

export interface Plan {
  schemaVersion: number;
  planID: string;
  revision: number;
  objective: string;
  constraints: string[];
  worktree: Worktree;
  owner: string | null;
  /** Several agents claim its tasks, in any worktree of the repository. */
  shared?: true;
  /** Who made it on another hub, and the last few others who changed it there. */
  author?: string;
  changedBy?: string[];
  /** The plans that have the same start, and went on differently on another hub. */
  otherLines?: string[];
  /** The tasks before `firstTask` were stored before bases existed, and are judged as they were then. */
  base?: Base & { firstTask: number };
  /** Set for good when another plan replaces it. */
  abandonedBecause?: string;
  /** The revision that last gave it another owner. */
  transferredAt?: number;
  createdAt: string;
  updatedAt: string;
  /** In the order of their ids. None is ever removed. */
  tasks: Task[];
}

export type Progress = Record<TaskStatus | 'total', number>;

export function taskIdAt(index: number): string {
  return `T-${String(index + 1).padStart(3, '0')}`;
}

/** Models also write `t-1` and `1`. Below zero for what is no task id. */
export function indexOfTask(id: string): number {
  return Number(/^\s*\[?(?:T-?)?(\d{1,9})\]?\s*$/i.exec(id)?.[1] ?? 0) - 1;
}

export function requireTask({ tasks }: Pick<Plan, 'tasks'>, id: string): Task {
  const task = tasks[indexOfTask(id)];
  if (task) return task;
  throw noSuchTask(id, tasks.length);
}

function noSuchTask(id: string, count: number): HubError {
  const known = count > 0 ? `The ids go from T-001 to ${taskIdAt(count - 1)}.` : 'It has none yet.';
  return new HubError('TASK_NOT_FOUND', `The plan has no task ${JSON.stringify(id)}. ${known}`);
}

export function hasBase({ base }: Plan, task: Task): boolean {
  return base !== undefined && (base.firstTask === 0 || indexOfTask(task.id) >= base.firstTask);
}

export function isClosed({ status }: Pick<Task, 'status'>): boolean {
  return status === 'completed' || status === 'cancelled';
}

/** A shared plan has no one current task. */
export function currentTask(plan: Plan): Task | undefined {
  return plan.shared ? undefined : plan.tasks.find((task) => task.status === 'in_progress');
}

export function isHeld(task: Task): task is ClaimedTask {
  return task.status === 'in_progress' && task.claim !== undefined;
}

export function tasksHeldBy({ tasks }: Plan, session: string | undefined): ClaimedTask[] {
  return tasks.filter(isHeld).filter(({ claim }) => claim.session === session);
}

/** The ids among `dependsOn` that are neither completed nor cancelled. */
export function openAmong(plan: Plan, dependsOn: string[]): string[] {
  return dependsOn.filter((id) => !isClosed(requireTask(plan, id)));
}

export function isReady(plan: Plan, task: Task): boolean {
  return (
    task.status === 'pending' &&
    task.dependsOn.every((id) => isClosed(plan.tasks[Number(id.slice(2)) - 1] as Task))
  );
}

export function progressOf({ tasks }: Plan): Progress {
  const progress = {
    total: tasks.length,
    completed: 0,
    in_progress: 0,
    pending: 0,
    blocked: 0,
    cancelled: 0,
  };
  for (const { status } of tasks) progress[status]++;
  return progress;
}

/** A plan ends with its last open task. Unless it was replaced, its owner can open it again. */
export function statusOf(plan: Plan): PlanStatus {
  if (plan.abandonedBecause !== undefined) return 'abandoned';
  if (plan.tasks.length === 0 || !plan.tasks.every(isClosed)) return 'active';
  return plan.tasks.some((task) => task.status === 'completed') ? 'completed' : 'abandoned';
}

/** The ids in their one spelling, each once. `count` is how many tasks there will be. */
export function spelledIds(ids: string[], count: number): string[] {
  const indexes = ids.map((id) => {
    const index = indexOfTask(id);
    if (index < 0 || index >= count) throw noSuchTask(id, count);
    return index;
  });
  return [...new Set(indexes)].map(taskIdAt);
}

/** Refuses a cycle that can be reached from `starts`. It keeps its own stack, for chains are long. */
export function refuseCycles(starts: string[], dependenciesOf: (id: string) => string[]): void {
  const cleared = new Set<string>();
  const trail = new Set<string>();
  const stack = [{ id: '', unvisited: [...starts].reverse() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const id = top.unvisited.pop();
    if (id === undefined) {
      cleared.add(top.id);
      trail.delete(top.id);
      stack.pop();
    } else if (trail.has(id)) {
      const ids = [...trail];
      throw cycleError([...ids.slice(ids.indexOf(id)), id]);
    } else if (!cleared.has(id)) {
      trail.add(id);
      stack.push({ id, unvisited: [...dependenciesOf(id)] });
    }
  }
}

function cycleError(cycle: string[]): HubError {
  const half = MAX_NAMED / 2;
  const named =
    cycle.length > MAX_NAMED ? [...cycle.slice(0, half), '…', ...cycle.slice(-half)] : cycle;
  const message = `These tasks would wait for each other: ${named.join(' -> ')}. Remove one of the edges.`;
  return new HubError('DEPENDENCY_CYCLE', message, { cycle: named });
}

export function requireDependenciesMet(plan: Plan, id: string, dependsOn: string[]): void {
  const open = openAmong(plan, dependsOn);
  if (open.length === 0) return;
  throw new HubError(
    'DEPENDENCY_INCOMPLETE',
    `${id} waits for ${nameSome(open)}. Complete or cancel that first, or take it out of dependsOn.`,
    { waitingFor: open.slice(0, MAX_NAMED) },
  );
}
