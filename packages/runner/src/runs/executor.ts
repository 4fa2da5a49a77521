import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, hasCode, messageOf } from '@repohub/core';
import type { ApprovalRequests } from '../approvals/requests.ts';
import type { RunnerContext } from '../context.ts';
import type { Plan } from '../plans/plan.ts';
import { type Planner, stalePlan } from '../plans/planner.ts';
import { unmetChecks } from '../plans/preflight.ts';
import type { ApprovalRequest } from '../replies.ts';
import type { Task } from '../settings.ts';
import { CANCELLED, freshLook, type Outcome, perform } from './perform.ts';
import { RunQueue } from './queue.ts';
import { noteProblem, verdictOf } from './receipt.ts';
import { Run } from './run.ts';

const SAVE_RETRY_MS = 2000;
const SHUTDOWN = 'shutdown';
const INTERRUPTED: Outcome = { state: 'interrupted', termination_reason: 'server_restart' };

/** Takes a plan through its gates and the queue, once, to a saved receipt. */
export class Executor {
  readonly active = new Map<string, Run>();
  /** Called after each run. */
  onEnd: () => void = () => undefined;
  private readonly admissions = new Map<string, Promise<ApprovalRequest | undefined>>();
  private readonly queue: RunQueue;
  private isStopping = false;

  constructor(
    private readonly context: RunnerContext,
    private readonly planner: Planner,
    private readonly requests: ApprovalRequests,
  ) {
    this.queue = new RunQueue(context.settings.maxConcurrent, context.settings.maxQueued);
  }

  /** Starts the plan, or gives the request that a person must decide first. */
  admit(task: Task<Plan>): Promise<ApprovalRequest | undefined> {
    const { id } = task.input;
    const admission =
      this.admissions.get(id) ?? this.passGates(task).finally(() => this.admissions.delete(id));
    this.admissions.set(id, admission);
    return admission;
  }

  async stopAll(): Promise<void> {
    this.isStopping = true;
    const runs = [...this.active.values()];
    for (const run of runs) run.stop.abort(SHUTDOWN);
    await Promise.all(runs.map((run) => run.ended));
  }

  private async passGates(task: Task<Plan>): Promise<ApprovalRequest | undefined> {
    const { context, planner } = this;
    const { caller } = task;
    const look = context.look(task);
    requireReady(task.input);
    const checked = await planner.recheck(look, task.input);
    const subject = checked.resolved;
    if (!context.approvals.authorityFor(subject, caller))
      return this.requests.open(subject, caller);
    const plan = await planner.complete(look, checked);
    requireReady(plan);

    // Nothing waits from here on, so one grant or one place in the queue serves one run.
    if (this.isStopping) throw new HubError('runner_busy', 'The hub is stopping.');
    if (!planner.plans.has(plan.id)) throw stalePlan('The plan has expired, or was cancelled.');
    const lane = laneOf(plan);
    this.queue.checkRoom(lane);
    const run = new Run(context, plan, caller);
    run.receipt.approval = context.approvals.authorityFor(subject, caller);
    if (!run.receipt.approval) return this.requests.open(subject, caller);
    run.register();
    context.approvals.spend(subject, caller);
    planner.plans.delete(plan.id);
    this.active.set(run.id, run);
    run.ended = this.conduct(run, lane);
    return undefined;
  }

  private async conduct(run: Run, lane: string): Promise<void> {
    const mustWait = !this.queue.isFree(lane);
    const hasEntered = await this.queue.enter(lane, run.stop.signal);
    let outcome = CANCELLED;
    try {
      if (hasEntered && mustWait) await this.checkAfterWaiting(run);
      if (!run.stop.signal.aborted) outcome = await perform(this.context, run);
    } catch (error) {
      if (!(error instanceof HubError)) this.context.logFailure(error);
      noteProblem(run.receipt, messageOf(error));
      outcome = outcomeAfter(error, run);
    }
    if (outcome.state === 'cancelled' && run.stop.signal.reason === SHUTDOWN) {
      outcome = INTERRUPTED;
    }
    Object.assign(run.receipt, outcome, { finished_at: new Date().toISOString() });

    if (verdictOf(run.receipt) === 'passed') {
      await this.context.inputLists.save(run.plan.resolved.inputs).catch(this.context.logFailure);
    }
    await this.save(run);
    if (hasEntered) this.queue.leave(lane);
    if (run.isUnsaved) void this.saveLater(run);
    this.context.host('runEnded', run.receipt.state).catch(this.context.logFailure);
    this.onEnd();
  }

  private async checkAfterWaiting(run: Run): Promise<void> {
    const look = freshLook(this.context, run);
    const checked = await this.planner.recheck(look, run.plan);
    const isAllowed =
      run.receipt.approval === 'once' ||
      this.context.approvals.authorityFor(checked.resolved, run.caller);
    if (!isAllowed) throw stalePlan('Its approval was revoked while it waited.');
    run.plan = await this.planner.complete(look, checked);
  }

  private async save(run: Run): Promise<void> {
    try {
      await run.saveResult();
      run.isUnsaved = false;
      this.active.delete(run.id);
    } catch (error) {
      if (!run.isUnsaved) this.context.logFailure(error);
      run.isUnsaved = true;
    }
  }

  /** A full disk, or a restore that holds the database, may pass. */
  private async saveLater(run: Run): Promise<void> {
    while (run.isUnsaved && !this.isStopping) {
      await sleep(SAVE_RETRY_MS);
      await this.save(run);
    }
  }
}

function outcomeAfter(error: unknown, { receipt }: Run): Outcome {
  if (hasCode(error, 'plan_stale')) return { state: 'failed', termination_reason: 'plan_stale' };
  const hasLostLauncher = hasCode(error, 'backend_unavailable') && receipt.state === 'running';
  return hasLostLauncher ? INTERRUPTED : { state: 'failed', termination_reason: 'start_failed' };
}

/** Two runs of an entry in one worktree would write over each other's outputs. */
function laneOf({ id, resolved: { project, entry } }: Plan): string {
  return entry.manifest.outputs.length > 0 ? `${project.id} ${entry.manifest.id}` : id;
}

function requireReady({ preflight, resolved }: Plan): void {
  if (preflight.isReady) return;
  const causes = unmetChecks(preflight)
    .slice(0, 5)
    .map((check) => `${check.id}: ${check.summary}`);
  throw new HubError(
    'capability_not_executable',
    `${resolved.entry.manifest.id} is not ready. ${causes.join(' ')} Then call run_prepare again.`,
  );
}
