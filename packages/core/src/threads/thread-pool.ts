import { Piscina } from 'piscina';
import { OUT_OF_TIME } from '../deadline.ts';
import { HubError } from '../errors.ts';
import { answerParentCall, type ParentCall } from './parent-calls.ts';
import { type JobOutcome, type Jobs, valueIn } from './serve-jobs.ts';

export type ThreadPoolOptions = NonNullable<ConstructorParameters<typeof Piscina>[0]>;

/** How long a job has, after its deadline, to stop by itself and return what it has. */
const GRACE_MS = 300;

/** One thread that stays, keeps its state between jobs, and lets them take turns while they wait. */
export function residentThread(workerData: unknown): ThreadPoolOptions {
  return {
    minThreads: 1,
    maxThreads: 1,
    concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
    // Its event loop must keep turning between jobs, for timers and watchers.
    atomics: 'disabled',
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  };
}

/** Has another thread do one of the jobs that it serves. */
export type JobRunner<Served extends Jobs> = <Name extends keyof Served & string>(
  name: Name,
  input: Parameters<Served[Name]>[0],
) => Promise<Awaited<ReturnType<Served[Name]>>>;

/** Typed calls to the jobs that a thread's entry file serves. A thread that dies is replaced. */
export class ThreadPool<Served extends Jobs> {
  private pool: Piscina;
  private isClosed = false;
  private overdueJobs = 0;

  /** The threads reach the jobs of `parentJobs` with `callParent`. */
  constructor(
    private readonly entry: URL,
    private readonly options: ThreadPoolOptions,
    private readonly parentJobs?: Jobs,
  ) {
    this.pool = this.startPool();
  }

  /** With a deadline, a job that does not stop by itself has its thread terminated. */
  async run<Name extends keyof Served & string>(
    name: Name,
    input: Parameters<Served[Name]>[0],
    deadline?: number,
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    return valueIn(await this.send({ name, input }, deadline)) as Awaited<ReturnType<Served[Name]>>;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.pool.destroy();
  }

  private startPool(): Piscina {
    const { entry, options, parentJobs } = this;
    const pool = new Piscina({ filename: entry.href, recordTiming: false, ...options });
    // A thread that fails between jobs has no caller to tell; the next job gets a new thread.
    pool.on('error', (error: Error) => process.emitWarning(error));
    pool.on('workerDestroy', () => setImmediate(() => this.rescueWaitingJobs()));
    if (parentJobs)
      pool.on('message', (call: ParentCall) => void answerParentCall(parentJobs, call));
    return pool;
  }

  /** When its last thread dies, Piscina starts none for the jobs that wait, so they would hang. */
  private rescueWaitingJobs(): void {
    const { pool } = this;
    if (this.isClosed || pool.queueSize === 0 || pool.threads.length > 0) return;
    this.pool = this.startPool();
    void pool.destroy();
  }

  /**
   * A job that was still waiting in a pool that had to go has not begun. It gets one more try, and
   * another for each job that overran its deadline meanwhile, which is no fault of this one.
   */
  private async submit(request: object, signal?: AbortSignal): Promise<JobOutcome> {
    const overdueBefore = this.overdueJobs;
    for (let retries = 0; ; retries++) {
      const { pool } = this;
      try {
        return await pool.run(request, { signal });
      } catch (error) {
        if (pool === this.pool || retries > this.overdueJobs - overdueBefore) throw error;
      }
    }
  }

  private async send(request: object, deadline: number | undefined): Promise<JobOutcome> {
    if (deadline === undefined) return this.submit(request);

    const overdue = new AbortController();
    const timer = setTimeout(() => overdue.abort(), Math.max(0, deadline - Date.now()) + GRACE_MS);
    try {
      return await this.submit(request, overdue.signal);
    } catch (error) {
      if (!overdue.signal.aborted) throw error;
      this.overdueJobs++;
      throw new HubError('deadline_exceeded', OUT_OF_TIME);
    } finally {
      clearTimeout(timer);
    }
  }
}
