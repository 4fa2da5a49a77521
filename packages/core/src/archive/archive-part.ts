import type { Database } from '../database/index.ts';
import type { Project } from '../project.ts';
import type { Counts } from '../reply.ts';
import type { Arrival, SyncPart } from '../sync/index.ts';

export interface ArchiveContext {
  /** All parts share one transaction on it. */
  database: Database;
  project: Project;
  stateDirectory: string;
  /** The part's own scratch folder. Its files are the archive's entries under the part's name. */
  folder: string;
  /** The ids of the project's run and artifact records, as the parts before have left them. */
  runRecordIds(): string[];
}

export interface ExportContext extends ArchiveContext {
  /** The projects that the hub still serves. */
  livingIds: string[];
  /** Of the whole archive. A part that knows it would pass this need write nothing. */
  byteLimit: number;
}

export interface RestoreContext extends ArchiveContext {
  /** Given if the project may have data of its own. It takes word of what a merge brings or changes. */
  onMerged: ((arrival: Arrival) => void) | undefined;
  /** Moves an unpacked file into the state directory, if every part succeeds. */
  keepFile(unpacked: string, destination: string): void;
}

/** What one capability adds to a project's archive. Parts run in order, off the HTTP thread. */
export interface ArchivePart {
  name: string;
  /** Writes the project's data into `folder`. */
  export(context: ExportContext): Promise<Counts>;
  /**
   * Reads `folder`, whose hashes have been checked, and which is empty if the archive lacks this
   * part. If it throws, no part has changed anything.
   */
  restore(context: RestoreContext): Promise<Counts>;
  /** Absent if none of its data leaves in a sync. */
  sync?: SyncPart;
}
