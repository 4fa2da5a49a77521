import { type FSWatcher, watch } from 'node:fs';
import path from 'node:path';
import { Pacer } from '@repohub/core/files';
import type { PlanStore } from '../ledger/plan-store.ts';
import { PLAN_ID_SHAPE, type PlanEvent } from '../rules/events.ts';
import { replay } from '../rules/evolve.ts';
import { type Plan, statusOf } from '../rules/plan.ts';
import { EVENTS_FILE, MirrorFiles } from './mirror-files.ts';
import { SNAPSHOT_FORMATS, type SnapshotFormat } from './snapshots.ts';

const DELAY_MS = 100;
/** A large plan's snapshots wait longer, so that writing them takes a small share of the time. */
const DELAY_PER_TASK_MS = 0.25;

interface Mirrored {
  files: MirrorFiles;
  /** The revisions that the event file and the snapshots were last written at. */
  events?: number;
  snapshots?: number;
  timer?: NodeJS.Timeout;
  watcher?: FSWatcher;
}

/**
 * Keeps each plan's files equal to its ledger. An active plan's folder is watched. A finished plan's
 * files are dated and then forgotten, so they are mended only at a start or when the plan is read.
 */
export class Mirrors {
  /** The active plans, and the finished ones that are about to be verified. */
  private readonly mirrored = new Map<string, Mirrored>();
  /** It sees a plan's folder, or the folder of all plans, being replaced. */
  private topWatcher: FSWatcher | undefined;
  private isClosed = false;

  constructor(
    readonly folder: string,
    private readonly store: PlanStore,
    /** Undefined for a plan that the database does not have, whose files are then left alone. */
    private readonly planOf: (id: string) => Plan | undefined,
    private readonly logFailure: (error: unknown) => void,
  ) {}

  /** Mends what happened to these plans' files while nothing watched, and watches the active ones. */
  async watch(planIds: string[]): Promise<void> {
    const pacer = new Pacer();
    for (const id of planIds) {
      if (this.isClosed) return;
      if (!this.isFinishedAndIntact(id)) this.verify(id);
      if (pacer.isDue()) await pacer.rest();
    }
  }

  /** Writes the event's line now, and the snapshots a moment later. False if it could not. */
  append(event: PlanEvent): boolean {
    const { planID, revision } = event;
    const state = this.stateOf(planID);
    this.verifySoon(planID);
    return this.attempt(() => {
      state.files.makeFolder();
      if (state.events === revision - 1 && state.files.isUntouched(EVENTS_FILE)) {
        state.files.append(EVENTS_FILE, `${JSON.stringify(event)}\n`);
        state.events = revision;
      } else {
        this.restoreEvents(planID, state);
      }
    });
  }

  /** Writes each of the plan's files that is missing, behind or altered. */
  verify(planID: string): void {
    const state = this.stateOf(planID);
    let isActive = false;
    this.attempt(() => {
      const plan = this.planOf(planID);
      if (!plan) return;
      isActive = statusOf(plan) === 'active';
      state.files.makeFolder();
      // The watch starts first, so that no change can fall between the check and the watch.
      if (isActive && !this.isClosed) this.attempt(() => this.startWatchers(planID, state));
      this.restoreAll(plan, state);
      if (!isActive) state.files.setDate(plan.updatedAt);
    });
    if (!isActive) this.forget(planID, state);
  }

  verifySoon(planID: string): void {
    const state = this.stateOf(planID);
    if (state.timer || this.isClosed) return;
    const delay = DELAY_MS + (this.planOf(planID)?.tasks.length ?? 0) * DELAY_PER_TASK_MS;
    state.timer = setTimeout(() => {
      state.timer = undefined;
      this.verify(planID);
    }, delay);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const [id, state] of this.mirrored) {
      if (state.timer) this.verify(id);
      this.forget(id, state);
    }
  }

  private isFinishedAndIntact(planID: string): boolean {
    const listing = this.store.find(planID)?.listing;
    if (!listing || listing.status === 'active') return false;
    return new MirrorFiles(path.join(this.folder, planID)).hasDate(listing.updatedAt);
  }

  private restoreAll(plan: Plan, state: Mirrored): void {
    const { files } = state;
    if (state.events !== plan.revision || !files.isUntouched(EVENTS_FILE)) {
      this.restoreEvents(plan.planID, state);
    }
    for (const format of SNAPSHOT_FORMATS) {
      if (state.snapshots === plan.revision && files.isUntouched(format.name)) continue;
      files.restore(format.name, format.render(plan), (found) =>
        this.isEarlier(plan, format, found),
      );
    }
    state.snapshots = plan.revision;
  }

  private restoreEvents(planID: string, state: Mirrored): void {
    const lines = this.store.lines(planID);
    const text = `${lines.join('\n')}\n`;
    // A file that is merely behind, as after a crash, is not worth keeping aside.
    const isBehind = (found: string): boolean => found.endsWith('\n') && text.startsWith(found);
    state.files.restore(EVENTS_FILE, text, isBehind);
    state.events = lines.length;
  }

  /** Whether the text is the hub's own snapshot of an earlier revision. */
  private isEarlier({ planID, revision }: Plan, format: SnapshotFormat, found: string): boolean {
    const then = Number(format.revision.exec(found)?.[1]);
    if (!(then >= 1 && then < revision)) return false;
    const lines = this.store.lines(planID).slice(0, then);
    return format.render(replay(lines.map((line) => JSON.parse(line)))) === found;
  }

  private startWatchers(planID: string, state: Mirrored): void {
    this.topWatcher ??= this.watchFolder(this.folder, (name) => this.onFolderReplaced(name));
    state.watcher ??= this.watchFolder(path.join(this.folder, planID), () =>
      this.verifySoon(planID),
    );
  }

  private watchFolder(folder: string, onChange: (name: string) => void): FSWatcher {
    const watcher = watch(folder, (_event, name) => this.attempt(() => onChange(name ?? '')));
    return watcher.on('error', this.logFailure);
  }

  /** A watch stays with the folder that was deleted or moved, so it is dropped and started again. */
  private onFolderReplaced(name: string): void {
    const isOnePlan = PLAN_ID_SHAPE.test(name);
    if (!isOnePlan) this.stopTopWatcher();
    for (const planID of isOnePlan ? [name] : this.mirrored.keys()) {
      const state = this.mirrored.get(planID);
      if (!state) continue;
      state.watcher?.close();
      state.watcher = undefined;
      this.verifySoon(planID);
    }
  }

  private forget(planID: string, { timer, watcher }: Mirrored): void {
    clearTimeout(timer);
    watcher?.close();
    this.mirrored.delete(planID);
    if (this.mirrored.size === 0) this.stopTopWatcher();
  }

  private stopTopWatcher(): void {
    this.topWatcher?.close();
    this.topWatcher = undefined;
  }

  private stateOf(planID: string): Mirrored {
    const state = this.mirrored.get(planID) ?? {
      files: new MirrorFiles(path.join(this.folder, planID)),
    };
    this.mirrored.set(planID, state);
    return state;
  }

  /** A failure to write a mirror is only logged, since the ledger has the change already. */
  private attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      this.logFailure(error);
      return false;
    }
  }
}
