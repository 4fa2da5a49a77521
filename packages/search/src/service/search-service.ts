import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  IMPORTANCE,
  type MemoSource,
  type OutdatedCheck,
  type Project,
  plural,
  type TestCall,
  type ToolCall,
  type TouchedFile,
  type Warning,
  type WrittenFiles,
} from '@repohub/core';
import type { PathAnswer, PathQuestion } from '@repohub/core/files';
import type { HistoryQuery, HistoryResult } from '@repohub/core/git';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import { Remotes } from '../remotes/remotes.ts';
import type { SearchRequest, SearchResult } from '../text/search/search-text.ts';
import type { IndexJobs, IndexParent } from './index-thread.ts';
import type { IndexStatus, SearchSettings } from './open-indexes.ts';
import { Reminders } from './reminders.ts';

export interface SearchNeeds extends IndexParent {
  memos: MemoSource;
  checks: {
    outdatedChecks(project: Project, deadline: number): Promise<OutdatedCheck[]>;
    /** The call that runs each file of tests. Undefined as a whole where nothing can run. */
    callsFor(
      project: Project,
      files: string[],
      deadline: number,
    ): Promise<(TestCall | undefined)[] | undefined>;
  };
  /** Names the tasks in other worktrees that have changed these files too. */
  overlapsWith(call: ToolCall, project: Project, files: TouchedFile[]): Promise<Warning[]>;
  /** `deadline` is that of the whole call, and may be later than the query's own. */
  searchHistory(query: HistoryQuery, deadline: number): Promise<HistoryResult>;
  /** Files of tags that other tools wrote, from the project's top. */
  symbolIndexesOf(project: Project): string[];
}

/** The HTTP thread's handle on the index thread. */
export class SearchService implements BriefingSource {
  readonly reminders = new Reminders();
  readonly remotes: Remotes;
  private readonly thread: ThreadPool<IndexJobs>;

  constructor(
    readonly settings: SearchSettings,
    readonly needs: SearchNeeds,
  ) {
    const options = {
      ...residentThread(settings),
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    };
    const { notice, permissionFor, isForeign, executeGit } = needs;
    const parent: IndexParent = { notice, permissionFor, isForeign, executeGit };
    this.thread = new ThreadPool(new URL('./index-thread.js', import.meta.url), options, parent);
    this.remotes = new Remotes(settings.remotes);
  }

  readonly run: ThreadPool<IndexJobs>['run'] = (name, input) => this.thread.run(name, input);

  /** Indexes the available projects, and deletes what is kept for unregistered projects and repositories. */
  follow(available: Project[], registeredIds: string[]): Promise<void> {
    return this.thread.run('follow', { available, registeredIds });
  }

  async searchText(
    request: Omit<SearchRequest, 'stopFlag'>,
    signal: AbortSignal,
  ): Promise<SearchResult> {
    const stopFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const stop = (): void => void stopFlag.fill(1);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    try {
      return await this.thread.run('searchText', { ...request, stopFlag });
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  status(projects: Project[]): Promise<IndexStatus[]> {
    return this.thread.run('status', projects);
  }

  writtenSince(
    project: Project,
    time: number,
    deadline: number,
  ): Promise<WrittenFiles | undefined> {
    return this.thread.run('writtenSince', { project, time, deadline });
  }

  lookUpPath(question: PathQuestion): Promise<PathAnswer> {
    return this.thread.run('lookUpPath', question);
  }

  async brief({ project, hints }: BriefingRequest): Promise<BriefingPart> {
    const [status, orientation] = await Promise.all([
      this.thread.run('currentStatus', project),
      hints.hasPlan ? [] : this.thread.run('orient', project),
    ]);
    const index = { text: `Index ${describeIndex(status)}`, importance: IMPORTANCE.normal };
    return { sections: [{ name: 'project', lines: [index] }, ...orientation] };
  }

  async close(): Promise<void> {
    await Promise.all([this.thread.close(), this.remotes.close()]);
  }
}

export function describeIndex(
  status: Pick<IndexStatus, 'state' | 'files' | 'indexedFiles' | 'buildProblem'>,
): string {
  const messages = {
    ready: `ready, ${plural(status.files, 'file')}`,
    building: `building, ${status.indexedFiles} of ${plural(status.files, 'file')}; search works meanwhile`,
    error: `error: ${status.buildProblem}`,
  };
  return messages[status.state];
}
