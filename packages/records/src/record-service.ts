import type {
  BriefingPart,
  BriefingRequest,
  BriefingSource,
  MemoChoice,
  Project,
  WrittenFiles,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import type { JobRunner } from '@repohub/core/threads';
import type { CitingMemo, FileHits } from './memos/citing-memos.ts';
import type { RecordJobs } from './records.ts';
import { Citations } from './store/citations.ts';
import { hasRecords } from './store/selections.ts';

/** After that, Git is asked instead. */
const LISTING_WAIT_MS = 500;

/** Whoever watches the projects, and so can say without Git what was written. */
interface RecentFiles {
  writtenSince(project: Project, time: number, deadline: number): Promise<WrittenFiles | undefined>;
}

/** The half of records that is in the HTTP thread. */
export class RecordService implements BriefingSource {
  private readonly citations: Citations;

  /** `database` only reads, and shows whether there is anything to ask the state thread. */
  constructor(
    private readonly database: Database,
    readonly run: JobRunner<RecordJobs>,
    private readonly recentFiles: RecentFiles | undefined,
  ) {
    this.citations = new Citations(database);
  }

  /** Most searches hit no cited file, and pay only for one look-up. */
  async memosCiting(
    project: Project,
    hits: FileHits[],
    deadline: number,
    choice: MemoChoice = 'nearest',
  ): Promise<CitingMemo[]> {
    const paths = hits.map((hit) => hit.path);
    if (!this.citations.hasAny(project.repositoryId, paths)) return [];
    return this.run('citingMemos', { input: { hits, choice }, project, deadline });
  }

  async brief({ project, deadline, hints }: BriefingRequest): Promise<BriefingPart> {
    if (!hasRecords(this.database, [project.id, project.repositoryId])) return { sections: [] };
    const job = { project, deadline };
    const briefCheckpoint = async (): Promise<BriefingPart['sections']> => {
      const time = await this.run('lastCheckpointTime', project);
      if (time === undefined) return [];
      const written = await this.recentFiles?.writtenSince(
        project,
        time,
        Date.now() + LISTING_WAIT_MS,
      );
      return this.run('briefCheckpoint', {
        ...job,
        input: { written, endedPlans: hints.endedPlans },
      });
    };
    const sections = await Promise.all([
      briefCheckpoint(),
      this.run('briefMemos', { ...job, input: hints.topic }),
    ]);
    return { sections: sections.flat() };
  }
}
