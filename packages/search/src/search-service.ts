import type { MemoSource } from '@repohub/core';
import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  IMPORTANCE,
  type Project,
  type WrittenFiles,
} from '@repohub/core';
import type { HistoryQuery, HistoryResult } from '@repohub/core/git';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import { describeIndex } from './engine/describe-index.ts';
import type { IndexStatus } from './engine/project-index.ts';
import type { SearchRequest, SearchResult } from './engine/search-request.ts';
import type { ContextJob } from './scan/read-context.ts';
import type { RipgrepStatus } from './scan/ripgrep.ts';
import type { SearchSettings } from './settings.ts';
import type { SymbolLines, SymbolQuestion } from './symbols/locator-thread.ts';
import { createSymbolLocator } from './symbols/symbol-locator.ts';
import type { IndexJobs, PathAnswer, PathQuestion } from './threads/index-thread.ts';

export interface SearchNeeds {
  notice: SearchHost['notice'];
  memos: MemoSource;
  /** `deadline` is that of the whole call, and may be later than the query's own. */
  searchHistory(query: HistoryQuery, deadline: number): Promise<HistoryResult>;
  /** Files of tags that other tools wrote, from the project's top. */
  symbolIndexesOf(project: Project): string[];
}

/** What the index thread asks of the daemon. */
export type SearchHost = {
  notice(notice: { level: 'info' | 'warn'; message: string }): void;
};

/** The HTTP thread's handle on the index thread. */
export class SearchService implements BriefingSource {
  private readonly thread: ThreadPool<IndexJobs>;
  private readonly locator = createSymbolLocator();

  constructor(
    settings: SearchSettings,
    readonly needs: SearchNeeds,
  ) {
    const options = {
      ...residentThread(settings),
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    };
    this.thread = new ThreadPool(new URL('./index-thread.js', import.meta.url), options, {
      notice: needs.notice,
    });
  }

  readonly run: ThreadPool<IndexJobs>['run'] = (name, input) => this.thread.run(name, input);

  /** Indexes the available projects, and deletes what is kept for unregistered projects and repositories. */
  follow(available: Project[], registeredIds: string[]): Promise<void> {
    return this.thread.run('follow', { available, registeredIds });
  }

  async search(
    request: Omit<SearchRequest, 'stopFlag'>,
    signal: AbortSignal,
  ): Promise<SearchResult> {
    const stopFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const stop = (): void => void stopFlag.fill(1);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    try {
      return await this.thread.run('search', { ...request, stopFlag });
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  readContext(job: ContextJob): Promise<(Map<number, string> | undefined)[]> {
    return this.thread.run('readContext', job);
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

  locateSymbol(question: SymbolQuestion, deadline: number): Promise<SymbolLines[] | undefined> {
    return this.locator.locateSymbol(question, deadline);
  }

  lookUpPath(question: PathQuestion): Promise<PathAnswer> {
    return this.thread.run('lookUpPath', question);
  }

  async brief({ project }: BriefingRequest): Promise<BriefingPart> {
    const text = `Index ${describeIndex(await this.thread.run('currentStatus', project))}`;
    return { sections: [{ name: 'project', lines: [{ text, importance: IMPORTANCE.normal }] }] };
  }

  ripgrep(): Promise<RipgrepStatus> {
    return this.thread.run('ripgrep', null);
  }

  async close(): Promise<void> {
    await Promise.all([this.thread.close(), this.locator.close()]);
  }
}
