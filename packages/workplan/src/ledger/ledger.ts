import { HubError, type Owners, systemCode, type Warning } from '@repohub/core';
import { type Writer, watchOutsideWrites } from '@repohub/core/database';
import { LRUCache } from 'lru-cache';
import { Mirrors } from '../mirrors/mirrors.ts';
import { headerAfter } from '../rules/decide.ts';
import type { PlanEvent, Worktree } from '../rules/events.ts';
import { evolve } from '../rules/evolve.ts';
import type { Plan } from '../rules/plan.ts';
import { recoveryAdvice } from './mirrored-ids.ts';
import { PlanStore } from './plan-store.ts';
import { readEvents } from './read-events.ts';

const MAX_LOADED_PLANS = 256;
const MAX_LOADED_TASKS = 100_000;

/** An event, and the state that it was decided on. */
export type Change = [before: Plan | undefined, event: PlanEvent];

export interface Saved {
  plan: Plan;
  /** It is complete once the transaction has ended. */
  warnings: Warning[];
}

/** Plans by their id. State is only ever made by replay, and the mirrors are never read for it. */
export class Ledger {
  readonly store: PlanStore;
  readonly mirrors: Mirrors;
  private readonly loaded = new LRUCache<string, Plan>({
    max: MAX_LOADED_PLANS,
    maxSize: MAX_LOADED_TASKS,
    sizeCalculation: (plan) => plan.tasks.length + 1,
  });
  private readonly wasWrittenOutside: () => boolean;

  constructor(
    private readonly writer: Writer,
    folder: string,
    logFailure: (error: unknown) => void,
  ) {
    this.wasWrittenOutside = watchOutsideWrites(writer.database);
    this.store = new PlanStore(writer.database);
    this.mirrors = new Mirrors(folder, this.store, (id) => this.find(id), logFailure);
  }

  find(planID: string): Plan | undefined {
    // A merge appends through a connection of its own.
    if (this.wasWrittenOutside()) this.loaded.clear();
    const known = this.loaded.get(planID);
    if (known || !this.store.find(planID)) return known;
    const { plan } = readEvents(this.store.lines(planID), `The ledger of ${planID}`);
    this.loaded.set(planID, plan);
    return plan;
  }

  /** The active shared plans of these projects' repositories. One that no session has taken up is left out. */
  sharedIn(projects: Owners[]): Plan[] {
    return this.store
      .activeShared()
      .filter((row) => projects.some(({ repositoryId }) => repositoryId === row.repositoryId))
      .map(({ id }) => this.find(id) as Plan)
      .filter(({ owner }) => owner !== null);
  }

  recoveryAdvice(): string {
    return recoveryAdvice(this.mirrors.folder, this.store.ids());
  }

  /** `change` decides and appends without waiting, so no other call comes between the two. */
  async transaction<Result>(change: () => Result, deadline?: number): Promise<Result> {
    try {
      return await this.writer.transaction(change, { deadline });
    } catch (error) {
      if (!systemCode(error)?.startsWith('SQLITE_BUSY')) throw error;
      throw new HubError(
        'LOCK_TIMEOUT',
        "The hub's database is busy, as during a restore. Try again shortly.",
      );
    }
  }

  /** Call it in a transaction. The last change's plan is returned, and goes to `session`. */
  append(changes: Change[], session?: string): Saved {
    const steps = changes.map(([before, event]) => ({ plan: evolve(before, event), event }));
    const saved: Saved = { plan: steps.at(-1)?.plan as Plan, warnings: [] };
    for (const { plan, event } of steps) this.store.append(plan, [event]);
    if (session) this.store.attach(session, saved.plan);

    this.writer.afterCommit(() => {
      for (const { plan } of steps) this.loaded.set(plan.planID, plan);
      const isMirrored = steps.map(({ event }) => this.mirrors.append(event)).every(Boolean);
      const message = 'The change is saved, but its mirror files could not be written.';
      if (!isMirrored) saved.warnings.push({ code: 'mirror_not_written', message });
    });
    return saved;
  }

  /** Gives one worktree's plans to another, with no owner. Call it in a transaction. Returns how many. */
  adopt(from: Worktree, to: Worktree): number {
    const worktree = { id: to.id, repositoryId: to.repositoryId };
    const transfer = { worktree, owner: null, reason: 'repohub project adopt' };
    const changes = this.store
      .ofWorktree(from)
      .reverse()
      .map(({ id }): Change => {
        const plan = this.find(id) as Plan;
        const header = headerAfter(plan, new Date().toISOString());
        return [plan, { ...header, type: 'plan.transferred', ...transfer }];
      });
    if (changes.length > 0) this.append(changes);
    return changes.length;
  }
}
