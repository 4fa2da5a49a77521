import path from 'node:path';
import type { Database } from '@repohub/core/database';
import type { HostCaller } from '@repohub/core/threads';
import { Approvals } from './approvals/approvals.ts';
import { Blobs } from './cache/blobs.ts';
import { InputLists } from './files/input-lists.ts';
import { DiskMemory, Look } from './look.ts';
import { PipeSupply } from './processes/pipes.ts';
import type { RecordKeeper } from './record-keeper.ts';
import type { RunnerProject, ThreadSettings } from './settings.ts';
import { CacheStore } from './store/cache-store.ts';
import { RunStore } from './store/run-store.ts';

export type Host = RecordKeeper & { logFailure(error: unknown): void };

/** The stores and helpers that the runner's parts share. */
export class RunnerContext {
  readonly disk = new DiskMemory();
  readonly runs: RunStore;
  readonly cache: CacheStore;
  readonly approvals: Approvals;
  readonly blobs: Blobs;
  readonly inputLists: InputLists;
  readonly pipes: PipeSupply;
  readonly runsFolder: string;

  constructor(
    readonly settings: ThreadSettings,
    database: Database,
    readonly host: HostCaller<Host>,
  ) {
    this.runsFolder = path.join(settings.stateDirectory, 'runs');
    this.runs = new RunStore(database);
    this.cache = new CacheStore(database);
    this.approvals = new Approvals(database);
    this.blobs = new Blobs(path.join(this.runsFolder, 'blobs'));
    this.inputLists = new InputLists(path.join(this.runsFolder, 'inputs'));
    this.pipes = new PipeSupply(path.join(settings.stateDirectory, 'pipes-'));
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
}
