import { setTimeout as sleep } from 'node:timers/promises';
import { HubError, hasCode, messageOf } from '@repohub/core';
import type { ApprovalRequest, Caller } from '@repohub/core/approvals';
import type { Approvals } from '../approvals/approvals.ts';
import type { RunnerContext } from '../context.ts';
import { unmetChecks } from '../prepare/preflight.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import { type Preparer, stalePlan } from '../prepare/preparer.ts';
import type { ProjectJob } from '../settings.ts';
import { CANCELLED, freshView, type Outcome, perform } from './perform.ts';
import { noteProblem, verdictOf } from './receipt.ts';
import type { RunState } from './replies.ts';
import { Run } from './run.ts';

const SAVE_RETRY_MS = 2000;
const SHUTDOWN = 'shutdown';
const INTERRUPTED: Outcome = { state: 'interrupted', termination_reason: 'server_restart' };

interface Waiter {
  lane: string;
  admit(): void;
}

/** Takes a prepared run through its gates and the queue, once, to a saved receipt. */
export class Executor {
  readonly active = new Map<string, Run>();
  private readonly admissions = new Map<string, Promise<ApprovalRequest | undefined>>();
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

  /** Starts the plan, or gives the request that a person must decide first. */
  admit(job: ProjectJob<PreparedRun>): Promise<ApprovalRequest | undefined> {
    const { id } = job.input;
    const admission =
      this.admissions.get(id) ?? this.passGates(job).finally(() => this.admissions.delete(id));
    this.admissions.set(id, admission);
    return admission;
  }

  async stopAll(): Promise<void> {
    this.isStopping = true;
    const runs = [...this.active.values()];
    for (const run of runs) run.stop.abort(SHUTDOWN);
    await Promise.all(runs.map((run) => run.ended));
  }

  private async passGates(job: ProjectJob<PreparedRun>): Promise<ApprovalRequest | undefined> {
    const { context, preparer } = this;
    const { caller } = job;
    const view = context.view(job);
    requireReady(job.input);
    const checked = await preparer.recheck(view, job.input);
    const subject = checked.resolved;
    if (!context.grants.authorityFor(subject, caller)) return this.approvals.open(subject, caller);
    const plan = await preparer.complete(view, checked);
    requireReady(plan);

    const start = (): ApprovalRequest | undefined => this.start(plan, caller);
    return context.writer.transaction(start, { deadline: job.deadline, isFlushed: false });
  }

  /** Nothing in here waits, so one grant or one place in the queue serves one run. */
  private start(plan: PreparedRun, caller: Caller): ApprovalRequest | undefined {
    const { context, preparer } = this;
    if (this.isStopping) throw new HubError('runner_busy', 'The hub is stopping.');
    if (!preparer.plans.has(plan.id)) throw stalePlan('The plan has expired, or was cancelled.');
    const lane = laneOf(plan);
    this.queue.checkRoom(lane);
    const run = new Run(context, plan, caller);
    run.receipt.approval = context.grants.authorityFor(plan.resolved, caller);
    if (!run.receipt.approval) return this.approvals.open(plan.resolved, caller);
    run.register();
    context.writer.afterCommit(() => {
      context.grants.spend(plan.resolved, caller);
      preparer.plans.delete(plan.id);
      this.active.set(run.id, run);
      run.ended = this.conduct(run, lane);
    });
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
function laneOf({ id, resolved: { project, entry } }: PreparedRun): string {
  return entry.manifest.outputs.length > 0 ? `${project.id} ${entry.manifest.id}` : id;
}

function requireReady({ preflight, resolved }: PreparedRun): void {
  if (preflight.isReady) return;
  const causes = unmetChecks(preflight)
    .slice(0, 5)
    .map((check) => `${check.id}: ${check.summary}`);
  throw new HubError(
    'capability_not_executable',
    `${resolved.entry.manifest.id} is not ready. ${causes.join(' ')} Then call run_prepare again.`,
  );
}

/** Lets so many runs go at once, and only one of each lane. Others start in the order they came. */
class RunQueue {
  private readonly busyLanes = new Set<string>();
  private waiting: Waiter[] = [];

  constructor(
    private readonly maxConcurrent: number,
    private readonly maxQueued: number,
  ) {}

  isFree(lane: string): boolean {
    return this.busyLanes.size < this.maxConcurrent && !this.busyLanes.has(lane);
  }

  checkRoom(lane: string): void {
    if (this.isFree(lane) || this.waiting.length < this.maxQueued) return;
    throw new HubError(
      'runner_busy',
      `${this.busyLanes.size} runs are going and ${this.waiting.length} wait, which is the limit. ` +
        'Repeat the call when one has ended.',
    );
  }

  /** False if the signal ended the wait. Otherwise the caller must `leave`. */
  enter(lane: string, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const waiter = { lane, admit: () => resolve(true) };
      this.waiting.push(waiter);
      signal.addEventListener('abort', () => {
        this.waiting = this.waiting.filter((other) => other !== waiter);
        resolve(false);
      });
      this.advance();
    });
  }

  leave(lane: string): void {
    this.busyLanes.delete(lane);
    this.advance();
  }

  private advance(): void {
    this.waiting = this.waiting.filter(({ lane, admit }) => {
      if (!this.isFree(lane)) return true;
      this.busyLanes.add(lane);
      admit();
      return false;
    });
  }
}
