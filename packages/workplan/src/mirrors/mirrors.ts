import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Pacer } from '@repohub/core/files';
import { FSWatcher } from 'chokidar';
import { readEvents } from '../ledger/read-events.ts';
import { PLAN_ID_SHAPE, type PlanEvent } from '../rules/events.ts';
import type { Plan } from '../rules/plan.ts';
import { EVENTS_FILE, MirrorFiles } from './mirror-files.ts';
import { SNAPSHOT_FORMATS, type SnapshotFormat } from './snapshots.ts';

const DELAY_MS = 100;
/** A large plan's snapshots wait longer, so that writing them takes a small share of the time. */
const DELAY_PER_TASK_MS = 0.25;
const FILE_NAMES = [EVENTS_FILE, ...SNAPSHOT_FORMATS.map(({ name }) => name)];

export interface MirrorSource {
  /** Undefined for a plan that the database does not have, whose files are then left alone. */
  plan(id: string): Plan | undefined;
  lines(id: string): string[];
}

interface Mirrored {
  files: MirrorFiles;
  /** The revisions that the event file and the snapshots were last written at. */
  events?: number;
  snapshots?: number;
  timer?: NodeJS.Timeout;
}

/** Keeps each plan's files equal to its ledger, whatever else happens to them. */
export class Mirrors {
  private readonly mirrored = new Map<string, Mirrored>();
  private watcher: FSWatcher | undefined;
  private isClosed = false;

  constructor(
    readonly folder: string,
    private readonly source: MirrorSource,
    private readonly logFailure: (error: unknown) => void,
  ) {}

  /** Starts watching, and mends what happened to these plans' files while nothing watched. */
  async watch(planIds: string[]): Promise<void> {
    await this.startWatcher();
    const pacer = new Pacer();
    for (const id of planIds) {
      if (!this.isClosed) this.verify(id);
      if (pacer.isDue()) await pacer.rest();
    }
  }

  /** Writes the event's line now, and the snapshots a moment later. False if it could not. */
  append(event: PlanEvent): boolean {
    const { planID, revision } = event;
    const state = this.stateOf(planID);
    this.schedule(planID);
    return this.attempt(() => {
      this.makeFolder(state);
      if (state.events === revision - 1 && state.files.isUntouched(EVENTS_FILE)) {
        state.files.append(EVENTS_FILE, `${JSON.stringify(event)}\n`);
        state.events = revision;
      } else {
        this.restoreEvents(planID, state);
      }
    });
  }

  verify(planID: string): void {
    this.attempt(() => {
      const plan = this.source.plan(planID);
      if (!plan) return;
      const state = this.stateOf(planID);
      const { files } = state;
      this.makeFolder(state);
      if (state.events !== plan.revision || !files.isUntouched(EVENTS_FILE))
        this.restoreEvents(planID, state);
      for (const format of SNAPSHOT_FORMATS) {
        if (state.snapshots === plan.revision && files.isUntouched(format.name)) continue;
        files.restore(format.name, format.render(plan), (found) =>
          this.isEarlier(plan, format, found),
        );
      }
      state.snapshots = plan.revision;
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.watcher?.close();
    for (const [id, { timer }] of this.mirrored) {
      clearTimeout(timer);
      if (timer) this.verify(id);
    }
  }

  /** chokidar does not look into a folder that it last knew as a link or a file. */
  private makeFolder({ files }: Mirrored): void {
    if (!files.makeFolder() || this.isClosed) return;
    this.watcher?.close().catch(this.logFailure);
    this.watcher = undefined;
    this.watch([...this.mirrored.keys()]).catch(this.logFailure);
  }

  private restoreEvents(planID: string, state: Mirrored): void {
    const lines = this.source.lines(planID);
    const text = `${lines.join('\n')}\n`;
    // After a crash it is merely behind.
    state.files.restore(
      EVENTS_FILE,
      text,
      (found) => found.endsWith('\n') && text.startsWith(found),
    );
    state.events = lines.length;
  }

  /** Whether the text is the hub's own snapshot of an earlier revision. */
  private isEarlier({ planID, revision }: Plan, format: SnapshotFormat, found: string): boolean {
    const then = Number(format.revision.exec(found)?.[1]);
    if (!(then >= 1 && then < revision)) return false;
    return (
      format.render(readEvents(this.source.lines(planID).slice(0, then), planID).plan) === found
    );
  }

  private schedule(planID: string): void {
    const state = this.stateOf(planID);
    if (state.timer || this.isClosed) return;
    const delay = DELAY_MS + (this.source.plan(planID)?.tasks.length ?? 0) * DELAY_PER_TASK_MS;
    state.timer = setTimeout(() => {
      state.timer = undefined;
      this.verify(planID);
    }, delay);
  }

  private startWatcher(): Promise<unknown> {
    if (this.watcher) return Promise.resolve();
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // From the folder above, so that it sees this one go and come back.
    const watcher = new FSWatcher({
      ignoreInitial: true,
      followSymlinks: false,
      ignored: (file) => !this.isMirror(file),
    });
    this.watcher = watcher;
    watcher.on('all', (_event, file) => this.attempt(() => this.onChange(file)));
    watcher.on('error', this.logFailure);
    return new Promise<void>((resolve) =>
      watcher.once('ready', resolve).add(path.dirname(this.folder)),
    );
  }

  private isMirror(file: string): boolean {
    const [id = '', name, deeper] = path.relative(this.folder, file).split('/');
    if (id === '' || (id === '..' && name === undefined)) return true;
    return (
      PLAN_ID_SHAPE.test(id) &&
      deeper === undefined &&
      (name === undefined || FILE_NAMES.includes(name))
    );
  }

  private onChange(file: string): void {
    const [id = ''] = path.relative(this.folder, file).split('/');
    for (const planID of PLAN_ID_SHAPE.test(id) ? [id] : this.mirrored.keys())
      this.schedule(planID);
  }

  private stateOf(planID: string): Mirrored {
    const state = this.mirrored.get(planID) ?? {
      files: new MirrorFiles(path.join(this.folder, planID)),
    };
    this.mirrored.set(planID, state);
    return state;
  }

  /** A mirror that cannot be written takes nothing from the ledger. */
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
