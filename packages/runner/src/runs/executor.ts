import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, hasCode, messageOf } from '@repohub/core';
import type { Caller, Gated } from '@repohub/core/approvals';
import type { Approvals } from '../approvals/approvals.ts';
import { proofKeyOf } from '../checks/basis.ts';
import type { Resolved } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { unmetChecks } from '../prepare/preflight.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import { type Preparer, stalePlan } from '../prepare/preparer.ts';
import { surroundingsOf } from '../proof/surroundings.ts';
import type { ProjectJob } from '../settings.ts';
import type { PrepareInput } from '../tool-arguments.ts';
import { CANCELLED, freshView, type Outcome, perform } from './perform.ts';
import { noteProblem, verdictOf } from './receipt.ts';
import { isFinished, type RunState } from './replies.ts';
import { Run } from './run.ts';
import { RunQueue } from './run-queue.ts';

const SAVE_RETRY_MS = 2000;
const SHUTDOWN = 'shutdown';
const INTERRUPTED: Outcome = { state: 'interrupted', termination_reason: 'server_restart' };

/** The run, or else the request that a person must decide first. */
type Admission = Gated<{ run: Run }>;

/** Takes a prepared run through its gates and the queue, once, to a saved receipt. */
export class Executor {
  readonly active = new Map<string, Run>();
  private readonly admissions = new Map<string, Promise<Admission>>();
  private readonly queue: RunQueue;
  private isStopping = false;

  constructor(
    private readonly context: RunnerContext,
    private readonly preparer: Preparer,
    private readonly approvals: Approvals,
    private readonly onEnd: (state: RunState) => void,
  ) {
    this.queue = new RunQueue(context.settings.maxConcurrent, context.settings.maxQueued);
  }

  /** Starts a plan from `run_prepare`, if it still holds. */
  admit(job: ProjectJob<PreparedRun>): Promise<Admission> {
    const { id } = job.input;
    const pass = async (): Promise<Admission> => {
      const view = this.context.view(job);
      requireReady(job.input);
      return this.passGates(view, await this.preparer.recheck(view, job.input), job, false);
    };
    const admission = this.admissions.get(id) ?? pass().finally(() => this.admissions.delete(id));
    this.admissions.set(id, admission);
    return admission;
  }

  /** Plans and starts in one step, or joins the caller's run of the same check on the same bytes. */
  async runCheck(job: ProjectJob<PrepareInput>): Promise<Admission & { hasJoined?: boolean }> {
    const view = this.context.view(job);
    const plan = await this.preparer.plan(view, job);
    try {
      requireReady(plan);
      const run = this.twinOf(plan.resolved, plan.owner);
      const admission = run ? { run } : await this.passGates(view, plan, job, true);
      return { ...admission, hasJoined: 'run' in admission && admission.run.id !== plan.id };
    } finally {
      this.preparer.plans.delete(plan.id);
    }
  }

  /** The run of that check on those bytes that has not ended. With `owner`, only that token's. */
  twinOf({ project, basis }: Resolved, owner?: string): Run | undefined {
    return [...this.active.values()].find(
      ({ plan, receipt, stop }) =>
        !isFinished(receipt.state) &&
        !stop.signal.aborted &&
        plan.owner === (owner ?? plan.owner) &&
        plan.resolved.project.id === project.id &&
        proofKeyOf(plan.resolved.basis) === proofKeyOf(basis),
    );
  }

  async stopAll(): Promise<void> {
    this.isStopping = true;
    const runs = [...this.active.values()];
    for (const run of runs) run.stop.abort(SHUTDOWN);
    await Promise.all(runs.map((run) => run.ended));
  }

  private async passGates(
    view: WorktreeView,
    checked: PreparedRun,
    { caller, deadline }: ProjectJob<unknown>,
    isFresh: boolean,
  ): Promise<Admission> {
    const { context, preparer } = this;
    const subject = checked.resolved;
    if (!context.grants.authorityFor(subject, caller)) {
      return { request: this.approvals.open(subject, caller) };
    }
    const isComplete = isFresh && !checked.preflight.hasWaitingProbes;
    const plan = isComplete ? checked : await preparer.complete(view, checked);
    requireReady(plan);

    const start = (): Admission => {
      // The same call may have come twice at once.
      const run = isFresh && this.twinOf(subject, caller.owner);
      return run ? { run } : this.start(plan, caller);
    };
    return context.writer.transaction(start, { deadline, isFlushed: false });
  }

  /** Nothing in here waits, so one grant or one place in the queue serves one run. */
  private start(plan: PreparedRun, caller: Caller): Admission {
    const { context, preparer } = this;
    if (this.isStopping) throw new HubError('runner_busy', 'The hub is stopping.');
    if (!preparer.plans.has(plan.id)) throw stalePlan('The plan has expired, or was cancelled.');
    const lane = laneOf(plan);
    this.queue.checkRoom(lane);
    const run = new Run(context, plan, caller);
    run.receipt.approval = context.grants.authorityFor(plan.resolved, caller);
    if (!run.receipt.approval) return { request: this.approvals.open(plan.resolved, caller) };
    run.register();
    context.writer.afterCommit(() => {
      context.grants.spend(plan.resolved, caller);
      preparer.plans.delete(plan.id);
      this.active.set(run.id, run);
      run.ended = this.conduct(run, lane);
    });
    return { run };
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
    const surroundings = await surroundingsOf(
      freshView(this.context, run),
      run.plan.resolved,
      run.uncoveredTests,
    ).catch((error: unknown) => void this.context.logFailure(error));
    Object.assign(run.receipt, outcome, { finished_at: new Date().toISOString() });

    if (verdictOf(run.receipt) === 'passed') {
      await this.context.inputLists.save(run.plan.resolved.inputs).catch(this.context.logFailure);
    }
    run.end(surroundings);
    await this.save(run);
    if (hasEntered) this.queue.leave(lane);
    if (run.isUnsaved) void this.saveLater(run);
    this.onEnd(run.receipt.state);
  }

  private async checkAfterWaiting(run: Run): Promise<void> {
    const view = freshView(this.context, run);
    const checked = await this.preparer.recheck(view, run.plan);
    const isAllowed =
      run.receipt.approval === 'once' ||
      this.context.grants.authorityFor(checked.resolved, run.caller);
    if (!isAllowed) throw stalePlan('Its approval was revoked while it waited.');
    run.plan = await this.preparer.complete(view, checked);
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

  /** A disk that is full may have room again later. */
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
function laneOf({ id, resolved: { project, entry, test } }: PreparedRun): string {
  const takesTurns = entry.manifest.outputs.length > 0 || test?.runner.takesTurns;
  return takesTurns ? `${project.id} ${entry.manifest.id}` : id;
}

function requireReady({ preflight, resolved }: PreparedRun): void {
  if (preflight.isReady) return;
  const causes = unmetChecks(preflight)
    .slice(0, 5)
    .map((check) => `${check.id}: ${check.summary}`);
  throw new HubError(
    'capability_not_executable',
    `${resolved.entry.manifest.id} is not ready. ${causes.join(' ')} Mend that, and ask for the run anew.`,
  );
}
