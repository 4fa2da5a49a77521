import { ThreadPool } from '@repohub/core/threads';
import type { CodeJobs } from '../threads/code-thread.ts';

const MAX_BACKGROUND_THREADS = 4;
const PROMPT_THREADS = 2;
/** Below the text index's builders, which every search needs. */
const BACKGROUND_NICENESS = 19;

/** The threads that parse, shared by all projects. A parser's memory goes only with its thread. */
export class CodeWorkers {
  /** For what a caller is waiting for. */
  readonly prompt: ThreadPool<CodeJobs>;
  readonly promptCount = PROMPT_THREADS;
  readonly background: ThreadPool<CodeJobs>;
  readonly backgroundCount: number;

  constructor(threads: number) {
    const entry = new URL('./code-thread.js', import.meta.url);
    const common = {
      minThreads: 0,
      // A task may wait for an embeddings service, and `fetch` needs an event loop that turns.
      atomics: 'disabled',
    } as const;
    this.prompt = new ThreadPool(entry, {
      ...common,
      maxThreads: PROMPT_THREADS,
      idleTimeout: 300_000,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    this.backgroundCount = Math.min(threads, MAX_BACKGROUND_THREADS);
    this.background = new ThreadPool(entry, {
      ...common,
      maxThreads: this.backgroundCount,
      idleTimeout: 5000,
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
      // Elsewhere than on Linux this would lower the whole process.
      niceIncrement: process.platform === 'linux' ? BACKGROUND_NICENESS : 0,
    });
  }
}
