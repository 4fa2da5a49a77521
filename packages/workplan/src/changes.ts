/**
 * The calls that change a plan. Each first waits for what it needs to know of the checks, and then
 * decides and appends in one transaction.
 */

import { isDeepStrictEqual } from 'node:util';
import {
  HubError,
  ignoreHubError,
  nameSome,
  type Project,
  preview,
  type UnmetCheck,
  untilDeadline,
  type Warning,
} from '@repohub/core';
import { undecided } from './attachments.ts';
import { homeOf, otherWorktreeWarnings, type PlanCall, venueFor, venueOf } from './call.ts';
import type { WorkplanContext } from './context.ts';
import type { Change, Saved } from './ledger/ledger.ts';
import { changeViewOf, countEvidence, warningsAbout } from './proof/evidence-views.ts';
import { refsOf, type Venue } from './proof/judge.ts';
import { Judgement } from './proof/judgement.ts';
import { changedSinceLastTask, raisedBy } from './proof/task-changes.ts';
import { changeLine, evidenceLines } from './rendering/index.ts';
import type { ChangeReply, TaskView } from './replies.ts';
import { parseCheck } from './rules/check-refs.ts';
import { requireRightTo, type Wish } from './rules/claims.ts';
import { completeTask, isUnmet, taskToComplete } from './rules/complete-task.ts';
import {
  type Actor,
  addTasks,
  claimCall,
  createPlan,
  makeWay,
  requireRevision,
  resumePlan,
} from './rules/decide.ts';
import {
  type Completion,
  type EventOf,
  newPlanId,
  type PlanEvent,
  type TaskCheck,
  type TaskFields,
  type Work,
} from './rules/events.ts';
import { evolve } from './rules/evolve.ts';
import {
  type ClaimedTask,
  currentTask,
  isHeld,
  isReady,
  type Plan,
  requireTask,
  statusOf,
  type Task,
} from './rules/plan.ts';
import { updateTask } from './rules/update-task.ts';
import { dependencyWarnings } from './shared/dependencies.ts';
import { workOf } from './shared/work.ts';
import type {
  AddInput,
  CompleteInput,
  CreateInput,
  NewTask,
  ResumeInput,
  UpdateInput,
} from './tool-arguments.ts';
import { abridged, headOf, nameOf, taskViewOf } from './views.ts';

const MAX_NAMED_TASKS = 20;
const MAX_NEXT_DESCRIPTION = 400;

type ChangeInput = Pick<UpdateInput, 'planID' | 'expectedRevision' | 'status' | 'reason'> & {
  taskID?: string;
};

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
    const { plan: seen, project } = this.target(call);
    const autoStart = this.context.needs.settings.autoStart && !seen.shared;
    const tasks = await this.fieldsOf(call.input.tasks, project, call.deadline);
    const base = seen.base ? undefined : await this.context.judge.baseFor(project, call.deadline);
    const { plan, warnings } = await this.change(call, (before) =>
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
    const changed = await this.change(call, (plan) =>
      updateTask(plan, { taskID, fields, status, reason }, now()),
    );
    const { event } = changed;
    const reply = await this.show(call, changed, new Judgement(changed.plan));
    if (event?.paused)
      reply.warnings.push({ code: 'task_paused', message: `${event.paused} is pending again.` });
    if (!event)
      reply.warnings.push({ code: 'nothing_changed', message: 'The task was already so.' });
    return reply;
  }

  /** What must pass before the task can complete. It refuses a call that no run would help. */
  async unmetChecks(
    call: PlanCall<CompleteInput>,
  ): Promise<{ project: Project; checks: UnmetCheck[] }> {
    const { plan, project } = this.target(call, 'completed');
    const task = taskToComplete(plan, call.input.taskID);
    const judgement = await this.context.judge.judge(plan, [task], venueFor(plan, task, call));
    const checks = task.checks
      .map(({ ref }) => ({ ref, proof: judgement.proofOf(task, ref) }))
      .filter(
        ({ proof }) => proof.standing !== 'unknown' && isUnmet(task, proof, call.input.allowStale),
      )
      .map(({ ref, proof }) => ({
        check: parseCheck(ref),
        failedRun: proof.standing === 'failed' ? proof.run_id : undefined,
      }));
    return { project, checks };
  }

  async complete(call: PlanCall<CompleteInput>): Promise<ChangeReply> {
    const { judge } = this.context;
    const { plan: seen, project } = this.target(call, 'completed');
    const task = taskToComplete(seen, call.input.taskID);
    const isThorough = judge.store.protectedIn(project.repositoryId).length > 0;
    const judgement = await judge.judge(seen, [task], {
      ...venueFor(seen, task, call),
      isThorough,
      isDeciding: true,
    });
    refuseProtectedChanges(task, judgement);

    const proofs = new Map(task.checks.map(({ ref }) => [ref, judgement.proofOf(task, ref)]));
    const completed = (
      plan: Plan,
      more: Pick<Completion, 'grounds' | 'work' | 'changed' | 'raised'> = {},
    ): EventOf<'task.completed'> => completeTask(plan, { ...call.input, ...more }, proofs, now());
    const grounds = groundsOf(task.id, judgement.of(evolve(seen, completed(seen))));
    const { work, warnings } = isHeld(task)
      ? await this.lookAtWork(call, task, project, judgement)
      : { work: task.earlierWork && { ...task.earlierWork, isTakenAsMerged: true }, warnings: [] };
    const changed = seen.shared ? undefined : await this.changedFiles(call, project, judgement);
    const raised = seen.shared ? undefined : raisedBy(task, judgement);
    const saved = await this.change(
      call,
      (plan) => {
        requireUnchanged(plan, task);
        return completed(plan, { grounds, work, changed, raised });
      },
      'completed',
    );
    const reply = await this.show(call, saved, judgement);
    return { ...reply, warnings: [...reply.warnings, ...warnings] };
  }

  /** Only a reviewer needs this, so it leaves the completion half of its time. */
  private async changedFiles(
    call: PlanCall<unknown>,
    project: Project,
    { plan, findings }: Judgement,
  ): Promise<Completion['changed']> {
    const deadline = (Date.now() + call.deadline) / 2;
    const reading = findings.scrutiny
      ? findings.scrutiny.change
      : plan.base &&
        this.context.judge.changeSince(plan.base, project, deadline).catch(ignoreHubError);
    const change = await untilDeadline(Promise.resolve(reading), deadline);
    return change && changedSinceLastTask(change, plan);
  }

  /** What a claimant's completion records, and what it is told of other tasks. */
  private async lookAtWork(
    call: PlanCall<unknown>,
    task: ClaimedTask,
    project: Project,
    { plan, findings }: Judgement,
  ): Promise<{ work: Work | undefined; warnings: Warning[] }> {
    const { judge, overlaps } = this.context;
    const { deadline } = call;
    const change =
      findings.scrutiny?.change ??
      (await judge.changeSince(task.claim.base, project, deadline, true));
    const checkout = judge.changes.checkoutOf(project.root, deadline);
    const [work, ...warnings] = await Promise.all([
      change && workOf(change, plan, task.claim, checkout),
      dependencyWarnings(judge, plan, task, call),
      overlaps.ofTask(call, plan, task),
    ]);
    return { work, warnings: warnings.flat() };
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

  /** `decide` gives no event if the plan is already as the caller wants it. */
  private async change<Event extends PlanEvent | undefined>(
    call: PlanCall<ChangeInput>,
    decide: (plan: Plan) => Event,
    status?: Wish['status'],
  ): Promise<Saved & { event: Event }> {
    const { ledger } = this.context;
    return ledger.transaction(() => {
      const { plan } = this.target(call, status);
      const event = decide(plan);
      return { event, ...(event ? ledger.append([[plan, event]]) : { plan, warnings: [] }) };
    }, call.deadline);
  }

  private target(
    call: PlanCall<ChangeInput>,
    status: Wish['status'] = call.input.status,
  ): { plan: Plan; project: Project } {
    const { plan, project, session } = this.context.attachments.forChanging(call);
    const { expectedRevision, taskID, reason } = call.input;
    if (!plan.shared) {
      requireRevision(plan, expectedRevision, session);
      return { plan, project };
    }

    const task = taskID === undefined ? undefined : requireTask(plan, taskID);
    if (task) requireRightTo(plan, task, { session, status, reason });
    // Other agents move the revision on all the time, and none of them can change a claimant's task.
    const isClaimant = task?.claim?.session === session;
    if (expectedRevision !== undefined && task && !isClaimant)
      requireRevision(plan, expectedRevision, session);
    if (!task || status !== 'completed') return { plan, project };

    const { project: place } = venueFor(plan, task, call);
    if (place && place.id === (call.project ?? place).id) return { plan, project: place };
    const advice = place
      ? `${task.id} is judged in the worktree ${JSON.stringify(place.root)}. Pass that as project, or go on here with`
      : `The worktree of ${task.id} is gone. Go on here with`;
    throw new HubError('WORKTREE_MISMATCH', `${advice} ${claimCall(plan, { taskID: task.id })}.`);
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
    const { plan, project } = this.target(call);
    const kept = new Map(requireTask(plan, taskID).checks.map((check) => [check.ref, check]));
    const declared = await this.context.judge.declare(
      project,
      refs.filter((ref) => !kept.has(ref)),
      call.deadline,
    );
    return distinct(refs).map((ref) => (kept.get(ref) ?? declared.get(ref)) as TaskCheck);
  }

  private async show(
    call: PlanCall<{ taskID: string }>,
    { plan, warnings, event }: Saved & { event: PlanEvent | undefined },
    known: Judgement,
  ): Promise<ChangeReply> {
    const task = requireTask(plan, call.input.taskID);
    // The reply that calls a plan completed also says how much of it is proven.
    const isOver = statusOf(plan) === 'completed';
    const { judge } = this.context;
    const judged = async (tasks: Task[], venue: Venue): Promise<Judgement> => {
      const shown = tasks.filter(({ status }) => status === 'completed');
      const isKnown = refsOf(shown).every((ref) => known.findings.proofs.has(ref));
      const isSameVenue =
        !plan.shared || (tasks.length === 1 && known.findings.claim === venue.claim);
      return isKnown && isSameVenue ? known.of(plan) : judge.judge(plan, shown, venue);
    };
    const venue = venueFor(plan, task, call);
    const whole = isOver ? await judged(plan.tasks, venueOf(plan, call)) : undefined;
    const own = whole && !venue.claim ? whole : await judged([task], venue);
    const isCompletion = event?.type === 'task.completed';
    const { amended: _amended, amendedCount: _count, ...atEnd } = whole ? warningsAbout(whole) : {};
    return {
      ...headOf(plan, [
        ...warnings,
        ...(whole && venue.claim ? otherWorktreeWarnings(plan, call) : []),
      ]),
      task: abridged(taskViewOf(task, own)),
      change: isCompletion ? changeViewOf(own) : undefined,
      nextTask: isCompletion ? nextTaskOf(plan) : undefined,
      ...(whole && { evidence: countEvidence(whole), provenAt: judge.provenAtOf(whole), ...atEnd }),
    };
  }
}

/** Its checks were judged before the transaction, and in a shared plan no revision guards them. */
function requireUnchanged(plan: Plan, { id, checks, claim }: Task): void {
  const task = requireTask(plan, id);
  if (isDeepStrictEqual([task.checks, task.claim], [checks, claim])) return;
  const message = `${id} was changed while its checks were judged. Read it, and repeat the call.`;
  throw new HubError('REVISION_CONFLICT', message, { revision: plan.revision });
}

function refuseProtectedChanges(task: Task, { findings, plan }: Judgement): void {
  const { protectedChanges: files = [] } = findings;
  if (files.length === 0) return;
  const message =
    `${task.id} is not complete. The person has protected ${nameSome(files)}, which no plan may change. ` +
    `Restore what ${(findings.claim ?? plan).base?.commit?.slice(0, 12)} has there, and change the code instead.`;
  throw new HubError('VERIFICATION_REQUIRED', message, {
    protected_files: files.slice(0, MAX_NAMED_TASKS),
  });
}

/** Evidence changes with the files, so the mirrors can only say what it was at the completion. */
function groundsOf(taskID: string, judgement: Judgement): string[] | undefined {
  const task = requireTask(judgement.plan, taskID);
  if (!judgement.scrutinyFor(task) || task.checks.length === 0) return undefined;
  const view = taskViewOf(task, judgement);
  const change = changeViewOf(judgement);
  return [view.evidence, ...evidenceLines(view), ...(change ? [changeLine(change)] : [])];
}

/** With what it must verify and pass, so that the agent can start on it without a read. */
function nextTaskOf(plan: Plan): TaskView | undefined {
  const task = currentTask(plan) ?? plan.tasks.find((candidate) => isReady(plan, candidate));
  if (!task || plan.shared) return undefined;
  const description = preview(task.description, MAX_NEXT_DESCRIPTION) || undefined;
  const isCut = task.description.length > MAX_NEXT_DESCRIPTION;
  const view = abridged(taskViewOf(task, new Judgement(plan)));
  return { ...view, description, truncated: isCut || view.truncated };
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
