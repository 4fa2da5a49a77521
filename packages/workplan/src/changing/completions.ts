/** Completes a task. Its checks are judged first, and the decision and its event share one transaction. */

import { isDeepStrictEqual } from 'node:util';
import {
  HubError,
  ignoreHubError,
  nameSome,
  type Project,
  type UnmetCheck,
  untilDeadline,
  type Warning,
} from '@repohub/core';
import { type PlanCall, venueFor } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import { changeViewOf } from '../proof/evidence-views.ts';
import type { Judgement } from '../proof/judgement.ts';
import { changedSinceLastTask, raisedBy } from '../proof/task-changes.ts';
import { changeLine, evidenceLines } from '../rendering/index.ts';
import type { ChangeReply } from '../replies.ts';
import { parseCheck } from '../rules/check-refs.ts';
import { completeTask, isUnmet, taskToComplete } from '../rules/complete-task.ts';
import type { Completion, EventOf, Work } from '../rules/events.ts';
import { evolve } from '../rules/evolve.ts';
import { type ClaimedTask, isHeld, type Plan, requireTask, type Task } from '../rules/plan.ts';
import { dependencyWarnings } from '../shared/dependencies.ts';
import { workOf } from '../shared/work.ts';
import type { CompleteInput } from '../tool-arguments.ts';
import { taskViewOf } from '../views.ts';
import { showTask } from './change-reply.ts';
import { now, saveChange, targetOf } from './save-change.ts';

const MAX_NAMED_FILES = 20;

export class Completions {
  constructor(private readonly context: WorkplanContext) {}

  /** What must pass before the task can complete. It refuses a call that no run would help. */
  async unmetChecks(
    call: PlanCall<CompleteInput>,
  ): Promise<{ project: Project; checks: UnmetCheck[] }> {
    const { plan, project } = targetOf(this.context, call, 'completed');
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
    const { plan: seen, project } = targetOf(this.context, call, 'completed');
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
    const saved = await saveChange(
      this.context,
      call,
      (plan) => {
        requireUnchanged(plan, task);
        return completed(plan, { grounds, work, changed, raised });
      },
      'completed',
    );
    const reply = await showTask(this.context.judge, call, saved, judgement);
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
    protected_files: files.slice(0, MAX_NAMED_FILES),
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
