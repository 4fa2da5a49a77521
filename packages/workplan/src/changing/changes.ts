/** The calls that make or edit a plan. Each first looks its checks up, and then decides and appends in one transaction. */

import type { Project } from '@repohub/core';
import { undecided } from '../attachments.ts';
import { homeOf, type PlanCall } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import type { Change, Saved } from '../ledger/ledger.ts';
import { Judgement } from '../proof/judgement.ts';
import type { ChangeReply } from '../replies.ts';
import { type Actor, addTasks, createPlan, makeWay, resumePlan } from '../rules/decide.ts';
import { newPlanId, type TaskCheck, type TaskFields } from '../rules/events.ts';
import { type Plan, requireTask } from '../rules/plan.ts';
import { updateTask } from '../rules/update-task.ts';
import type {
  AddInput,
  CreateInput,
  NewTask,
  ResumeInput,
  UpdateInput,
} from '../tool-arguments.ts';
import { headOf, nameOf } from '../views.ts';
import { nextTaskOf, showTask } from './change-reply.ts';
import { now, saveChange, targetOf } from './save-change.ts';

const MAX_NAMED_TASKS = 20;

export class Changes {
  constructor(private readonly context: WorkplanContext) {}

  async create(call: PlanCall<CreateInput>): Promise<ChangeReply> {
    const { attachments, ledger, judge, needs } = this.context;
    const { input, project } = call;
    const session = attachments.ownerFor(call, 'SUBAGENT_CREATE_FORBIDDEN');
    if (!project) throw undecided(call);
    const [tasks, base] = await Promise.all([
      this.fieldsOf(input.tasks ?? [], project, call.deadline),
      judge.baseFor(project, call.deadline, attachments.owned(call)),
    ]);

    const { objective, constraints = [], shared } = input;
    const autoStart = needs.settings.autoStart && !shared;
    const command = { planID: newPlanId(), objective, constraints, shared, tasks, autoStart, base };
    const { plan, warnings } = await ledger.transaction(() => {
      const actor = actorOf(session, project);
      const own = attachments.owned(call);
      const abandonment = own && makeWay(own, input, actor.at);
      const changes: Change[] = abandonment ? [[own, abandonment]] : [];
      return ledger.append([...changes, [undefined, createPlan(command, actor)]], session);
    }, call.deadline);
    return { ...headOf(plan, warnings), ...addedTo(plan, 0) };
  }

  async add(call: PlanCall<AddInput>): Promise<ChangeReply> {
    const { plan: seen, project } = targetOf(this.context, call);
    const autoStart = this.context.needs.settings.autoStart && !seen.shared;
    const tasks = await this.fieldsOf(call.input.tasks, project, call.deadline);
    const base = seen.base ? undefined : await this.context.judge.baseFor(project, call.deadline);
    const { plan, warnings } = await saveChange(this.context, call, (before) =>
      addTasks(before, { tasks, autoStart, base }, now()),
    );
    return { ...headOf(plan, warnings), ...addedTo(plan, plan.tasks.length - tasks.length) };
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
    const changed = await saveChange(this.context, call, (plan) =>
      updateTask(plan, { taskID, fields, status, reason }, now()),
    );
    const { event } = changed;
    const reply = await showTask(this.context.judge, call, changed, new Judgement(changed.plan));
    if (event?.paused)
      reply.warnings.push({ code: 'task_paused', message: `${event.paused} is pending again.` });
    if (!event)
      reply.warnings.push({ code: 'nothing_changed', message: 'The task was already so.' });
    return reply;
  }

  async resume(call: PlanCall<ResumeInput>): Promise<ChangeReply> {
    const { ledger } = this.context;
    const { plan, warnings } = await ledger.transaction(() => this.takeOver(call), call.deadline);
    return { ...headOf(plan, warnings), nextTask: nextTaskOf(plan) };
  }

  private takeOver(call: PlanCall<ResumeInput>): Saved {
    const { attachments, ledger } = this.context;
    const session = attachments.ownerFor(call, 'SUBAGENT_RESUME_FORBIDDEN');
    const before = attachments.named(call, call.input.planID);
    const home = homeOf(before, call);
    const project = call.project ?? home;
    if (!project) throw undecided(call);

    const command = {
      ...call.input,
      own: attachments.owned({ ...call, project }),
      home: home?.root,
    };
    const event = resumePlan(before, command, actorOf(session, project));
    if (event) return ledger.append([[before, event]], session);
    // After a recovery the plan names its owner, but the session has lost the way to it.
    if (!command.own) ledger.store.attach(session, before);
    return { plan: before, warnings: [] };
  }

  private async fieldsOf(
    tasks: NewTask[],
    project: Project,
    deadline: number,
  ): Promise<TaskFields[]> {
    const declared = await this.context.judge.declare(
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
    const { plan, project } = targetOf(this.context, call);
    const kept = new Map(requireTask(plan, taskID).checks.map((check) => [check.ref, check]));
    const declared = await this.context.judge.declare(
      project,
      refs.filter((ref) => !kept.has(ref)),
      call.deadline,
    );
    return distinct(refs).map((ref) => (kept.get(ref) ?? declared.get(ref)) as TaskCheck);
  }
}

function actorOf(session: string, { id, repositoryId }: Project): Actor {
  return { session, worktree: { id, repositoryId }, at: now() };
}

function distinct(texts: string[]): string[] {
  return [...new Set(texts)];
}

function addedTo({ tasks }: Plan, countBefore: number): Pick<ChangeReply, 'added' | 'addedCount'> {
  const added = tasks.slice(countBefore, countBefore + MAX_NAMED_TASKS).map(nameOf);
  return { added, addedCount: tasks.length - countBefore };
}
