import { ThreadPool } from '@repohub/core/threads';
import type { ExchangeJob } from '../sync/exchange.ts';
import type { Incoming, Outgoing } from '../sync/sync-reply.ts';
import type { BackupReply } from './backup-reply.ts';
import type { BackupJobs } from './backup-thread.ts';
import type { ExportJob } from './export-archive.ts';
import type { Restored, RestoreJob } from './restore-archive.ts';

const IDLE_MS = 2000;

/** The HTTP thread's handle on exports, restores and syncs, which run one at a time. */
export class Backups {
  /** While there is a restore or a sync, this resolves when the last one has ended, in whatever way. */
  restoring: Promise<unknown> | undefined;
  private readonly thread: ThreadPool<BackupJobs>;

  constructor(stateDirectory: string) {
    this.thread = new ThreadPool(new URL('./backup-thread.js', import.meta.url), {
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS,
      atomics: 'disabled',
      workerData: stateDirectory,
    });
  }

  export(job: ExportJob): Promise<BackupReply> {
    return this.thread.run('export', job);
  }

  restore(job: RestoreJob): Promise<Restored> {
    return this.holdingWrites(this.thread.run('restore', job));
  }

  exchange(job: ExchangeJob): Promise<Incoming & Outgoing> {
    return this.holdingWrites(this.thread.run('exchange', job));
  }

  close(): Promise<void> {
    return this.thread.close();
  }

  private holdingWrites<Result>(work: Promise<Result>): Promise<Result> {
    const ended = Promise.allSettled([work]).then(() => {
      if (this.restoring === ended) this.restoring = undefined;
    });
    this.restoring = ended;
    return work;
  }
}
