import type { Caller } from '@repohub/core/approvals';
import { sourceRefOf } from '../catalog/manifest.ts';
import { checkKeyOf, proofKeyOf } from '../checks/basis.ts';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { Unfinished } from '../schema.ts';
import type { Artifact } from './outputs.ts';
import { fitted, receiptFor, verdictOf } from './receipt.ts';
import type { Receipt } from './replies.ts';
import { isFinished, type RunState } from './replies.ts';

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

  /** The receipt and the verdict are one transaction, so no proof lacks its receipt. */
  saveResult(): Promise<void> {
    const { state, finished_at } = this.receipt;
    const hashes = this.artifacts.map(({ payload }) => payload.content_hash);
    return this.context.writer.transaction(() => {
      this.keepReceipt(this.artifacts);
      this.context.runs.update(this.id, {
        verdict: verdictOf(this.receipt),
        outputHashes: state === 'completed' ? hashes.join(' ') : null,
        finishedAt: Date.parse(finished_at ?? ''),
        unfinished: null,
      });
    });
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
