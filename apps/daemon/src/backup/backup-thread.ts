/**
 * The thread of exports, restores and syncs. A restore is one long transaction, so it has a connection of its
 * own, and the state thread goes on answering reads while its writes wait.
 */
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { joinDatabase } from '@repohub/core/database';
import { stateFiles } from '@repohub/core/hub';
import { serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import { tablePolicies } from '../capabilities.ts';
import { exchange } from '../sync/exchange.ts';
import type { BackupContext } from './backup-context.ts';
import { exportArchive } from './export-archive.ts';
import { removeLeftovers, scratchIn } from './leftovers.ts';
import { restoreArchive } from './restore-archive.ts';

const stateDirectory = workerData as string;

function withContext<Job, Result>(
  work: (backup: BackupContext, job: Job) => Promise<Result>,
): (job: Job) => Promise<Result> {
  return async (job) => {
    const parts = await Promise.all(
      tablePolicies().flatMap(({ archive }) => (typeof archive === 'string' ? [] : archive())),
    );
    // A thread that crashed may have left some behind.
    await removeLeftovers(stateDirectory);
    const scratch = scratchIn(stateDirectory);
    mkdirSync(scratch, { mode: 0o700 });
    const database = joinDatabase(path.join(stateDirectory, stateFiles.database));
    try {
      return await work({ database, stateDirectory, scratch, parts }, job);
    } finally {
      // Closing rolls back a transaction that a failure left open.
      database.$client.close();
      await removeLeftovers(stateDirectory);
    }
  };
}

const jobs = {
  export: withContext(exportArchive),
  restore: withContext(restoreArchive),
  exchange: withContext(exchange),
};

export type BackupJobs = typeof jobs;
export default serveJobs(jobs);
