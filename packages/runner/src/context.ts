import path from 'node:path';
import { type Database, joinDatabase } from '@repohub/core/database';
import type { HostCaller } from '@repohub/core/threads';
import { Approvals } from './approvals/approvals.ts';
import { Blobs } from './cache/blobs.ts';
import { InputLists } from './files/input-lists.ts';
import { Seal } from './files/seal.ts';
import { Launcher } from './launcher/launcher.ts';
import { DiskMemory, Look } from './look.ts';
import type { RecordKeeper } from './record-keeper.ts';
import type { RunState } from './runs/states.ts';
import type { RunnerProject, ThreadSettings } from './settings.ts';
import { CacheStore } from './store/cache-store.ts';
import { RunStore } from './store/run-store.ts';

/** Time-outs and output wait while a write does. */
const LOCK_WAIT_MS = 1000;

export type Host = RecordKeeper & {
  logFailure(error: unknown): void;
  runEnded(state: RunState): void;
};

/** The stores and helpers that the runner's parts share. */
export class RunnerContext {
  readonly disk: DiskMemory;
  readonly runs: RunStore;
  readonly cache: CacheStore;
  readonly approvals: Approvals;
  readonly blobs: Blobs;
  readonly inputLists: InputLists;
  readonly launcher: Launcher;
  private readonly runsFolder: string;
  private readonly connections: Database[] = [];

  constructor(
    readonly settings: ThreadSettings,
    readonly host: HostCaller<Host>,
  ) {
    this.disk = new DiskMemory(new Seal(path.join(settings.stateDirectory, 'fingerprint-key')));
    this.runsFolder = path.join(settings.stateDirectory, 'runs');
    // A run's row reaches the disk with its receipt, from which a restart can complete it.
    this.runs = new RunStore(this.connect('NORMAL'));
    const database = this.connect('FULL');
    this.cache = new CacheStore(database);
    this.approvals = new Approvals(database);
    this.blobs = new Blobs(path.join(this.runsFolder, 'blobs'));
    this.inputLists = new InputLists(path.join(this.runsFolder, 'inputs'));
    this.launcher = new Launcher(path.join(settings.stateDirectory, 'pipes-'));
  }

  look({ project, deadline }: { project: RunnerProject; deadline: number }): Look {
    return new Look(this.disk, project, deadline);
  }

  /** Where a run's streams, or an artifact's bytes, are kept. */
  folderOf(recordId: string): string {
    return path.join(this.runsFolder, recordId);
  }

  /** For work that has no caller to tell. */
  readonly logFailure = (error: unknown): void => {
    this.host('logFailure', error).catch(() => undefined);
  };

  close(): void {
    this.launcher.close();
    this.disk.catalogs.close();
    for (const database of this.connections) database.$client.close();
  }

  private connect(synchronous: 'NORMAL' | 'FULL'): Database {
    const database = joinDatabase(this.settings.databaseFile);
    database.$client.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
    database.$client.pragma(`synchronous = ${synchronous}`);
    this.connections.push(database);
    return database;
  }
}
