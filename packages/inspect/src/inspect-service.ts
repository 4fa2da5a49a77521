import type { HistoryQuery, HistoryResult } from '@repohub/core/git';
import { ThreadPool } from '@repohub/core/threads';
import type { DataNeeds } from './data/data-query.ts';
import type { InspectJobs } from './inspect-thread.ts';
import type { PathNeeds } from './paths/path-explain.ts';

const MAX_THREADS = 4;
const IDLE_MS = 120_000;

export class InspectService {
  readonly threads = new ThreadPool<InspectJobs>(new URL('./inspect-thread.js', import.meta.url), {
    minThreads: 0,
    maxThreads: MAX_THREADS,
    idleTimeout: IDLE_MS,
    atomics: 'disabled',
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });

  constructor(readonly needs: PathNeeds & DataNeeds) {}

  /** `deadline` is that of the whole call, and may be later than the query's own. */
  searchHistory(query: HistoryQuery, deadline: number): Promise<HistoryResult> {
    return this.threads.run('searchHistory', query, deadline);
  }

  close(): Promise<void> {
    return this.threads.close();
  }
}
