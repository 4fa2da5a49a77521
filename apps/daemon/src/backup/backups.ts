import { ThreadPool } from '@repohub/core/threads';
import type { BackupReply } from './backup-reply.ts';
import type { BackupJobs } from './backup-thread.ts';
import type { ExportJob } from './export-archive.ts';
import type { Restored, RestoreJob } from './restore-archive.ts';

const IDLE_MS = 2000;

/** The HTTP thread's handle on exports and restores, which run one at a time. */
export class Backups {
  /** While there is a restore, this resolves when the last one has ended, in whatever way. */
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
    const restored = this.thread.run('restore', job);
    const ended = Promise.allSettled([restored]).then(() => {
      if (this.restoring === ended) this.restoring = undefined;
    });
    this.restoring = ended;
    return restored;
  }

  close(): Promise<void> {
    return this.thread.close();
  }
}
