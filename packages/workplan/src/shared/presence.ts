import { hashOfSession, type ToolCall } from '@repohub/core';
import { LRUCache } from 'lru-cache';

const MAX_SESSIONS = 50_000;

interface Visits {
  /** By a clock that stands still while the machine sleeps. */
  lastAt: number;
  openCalls: number;
  /** When it last came back from too long a silence, in epoch ms. */
  returnedAt: number;
}

/** Knows which agent sessions keep calling the hub. After a start, each has its whole time again. */
export class Presence {
  private readonly startedAt = performance.now();
  private readonly sessions = new LRUCache<string, Visits>({ max: MAX_SESSIONS });

  constructor(private readonly maxSilenceMs: number) {}

  /** A subagent's call counts for its root too, which is waiting for it. */
  async during<Result>(
    { session, parentSession }: ToolCall,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const callers = [session, parentSession].flatMap((each) => (each ? this.arrive(each) : []));
    try {
      return await work();
    } finally {
      for (const visits of callers) {
        visits.openCalls--;
        visits.lastAt = performance.now();
      }
    }
  }

  /** The session's claims from before this time have lapsed. */
  lapsedBefore(hash: string): number {
    const visits = this.visitsOf(hash);
    return this.isSilent(visits) ? Number.POSITIVE_INFINITY : visits.returnedAt;
  }

  private arrive(session: string): Visits {
    const hash = hashOfSession(session);
    const visits = this.visitsOf(hash);
    if (this.isSilent(visits)) visits.returnedAt = Date.now();
    visits.openCalls++;
    this.sessions.set(hash, visits);
    return visits;
  }

  private visitsOf(hash: string): Visits {
    return this.sessions.get(hash) ?? { lastAt: this.startedAt, openCalls: 0, returnedAt: 0 };
  }

  private isSilent({ lastAt, openCalls }: Visits): boolean {
    return openCalls === 0 && performance.now() - lastAt > this.maxSilenceMs;
  }
}
