import { checkDeadline } from '../deadline.ts';
import { systemCode } from '../errors.ts';
import type { Database } from './open-database.ts';

const RETRY_MS = 20;

export interface WriteOptions {
  /** Past it the write fails and changes nothing. Without one, it waits as long as it takes. */
  deadline?: number;
  /** False lets the commit return before it is on the disk, which it reaches with the next one that waits. */
  isFlushed?: boolean;
}

/** SQL with its values, as it can pass between threads. */
export interface Statement {
  sql: string;
  params: unknown[];
}

interface WaitingWrite {
  deadline: number;
  /** Gives the database's refusal if it is locked. Else the write has been settled. */
  attempt(): unknown;
  reject(error: unknown): void;
}

/**
 * The one way to change a database. While something else holds its lock, as a restore does, writes
 * wait here in their order, and the thread goes on answering reads.
 */
export class Writer {
  private waiting: WaitingWrite[] = [];
  private effects: (() => void)[] = [];

  constructor(readonly database: Database) {
    database.$client.pragma('busy_timeout = 0');
  }

  /** `change` must not wait, so what it reads still holds when it writes. */
  transaction<Result>(change: () => Result, options: WriteOptions = {}): Promise<Result> {
    const { deadline = Number.POSITIVE_INFINITY, isFlushed = true } = options;
    return new Promise((resolve, reject) => {
      const attempt = (): unknown => {
        try {
          resolve(this.commit(change, deadline, isFlushed));
        } catch (error) {
          if (systemCode(error)?.startsWith('SQLITE_BUSY')) return error;
          reject(error);
        }
        return undefined;
      };
      if (this.waiting.push({ deadline, attempt, reject }) === 1) this.drain();
    });
  }

  execute(statements: Statement[], options?: WriteOptions): Promise<void> {
    return this.transaction(() => {
      for (const { sql, params } of statements) this.database.$client.prepare(sql).run(params);
    }, options);
  }

  /** For what must follow a change in memory or on the disk. It runs at once after the commit, or never. */
  afterCommit(effect: () => void): void {
    this.effects.push(effect);
  }

  private commit<Result>(change: () => Result, deadline: number, isFlushed: boolean): Result {
    const { $client: client } = this.database;
    const inTime = (): Result => {
      // A caller that has been told that time ran out must not find the change made later.
      checkDeadline(deadline);
      return change();
    };
    this.effects = [];
    if (!isFlushed) client.pragma('synchronous = NORMAL');
    let result: Result;
    try {
      result = client.transaction(inTime).immediate();
    } finally {
      if (!isFlushed) client.pragma('synchronous = FULL');
    }
    for (const effect of this.effects.splice(0)) effect();
    return result;
  }

  private drain(): void {
    for (let [first] = this.waiting; first; [first] = this.waiting) {
      const refusal = first.attempt();
      if (refusal) {
        this.retryLater(refusal);
        return;
      }
      this.waiting.shift();
    }
  }

  private retryLater(refusal: unknown): void {
    const isOverdue = ({ deadline }: WaitingWrite): boolean => deadline < Date.now() + 2 * RETRY_MS;
    const overdue = new Set(this.waiting.filter(isOverdue));
    this.waiting = this.waiting.filter((write) => !overdue.has(write));
    for (const { reject } of overdue) reject(refusal);
    if (this.waiting.length > 0) setTimeout(() => this.drain(), RETRY_MS);
  }
}
