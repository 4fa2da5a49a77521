import { sourceRefOf } from '../catalog/manifest.ts';
import type { RunnerContext } from '../context.ts';
import { checkKeyOf, proofKeyOf } from '../plans/basis.ts';
import type { Plan } from '../plans/plan.ts';
import type { Caller } from '../settings.ts';
import type { Unfinished } from '../store/schema.ts';
import type { Artifact } from './outputs.ts';
import { fitted, type Receipt, receiptFor, verdictOf } from './receipt.ts';
import { isFinished, type RunState } from './states.ts';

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
  private keptState: RunState | undefined;
  private keeping: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: RunnerContext,
    public plan: Plan,
    readonly caller: Caller,
  ) {
    this.id = plan.id;
    this.receipt = { ...receiptFor(plan), state: 'queued' };
  }

  /** Before anything starts, so that a restart knows to look for its processes. */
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

  noteLeftovers(leftovers: Pick<Unfinished, 'mark' | 'isolatedRoot'>): void {
    this.context.runs.update(this.id, { unfinished: { ...this.unfinished(), ...leftovers } });
  }

  /** Gives the receipt a revision if its state has none. A run that ends at once gets only one. */
  keepReceipt(): Promise<void> {
    const keep = async (): Promise<void> => {
      const { state } = this.receipt;
      if (state === this.keptState) return;
      const { receipt: payload, evidenceRefs } = this.unfinished();
      const artifacts = isFinished(state) ? this.artifacts : [];
      const observations = [
        { id: this.id, kind: 'run' as const, payload, evidenceRefs },
        ...artifacts,
      ];
      await this.context.host('keep', { owners: this.plan.resolved.project, observations });
      this.keptState = state;
    };
    this.keeping = this.keeping.then(keep, keep);
    return this.keeping;
  }

  /** The receipt goes first, so that no proof lacks one. */
  async saveResult(): Promise<void> {
    await this.keepReceipt();
    const { state, finished_at } = this.receipt;
    const hashes = this.artifacts.map(({ payload }) => payload.content_hash);
    this.context.runs.update(this.id, {
      verdict: verdictOf(this.receipt),
      outputHashes: state === 'completed' ? hashes.join(' ') : null,
      finishedAt: Date.parse(finished_at ?? ''),
      unfinished: null,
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
