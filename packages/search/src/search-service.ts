import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  IMPORTANCE,
  type Project,
  type WrittenFiles,
} from '@repohub/core';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import { describeIndex } from './engine/describe-index.ts';
import type { IndexStatus } from './engine/project-index.ts';
import type { SearchRequest, SearchResult } from './engine/search-request.ts';
import type { SymbolLines, SymbolQuestion } from './navigation/symbol-lines.ts';
import type { ContextJob } from './scan/read-context.ts';
import type { RipgrepStatus } from './scan/ripgrep.ts';
import type { SearchSettings, SearchSources } from './settings.ts';
import type { IndexJobs } from './threads/index-thread.ts';
import type { InspectJobs } from './threads/inspect-thread.ts';
import type { MemoSource } from './tools/cited-hits.ts';
import type { OutsideReads } from './tools/outside-reads.ts';

const INSPECT_THREADS = 4;
const INSPECT_IDLE_MS = 120_000;

/** What the index thread asks of the daemon. */
export type SearchHost = {
  notice(notice: { level: 'info' | 'warn'; message: string }): void;
};

/** The HTTP thread's handle on the index thread. */
export class SearchService implements BriefingSource {
  /** Connected by the service registry, if records are on. */
  memos: MemoSource | undefined;
  /** Connected by the service registry, if the runner, which keeps approvals, is on. */
  outsideReads: OutsideReads | undefined;
  private readonly thread: ThreadPool<IndexJobs>;
  private readonly inspectors = new ThreadPool<InspectJobs>(
    new URL('./inspect-thread.js', import.meta.url),
    {
      minThreads: 0,
      maxThreads: INSPECT_THREADS,
      idleTimeout: INSPECT_IDLE_MS,
      atomics: 'disabled',
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    },
  );

  constructor(
    readonly settings: SearchSettings,
    host: SearchHost,
    readonly sourcesOf: (project: Project) => SearchSources,
  ) {
    const options = {
      ...residentThread(settings),
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    };
    this.thread = new ThreadPool(new URL('./index-thread.js', import.meta.url), options, host);
  }

  readonly run: ThreadPool<IndexJobs>['run'] = (name, input) => this.thread.run(name, input);

  readonly inspect: ThreadPool<InspectJobs>['run'] = (name, input, deadline) =>
    this.inspectors.run(name, input, deadline);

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
    return this.thread.run('locateSymbol', { ...question, deadline });
  }

  async brief({ project }: BriefingRequest): Promise<BriefingPart> {
    const text = `Index ${describeIndex(await this.thread.run('currentStatus', project))}`;
    return { sections: [{ name: 'project', lines: [{ text, importance: IMPORTANCE.normal }] }] };
  }

  ripgrep(): Promise<RipgrepStatus> {
    return this.thread.run('ripgrep', null);
  }

  async close(): Promise<void> {
    await Promise.all([this.thread.close(), this.inspectors.close()]);
  }
}
