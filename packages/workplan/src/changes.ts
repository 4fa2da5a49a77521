/**
 * The calls that change a plan. Each first waits for what it needs to know of the checks, and then
 * decides and commits without waiting, so no other call comes between those two.
 */
import { type Project, preview } from '@repohub/core';
import { undecided } from './attachments.ts';
import { homeOf, type PlanCall } from './call.ts';
import type {
  AddInput,
  CompleteInput,
  CreateInput,
  NewTask,
  ResumeInput,
  UpdateInput,
} from './changing/change-tools.ts';
import type { WorkplanContext } from './context.ts';
import type { Change } from './ledger/ledger.ts';
import type { ChangeReply, TaskView } from './replies.ts';
import { completeTask, taskToComplete } from './rules/complete-task.ts';
import {
  type Actor,
  addTasks,
  createPlan,
  makeWay,
  requireRevision,
  resumePlan,
} from './rules/decide.ts';
import { newPlanId, type PlanEvent, type TaskCheck, type TaskFields } from './rules/events.ts';
import { currentTask, isReady, type Plan, requireTask, statusOf } from './rules/plan.ts';
import { updateTask } from './rules/update-task.ts';
import { countEvidence, doubtsAbout, type Judgements } from './views/evidence.ts';
import { abridged, taskViewOf } from './views/items.ts';
import { headOf, nameOf } from './views/listing.ts';

const MAX_NAMED_TASKS = 20;
const MAX_NEXT_DESCRIPTION = 400;

export class Changes {
  constructor(private readonly context: WorkplanContext) {}

  async create(call: PlanCall<CreateInput>): Promise<ChangeReply> {
    const { attachments, ledger, settings } = this.context;
    const { input, project } = call;
    const session = attachments.ownerFor(call, 'SUBAGENT_CREATE_FORBIDDEN');
    if (!project) throw undecided(call);
    const tasks = await this.fieldsOf(input.tasks ?? [], project, call.deadline);

    const actor = actorOf(session, project);
    const own = attachments.attached(call);
    const abandonment = own && makeWay(own, input, actor.at);
    const { objective, constraints = [] } = input;
    const command = {
      planID: newPlanId(),
      objective,
      constraints,
      tasks,
      autoStart: settings.autoStart,
    };
    const changes: Change[] = abandonment ? [[own, abandonment]] : [];
    changes.push([undefined, createPlan(command, actor)]);
    const { plan, warnings } = ledger.commit(changes, call.deadline, session);
    return { ...headOf(plan, warnings), ...addedTo(plan, 0) };
  }

  async add(call: PlanCall<AddInput>): Promise<ChangeReply> {
    const tasks = await this.fieldsOf(call.input.tasks, this.target(call).project, call.deadline);
    const { plan: before } = this.target(call);
    const event = addTasks(before, { tasks, autoStart: this.context.settings.autoStart }, now());
    const { plan, warnings } = this.context.ledger.commit([[before, event]], call.deadline);
    return { ...headOf(plan, warnings), ...addedTo(plan, before.tasks.length) };
  }

  async update(call: PlanCall<UpdateInput>): Promise<ChangeReply> {
    const { taskID, status, reason, title, description, notes, dependsOn, verification } =
      call.input;
    const checks = await this.checksFor(call);
    const fields = {
      title,
      description,
      notes,
      dependsOn,
      verification: verification && distinct(verification),
      checks,
    };
    const { plan } = this.target(call);
    const event = updateTask(plan, { taskID, fields, status, reason }, now());
    const reply = await this.commitAndShow(call, plan, event, new Map());
    if (event?.paused)
      reply.warnings.push({ code: 'task_paused', message: `${event.paused} is pending again.` });
    if (!event)
      reply.warnings.push({ code: 'nothing_changed', message: 'The task was already so.' });
    return reply;
  }

  async complete(call: PlanCall<CompleteInput>): Promise<ChangeReply> {
    const { plan: seen } = this.target(call);
    const judgements = await this.context.judge(
      seen,
      [taskToComplete(seen, call.input.taskID)],
      call,
    );
    const { plan } = this.target(call);
    const event = completeTask(
      plan,
      { ...call.input, results: call.input.results ?? [] },
      judgements,
      now(),
    );
    return this.commitAndShow(call, plan, event, judgements);
  }

  resume(call: PlanCall<ResumeInput>): ChangeReply {
    const { attachments, ledger } = this.context;
    const session = attachments.ownerFor(call, 'SUBAGENT_RESUME_FORBIDDEN');
    const before = attachments.named(call, call.input.planID);
    const home = homeOf(before, call);
    const project = call.project ?? home;
    if (!project) throw undecided(call);

    const command = {
      ...call.input,
      own: attachments.attached({ ...call, project }),
      home: home?.root,
    };
    const event = resumePlan(before, command, actorOf(session, project));
    if (!event) {
      // After a recovery the plan names its owner, but the session has lost the way to it.
      if (!command.own) ledger.store.attach(session, before);
      return { ...headOf(before), nextTask: nextTaskOf(before) };
    }
    const { plan, warnings } = ledger.commit([[before, event]], call.deadline, session);
    return { ...headOf(plan, warnings), nextTask: nextTaskOf(plan) };
  }

  private target(call: PlanCall<{ expectedRevision: number }>): { plan: Plan; project: Project } {
    const { plan, project, owner } = this.context.attachments.forChanging(call);
    requireRevision(plan, call.input.expectedRevision, owner);
    return { plan, project };
  }

  private async fieldsOf(
    tasks: NewTask[],
    project: Project,
    deadline: number,
  ): Promise<TaskFields[]> {
    const declared = await this.context.declare(
      project,
      tasks.flatMap((task) => task.checks ?? []),
      deadline,
    );
    return tasks.map(
      ({ title, description = '', dependsOn = [], verification = [], checks = [] }) => ({
        title,
        description,
        dependsOn,
        verification: distinct(verification),
        checks: distinct(checks).map((ref) => declared.get(ref) as TaskCheck),
      }),
    );
  }

  /** Only new ones are looked up, so that a task can lose a check whose entry is gone. */
  private async checksFor(call: PlanCall<UpdateInput>): Promise<TaskCheck[] | undefined> {
    const { checks: refs, taskID } = call.input;
    if (!refs) return undefined;
    const { plan, project } = this.target(call);
    const kept = new Map(requireTask(plan, taskID).checks.map((check) => [check.ref, check]));
    const declared = await this.context.declare(
      project,
      refs.filter((ref) => !kept.has(ref)),
      call.deadline,
    );
    return distinct(refs).map((ref) => (kept.get(ref) ?? declared.get(ref)) as TaskCheck);
  }

  private async commitAndShow(
    call: PlanCall<{ taskID: string }>,
    before: Plan,
    event: PlanEvent | undefined,
    known: Judgements,
  ): Promise<ChangeReply> {
    const { context } = this;
    const { plan, warnings } = event
      ? context.ledger.commit([[before, event]], call.deadline)
      : { plan: before, warnings: [] };
    const task = requireTask(plan, call.input.taskID);
    // The reply that calls a plan completed also says how much of it is proven.
    const isOver = statusOf(plan) === 'completed';
    const shown = (isOver ? plan.tasks : [task]).filter(({ status }) => status === 'completed');
    const isKnown = shown.every(({ checks }) => checks.every(({ ref }) => known.has(ref)));
    const judgements = isKnown ? known : await context.judge(plan, shown, call);
    return {
      ...headOf(plan, warnings),
      task: abridged(taskViewOf(plan, task, judgements)),
      nextTask: event?.type === 'task.completed' ? nextTaskOf(plan) : undefined,
      ...(isOver && verdictOn(plan, judgements)),
    };
  }
}

/** With what it must verify and pass, so that the agent can start on it without a read. */
function nextTaskOf(plan: Plan): TaskView | undefined {
  const task = currentTask(plan) ?? plan.tasks.find((candidate) => isReady(plan, candidate));
  if (!task) return undefined;
  const description = preview(task.description, MAX_NEXT_DESCRIPTION) || undefined;
  const isCut = task.description.length > MAX_NEXT_DESCRIPTION;
  const view = abridged(taskViewOf(plan, task, new Map()));
  return { ...view, description, truncated: isCut || view.truncated };
}

function verdictOn(plan: Plan, judgements: Judgements): Partial<ChangeReply> {
  const { staleChecks, staleCheckCount } = doubtsAbout(plan, judgements);
  return { evidence: countEvidence(plan, judgements), staleChecks, staleCheckCount };
}

function actorOf(session: string, { id, repositoryId }: Project): Actor {
  return { session, worktree: { id, repositoryId }, at: now() };
}

function now(): string {
  return new Date().toISOString();
}

function distinct(texts: string[]): string[] {
  return [...new Set(texts)];
}

function addedTo({ tasks }: Plan, countBefore: number): Pick<ChangeReply, 'added' | 'addedCount'> {
  const added = tasks.slice(countBefore, countBefore + MAX_NAMED_TASKS).map(nameOf);
  return { added, addedCount: tasks.length - countBefore };
}
