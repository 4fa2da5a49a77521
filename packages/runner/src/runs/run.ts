import { existsSync, writeFileSync } from 'node:fs';
import type { Caller } from '@repohub/core/approvals';
import { statIfPresent } from '@repohub/core/files';
import { tidyReplacement } from '../cache/restore.ts';
import { sourceRefOf } from '../catalog/manifest.ts';
import { checkKeyOf, proofKeyOf, type Tools } from '../checks/basis.ts';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import { endFamily, isSameGroup } from '../processes/process-group.ts';
import type { Unfinished } from '../schema.ts';
import { removeRawReports } from './hub-folders.ts';
import type { Artifact } from './outputs.ts';
import { fitted, receiptFor, verdictOf } from './receipt.ts';
import { isFinished, type Receipt, type RunState } from './replies.ts';
import { hasFailed, type RunRow } from './run-store.ts';
import { streamSize } from './streams.ts';

/** Every job waits for the recovery, so it does not outwait a restore. */
const LOCK_WAIT_MS = 1000;
const LOST_RECEIPT = 'The hub stopped before it could save more of this run than that it failed.';

/** A run from its admission until its receipt is saved. */
export class Run {
  readonly id: string;
  readonly receipt: Receipt;
  readonly stop = new AbortController();
  artifacts: Artifact[] = [];
  /** Resolves when it has ended, and one attempt to save that has been made. */
  ended: Promise<void> = Promise.resolve();
  /** Its result could not be saved yet, so it is not proof yet. */
  isUnsaved = false;
  /** The files of its tests that its inputs do not cover. */
  uncoveredTests: string[] = [];
  private ending: Partial<RunRow> = {};
  private savedState: RunState | undefined;

  constructor(
    private readonly context: RunnerContext,
    public plan: PreparedRun,
    readonly caller: Caller,
  ) {
    this.id = plan.id;
    this.receipt = { ...receiptFor(plan), state: 'queued' };
  }

  /** Call it in a transaction before anything starts, so that a restart knows to look for the run's processes. */
  register(): void {
    const { project, basis } = this.plan.resolved;
    this.context.runs.add({
      id: this.id,
      projectId: project.id,
      repositoryId: project.repositoryId,
      worktree: project.alias,
      owner: this.plan.owner,
      capabilityId: basis.capabilityId,
      checkKey: checkKeyOf(basis),
      proofKey: proofKeyOf(basis),
      basis,
      unfinished: this.unfinished(),
      hasFiles: true,
    });
  }

  /** A killed hub needs this note, and a loss of power does not, so it is not flushed. */
  noteLeftovers(leftovers: Pick<Unfinished, 'mark' | 'isolatedRoot'>): Promise<void> {
    const { writer, runs } = this.context;
    const unfinished = { ...this.unfinished(), ...leftovers };
    return writer.transaction(() => runs.update(this.id, { unfinished }), { isFlushed: false });
  }

  /** Gives a run that is still going a receipt, unless its state has one. A run that ends at once gets only one. */
  async saveProgress(): Promise<void> {
    if (this.receipt.state === this.savedState) return;
    await this.context.writer.transaction(() => {
      if (!isFinished(this.receipt.state)) this.keepReceipt([]);
    });
  }

  /** Settles its verdict and its place among the runs, however long saving them then takes. */
  end(surroundings: Tools | undefined): void {
    const { state, finished_at } = this.receipt;
    const hashes = this.artifacts.map(({ payload }) => payload.content_hash);
    this.ending = {
      verdict: verdictOf(this.receipt),
      outputHashes: state === 'completed' ? hashes.join(' ') : null,
      finishedAt: Date.parse(finished_at ?? ''),
      sequence: this.context.runs.nextSequence(),
      surroundings,
      unfinished: null,
    };
  }

  /** The receipt and the verdict are one transaction, so no proof lacks its receipt. */
  async saveResult(): Promise<void> {
    const { writer, runs } = this.context;
    try {
      await writer.transaction(() => {
        this.keepReceipt(this.artifacts);
        runs.update(this.id, this.ending);
      });
      runs.unsavedFailures.delete(this.id);
    } catch (error) {
      this.holdFailure();
      throw error;
    }
  }

  /** An empty file still fits on a full disk, and tells the next hub. */
  private holdFailure(): void {
    const row = { ...this.context.runs.find(this.id), ...this.ending } as RunRow;
    if (!hasFailed(row)) return;
    this.context.runs.unsavedFailures.set(this.id, row);
    writeFileSync(failureMarkOf(this.context, this.id), '');
  }

  private keepReceipt(artifacts: Artifact[]): void {
    const { records, writer } = this.context;
    const { receipt: payload, evidenceRefs } = this.unfinished();
    if (payload.state === this.savedState) return;
    records.keep(this.plan.resolved.project, [
      { id: this.id, kind: 'run', payload, evidenceRefs },
      ...artifacts,
    ]);
    writer.afterCommit(() => {
      this.savedState = payload.state;
    });
  }

  private unfinished(): Unfinished {
    const { resolved, preflightRef } = this.plan;
    const evidenceRefs = [
      sourceRefOf(resolved.entry).slice(-1024),
      ...(preflightRef ? [preflightRef] : []),
    ];
    return { receipt: fitted(this.receipt), evidenceRefs };
  }
}

/** Ends what is left of the runs that an earlier hub did not finish, and closes their receipts. */
export async function recoverRuns(context: RunnerContext): Promise<void> {
  const rows = context.runs.unfinished();
  // Processes first: they must go even if the disk is too full to say so.
  await Promise.all(rows.map((row) => removeLeftovers(context, row).catch(context.logFailure)));
  for (const row of rows) {
    if (existsSync(failureMarkOf(context, row.id))) {
      const sequence = context.runs.nextSequence();
      context.runs.unsavedFailures.set(row.id, { ...row, verdict: 'failed', sequence });
    }
    const deadline = Date.now() + LOCK_WAIT_MS;
    await context.writer
      .transaction(() => close(context, row), { deadline })
      .catch(context.logFailure);
  }
}

async function removeLeftovers(context: RunnerContext, { id, unfinished }: RunRow): Promise<void> {
  const { mark, isolatedRoot } = unfinished as Unfinished;
  await endFamily({ runId: id, group: mark && isSameGroup(mark) ? mark.group : undefined }, 0);
  if (isolatedRoot) tidyReplacement(isolatedRoot, id);
  await removeRawReports(context, id);
}

function close(context: RunnerContext, row: RunRow): void {
  const { id } = row;
  const owners = { id: row.projectId, repositoryId: row.repositoryId };
  const kept = context.records.read([owners], id);
  let receipt = kept?.payload as unknown as Receipt | undefined;

  // Release 0.1.0 saved the receipt before the verdict, and may have died between the two.
  if (!receipt || !isFinished(receipt.state)) {
    const { receipt: last, evidenceRefs } = row.unfinished as Unfinished;
    receipt = interrupted(context, id, last);
    context.records.keep(owners, [{ id, kind: 'run', payload: receipt, evidenceRefs }]);
  }
  const finishedAt = Date.parse(receipt.finished_at ?? '');
  const sequence = context.runs.nextSequence();
  context.runs.update(id, { verdict: verdictOf(receipt), finishedAt, sequence, unfinished: null });
  context.writer.afterCommit(() => context.runs.unsavedFailures.delete(id));
}

function failureMarkOf(context: RunnerContext, runId: string): string {
  return `${context.folderOf(runId)}/failed`;
}

function interrupted(context: RunnerContext, id: string, last: Receipt): Receipt {
  return {
    ...last,
    ...(context.runs.unsavedFailures.has(id)
      ? { state: 'failed', termination_reason: 'completed', problems: [LOST_RECEIPT] }
      : { state: 'interrupted', termination_reason: 'server_restart' }),
    finished_at: new Date().toISOString(),
    stdout_bytes: streamSize(context, id, 'stdout'),
    stderr_bytes: streamSize(context, id, 'stderr'),
    streams_retained: statIfPresent(context.folderOf(id)) !== undefined,
    observation_partial: true,
  };
}
