import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '@repohub/core';
import type { ArchiveContext, ArchivePart } from '@repohub/core/archive';
import type { Database } from '@repohub/core/database';
import { runRecordIds } from '@repohub/records/archive';

/** What one export or restore works with. */
export interface BackupContext {
  database: Database;
  stateDirectory: string;
  /** Empty at the start. It holds the archive's entries, unpacked. */
  scratch: string;
  parts: ArchivePart[];
}

export function contextFor(
  backup: BackupContext,
  part: ArchivePart,
  project: Project,
): ArchiveContext {
  const { database, stateDirectory, scratch } = backup;
  const folder = path.join(scratch, part.name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return {
    database,
    stateDirectory,
    project,
    folder,
    runRecordIds: () => runRecordIds(database, project),
  };
}
