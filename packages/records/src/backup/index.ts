/** The work of the maintenance thread, whose entry file lists the parts of an archive. */

import { mkdirSync } from 'node:fs';
import type { ArchivePart } from '@repohub/core/archive';
import { joinDatabase } from '@repohub/core/database';
import type { RecordSettings } from '../record-service.ts';
import type { BackupReply } from '../rendering/index.ts';
import { type ExportJob, exportArchive } from './export-archive.ts';
import { removeLeftovers, scratchIn } from './leftovers.ts';
import { type Restored, type RestoreJob, restoreArchive } from './restore-archive.ts';
import type { Workshop } from './workshop.ts';

export { recordsPart } from './records-part.ts';
export { runFilesPart } from './run-files-part.ts';

export type MaintenanceJobs = {
  export(job: ExportJob): Promise<BackupReply>;
  restore(job: RestoreJob): Promise<Restored>;
};

export function maintenanceJobs(settings: RecordSettings, parts: ArchivePart[]): MaintenanceJobs {
  const { stateDirectory } = settings;
  const scratch = scratchIn(stateDirectory);

  const task =
    <Job, Result>(work: (workshop: Workshop, job: Job) => Promise<Result>) =>
    async (job: Job): Promise<Result> => {
      // A thread that crashed may have left some behind.
      await removeLeftovers(stateDirectory);
      mkdirSync(scratch, { mode: 0o700 });
      const database = joinDatabase(settings.databaseFile);
      try {
        return await work({ database, stateDirectory, scratch, parts }, job);
      } finally {
        // Closing rolls back a transaction that a failure left open.
        database.$client.close();
        await removeLeftovers(stateDirectory);
      }
    };
  return { export: task(exportArchive), restore: task(restoreArchive) };
}
