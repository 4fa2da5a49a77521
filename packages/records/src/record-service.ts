import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  HubError,
  type Project,
  untilDeadline,
  type WrittenFiles,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import type { SymbolLocator, SymbolQuestion } from './anchors/symbols.ts';
import type { MaintenanceJobs } from './backup/index.ts';
import { removeLeftovers } from './backup/leftovers.ts';
import type { CitingMemo, FileHits } from './memos/citing-memos.ts';
import type { Owners } from './record.ts';
import { Citations } from './store/citations.ts';
import { countRecords, hasRecords } from './store/selections.ts';
import type { RecordJobs } from './threads/record-thread.ts';

const MAINTENANCE_IDLE_MS = 2000;
/** After that, Git is asked instead. */
const LISTING_WAIT_MS = 500;
const CLOSING_TIME_MS = 2000;

export interface RecordSettings {
  databaseFile: string;
  stateDirectory: string;
}

/** Whoever watches the projects, and so can say without Git what was written. */
export interface RecentFiles {
  writtenSince(project: Project, time: number, deadline: number): Promise<WrittenFiles | undefined>;
}

/** What the record thread asks of the thread that owns it. */
export type RecordHost = {
  locateSymbol(job: {
    question: SymbolQuestion;
    deadline: number;
  }): ReturnType<SymbolLocator['locateSymbol']>;
};

/** The HTTP thread's handle on records. Their threads start when first needed. */
export class RecordService implements BriefingSource {
  /** Connected by the service registry, if search is on. */
  search: (RecentFiles & SymbolLocator) | undefined;
  private readonly citations: Citations;
  private readonly maintenance: ThreadPool<MaintenanceJobs>;
  private thread: ThreadPool<RecordJobs> | undefined;
  private readonly host: RecordHost = {
    locateSymbol: ({ question, deadline }) => {
      if (this.search) return this.search.locateSymbol(question, deadline);
      const message =
        "The hub's profile switches search off, so an anchor cannot name a symbol. Give its lines.";
      throw new HubError('unsupported_operation', message);
    },
  };

  /** `maintenanceEntry` is a thread that serves `maintenanceJobs`, with every capability's part. */
  constructor(
    private readonly database: Database,
    private readonly settings: RecordSettings,
    maintenanceEntry: URL,
  ) {
    this.citations = new Citations(database);
    this.maintenance = new ThreadPool(maintenanceEntry, {
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: MAINTENANCE_IDLE_MS,
      atomics: 'disabled',
      workerData: settings,
    });
  }

  readonly run: ThreadPool<RecordJobs>['run'] = (name, input) => {
    const entry = new URL('./record-thread.js', import.meta.url);
    this.thread ??= new ThreadPool(entry, residentThread(this.settings), this.host);
    return this.thread.run(name, input);
  };

  /** Tidies up after an earlier hub that was killed. */
  start(): Promise<void> {
    return removeLeftovers(this.settings.stateDirectory);
  }

  /** Exports and restores, one at a time. */
  readonly maintain: ThreadPool<MaintenanceJobs>['run'] = (name, input) =>
    this.maintenance.run(name, input);

  /** Most searches hit no cited file, and pay only for one look-up. */
  async memosCiting(project: Project, hits: FileHits[], deadline: number): Promise<CitingMemo[]> {
    const paths = hits.map((hit) => hit.path);
    if (!this.citations.hasAny(project.repositoryId, paths)) return [];
    return this.run('citingMemos', { input: hits, project, deadline });
  }

  async brief({ project, deadline, hints }: BriefingRequest): Promise<BriefingPart> {
    if (!hasRecords(this.database, [project.id, project.repositoryId])) return { sections: [] };
    const task = { project, deadline };
    const briefCheckpoint = async (): Promise<BriefingPart['sections']> => {
      const time = await this.run('lastCheckpointTime', project);
      if (time === undefined) return [];
      const written = await this.search?.writtenSince(project, time, Date.now() + LISTING_WAIT_MS);
      return this.run('briefCheckpoint', { ...task, input: written });
    };
    const sections = await Promise.all([
      briefCheckpoint(),
      this.run('briefMemos', { ...task, input: hints.topic }),
    ]);
    return { sections: sections.flat() };
  }

  /** How many of a project's records another one lacks. */
  countAdoptable(from: Owners, to: Owners): number {
    return (
      countRecords(this.database, from.id, to.id) +
      countRecords(this.database, from.repositoryId, to.repositoryId)
    );
  }

  async close(): Promise<void> {
    const closing = this.thread?.run('close', null).catch(() => undefined);
    if (closing) await untilDeadline(closing, Date.now() + CLOSING_TIME_MS);
    await Promise.all([this.thread?.close(), this.maintenance.close()]);
  }
}
