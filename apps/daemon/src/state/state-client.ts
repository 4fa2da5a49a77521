import { untilDeadline } from '@repohub/core';
import { type Database, type Statement, Writer } from '@repohub/core/database';
import { type JobRunner, residentThread, ThreadPool } from '@repohub/core/threads';
import type { StateName, StateOf } from '../capabilities.ts';
import type { StateJobs, StateNotices, StateSettings } from './state-thread.ts';

/** Beyond the runner's grace period, for ending runs and saving their receipts. */
const CLOSING_TIME_MS = 5000;
/** At a start or a stop, only another program can be holding the lock. */
const OWN_LOCK_WAIT_MS = 5000;

/** What a store of the hub's own needs. It reads `database`, and changes it only through `write`. */
export interface HubTables {
  database: Database;
  /** Runs the queries in one transaction, after all that were given before. */
  write(queries: { toSQL(): Statement }[]): Promise<void>;
}

/** The HTTP thread's handle on the state thread, which starts when it is first needed. */
export class StateClient implements HubTables {
  private readonly ownWriter: Writer;
  private thread: ThreadPool<StateJobs> | undefined;
  private isServing = false;

  constructor(
    readonly database: Database,
    private readonly settings: StateSettings,
    private readonly notices: StateNotices,
  ) {
    this.ownWriter = new Writer(database);
  }

  get isRunning(): boolean {
    return this.thread !== undefined;
  }

  readonly run: JobRunner<StateJobs> = (name, input) => {
    const entry = new URL('./state-thread.js', import.meta.url);
    this.thread ??= new ThreadPool(entry, residentThread(this.settings), this.notices);
    return this.thread.run(name, input);
  };

  jobsOf<Name extends StateName>(capability: Name): JobRunner<StateOf<Name>['jobs']> {
    return (name, input) => this.run('forCapability', { capability, name, input }) as never;
  }

  /** While no client can be waiting, this thread writes by itself, so that a start needs no other. */
  write(queries: { toSQL(): Statement }[]): Promise<void> {
    const statements = queries.map((query) => query.toSQL());
    if (this.isServing) return this.run('write', statements);
    return this.ownWriter.execute(statements, { deadline: Date.now() + OWN_LOCK_WAIT_MS });
  }

  /** From now until `close`, SQLite refuses any write from this thread. */
  startServing(): void {
    this.setServing(true);
  }

  async close(): Promise<void> {
    const { thread, notices, settings } = this;
    const closing = thread?.run('close', null).catch(notices.logFailure);
    if (closing)
      await untilDeadline(closing, Date.now() + settings.runner.graceMs + CLOSING_TIME_MS);
    await thread?.close();
    this.setServing(false);
  }

  private setServing(isServing: boolean): void {
    this.isServing = isServing;
    this.database.$client.pragma(`query_only = ${isServing}`);
  }
}
