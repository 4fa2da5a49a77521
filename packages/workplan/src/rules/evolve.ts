/** From events to state. An event that does not fit its place throws. */
import type { EventOf, OpenStatus, PlanEvent } from './events.ts';
import {
  type Amendment,
  indexOfTask,
  isClosed,
  isHeld,
  type Plan,
  requireTask,
  type Task,
  taskIdAt,
} from './plan.ts';

const MAX_REMEMBERED_LOSERS = 10;
const MAX_NAMED_AUTHORS = 5;

/** The plan after one more event. The given one stays as it is. */
export function evolve(plan: Plan | undefined, event: PlanEvent): Plan {
  return applyTo(plan && { ...plan, tasks: [...plan.tasks] }, event);
}

/** Like `evolve` for each event in turn, without a copy of the task list for each. */
export function replay(events: Iterable<PlanEvent>): Plan {
  let draft: Plan | undefined;
  for (const event of events) draft = applyTo(draft, event);
  if (!draft) throw new Error('it has no events');
  return draft;
}

function applyTo(earlier: Plan | undefined, event: PlanEvent): Plan {
  const due = (earlier?.revision ?? 0) + 1;
  if (event.revision !== due)
    throw new Error(`revision ${event.revision} stands where ${due} is due`);
  if ((event.type === 'plan.created') !== (due === 1))
    throw new Error(`revision ${due} is ${event.type}`);
  const draft = earlier ?? emptyPlan(event as EventOf<'plan.created'>);
  if (event.planID !== draft.planID) throw new Error(`revision ${due} belongs to another plan`);

  draft.revision = event.revision;
  draft.updatedAt = event.at;
  if (event.author) noteAuthor(draft, event.author);
  switch (event.type) {
    case 'plan.created':
    case 'tasks.added':
      addTasks(draft, event);
      break;
    case 'task.updated':
      if (event.paused)
        change(draft, event.paused, (task) => withStatus(task, 'pending', event.at));
      change(draft, event.taskID, (task) => updated(task, event));
      checkDependencies(draft, event.fields.dependsOn ?? []);
      break;
    case 'task.completed':
      change(draft, event.taskID, (task) => completed(task, event));
      break;
    case 'task.claimed':
      change(draft, event.taskID, (task) => claimed(task, event));
      break;
    case 'task.lapsed':
      change(draft, event.taskID, (task) => ({
        ...withStatus(task, 'pending', event.at),
        lostBy: losersOf(task),
      }));
      break;
    case 'plan.transferred':
      Object.assign(draft, {
        worktree: event.worktree,
        owner: event.owner,
        transferredAt: event.revision,
      });
      break;
    case 'plan.diverged':
      draft.otherLines = [...(draft.otherLines ?? []), event.other];
      break;
    case 'plan.abandoned':
      draft.abandonedBecause = event.reason;
  }
  return draft;
}

function noteAuthor(draft: Plan, author: string): void {
  if (draft.revision === 1) draft.author = author;
  if (author === draft.author) return;
  const others = (draft.changedBy ?? []).filter((name) => name !== author);
  draft.changedBy = [...others, author].slice(-MAX_NAMED_AUTHORS);
}

function emptyPlan(event: EventOf<'plan.created'>): Plan {
  const { schemaVersion, planID, objective, constraints, worktree, owner, at } = event;
  return {
    schemaVersion,
    planID,
    revision: 0,
    objective,
    constraints,
    worktree,
    owner,
    ...(event.shared && { shared: true }),
    createdAt: at,
    updatedAt: at,
    tasks: [],
  };
}

function addTasks(
  draft: Plan,
  { tasks, started, base, at }: EventOf<'plan.created' | 'tasks.added'>,
): void {
  if (base) draft.base ??= { ...base, firstTask: draft.tasks.length };
  for (const { id, title, description, dependsOn, verification, checks } of tasks) {
    if (id !== taskIdAt(draft.tasks.length)) throw new Error(`task ${id} is out of order`);
    const fields = { title, description, dependsOn, verification, checks };
    draft.tasks.push({ id, status: 'pending', ...fields, notes: '', amendments: [], openedAt: at });
  }
  for (const task of tasks) checkDependencies(draft, task.dependsOn);
  if (started) change(draft, started, (task) => withStatus(task, 'in_progress', at));
}

function checkDependencies(draft: Plan, ids: string[]): void {
  const stray = ids.find((id) => requireTask(draft, id).id !== id);
  if (stray !== undefined) throw new Error(`${stray} is no task id`);
}

function change(draft: Plan, id: string, next: (task: Task) => Task): void {
  draft.tasks[indexOfTask(id)] = next(requireTask(draft, id));
}

function withStatus(task: Task, status: OpenStatus, at: string, reason?: string): Task {
  const reopened = isClosed(task) && { openedAt: at, startedAt: undefined, completion: undefined };
  const earlier = task.completion?.work && { earlierWork: task.completion.work };
  const next = { ...task, ...reopened, ...earlier, status, reason };
  return status === 'in_progress' ? { ...next, startedAt: next.startedAt ?? at } : next;
}

function updated(
  task: Task,
  { fields, status, reason, revision, at, author }: EventOf<'task.updated'>,
): Task {
  const kept = new Set((fields.checks ?? task.checks).map((check) => check.ref));
  const removals = task.checks
    .filter((check) => !kept.has(check.ref))
    .map((check): Amendment => ({ kind: 'check_removed', check: check.ref, revision, reason }));
  const next = { ...task, ...fields, amendments: [...task.amendments, ...removals] };
  // Another hub cannot make a changed manifest the one that the task was given.
  if (author)
    next.checks = next.checks.map(
      (check) => task.checks.find(({ ref }) => ref === check.ref) ?? check,
    );
  // Nor can it put another task under a completion that was seen here.
  if (author && next.completion && Object.keys(fields).some((name) => name !== 'notes'))
    next.completion = { ...next.completion, author };
  return status ? withStatus(next, status, at, reason) : next;
}

function claimed(task: Task, { claim, at }: EventOf<'task.claimed'>): Task {
  const losers = isHeld(task) ? losersOf(task) : task.lostBy;
  const lostBy = losers?.filter((session) => session !== claim.session);
  return { ...withStatus(task, 'in_progress', at), claim: { ...claim, at }, lostBy };
}

/** With the session that holds it now. */
function losersOf({ lostBy = [], claim }: Task): string[] {
  return [...lostBy, ...(claim ? [claim.session] : [])].slice(-MAX_REMEMBERED_LOSERS);
}

function completed(
  task: Task,
  { completion, revision, at, author }: EventOf<'task.completed'>,
): Task {
  const { passes, reason } = completion;
  const wasGiven = (ref: string, declaration: string): boolean =>
    task.checks.some((check) => check.ref === ref && check.declaration === declaration);
  const changes = passes
    .filter(({ ref, declaration, isApproved }) => !isApproved && !wasGiven(ref, declaration))
    .map(({ ref }): Amendment => ({ kind: 'declaration_changed', check: ref, revision, reason }));
  const amendments = [...task.amendments, ...changes];
  return {
    ...task,
    status: 'completed',
    reason: undefined,
    ...(task.claim && !isHeld(task) && !completion.work && { claim: undefined }),
    amendments,
    completion: { ...completion, at, ...(author && { author }) },
    ...(author && { claim: undefined, lostBy: isHeld(task) ? losersOf(task) : task.lostBy }),
  };
}
