/** The requests that wait for a person, and those that a person has refused. Runs and reads each keep a set. */
import { EventEmitter, once } from 'node:events';
import { LRUCache } from 'lru-cache';
import { HubError } from '../errors.ts';
import type { ApprovalRequest, Caller, Decision, Refusal, Ruling } from './requests.ts';

const MAX_REQUESTS = 200;
const MAX_REFUSALS = 1000;
const LIFETIME_MS = 3_600_000;

export interface Asked {
  request: ApprovalRequest;
  /** Undefined where a person names an entry ahead of any agent. Their decision then holds for everyone. */
  caller: Caller | undefined;
  /** Names for what is asked. A refusal covers each request of the same token that shares one of them. */
  topics: string[];
}

/** Each request is kept with what its keeper needs to carry the decision out. */
export class PendingRequests<Pending extends Asked> {
  private readonly waiting = new LRUCache<string, Pending>({ max: MAX_REQUESTS, ttl: LIFETIME_MS });
  private readonly refused = new LRUCache<string, Pending>({ max: MAX_REFUSALS, ttl: LIFETIME_MS });
  private readonly decisions = new EventEmitter().setMaxListeners(0);

  add(pending: Pending): void {
    this.waiting.set(pending.request.id, pending);
  }

  allWaiting(): Pending[] {
    return [...this.waiting.values()];
  }

  allRefused(): Pending[] {
    return [...this.refused.values()];
  }

  /** The refused request that keeps this caller from asking. A person at a terminal may always ask. */
  refusedFor(caller: Caller, topics: string[]): ApprovalRequest | undefined {
    if (caller.isAtTerminal) return undefined;
    return this.allRefused().find((refused) => covers(refused, { caller, topics }))?.request;
  }

  has(id: string): boolean {
    return this.waiting.has(id) || this.refused.has(id);
  }

  /** A refused request is found too, since the person may change their mind. */
  require(id: string): Pending {
    const pending = this.waiting.get(id) ?? this.refused.get(id);
    if (pending) return pending;
    const message = `${id} has been decided, or has expired. repohub approve lists those that wait.`;
    throw new HubError('record_not_found', message);
  }

  drop(id: string): void {
    this.waiting.delete(id);
    this.refused.delete(id);
  }

  settle(pending: Pending, { decision, refusal }: Ruling): void {
    this.drop(pending.request.id);
    this.decisions.emit(pending.request.id, decision);
    if (!refusal)
      this.lift(decision === 'until_changed' ? { ...pending, caller: undefined } : pending);
    else if (!pending.caller?.isAtTerminal) this.refuse(pending, refusal);
  }

  /** It also answers the other requests that it covers, so the person is asked only once. */
  private refuse(pending: Pending, refusal: Refusal): void {
    const request = { ...pending.request, refusal };
    const ttl = Math.max(1, Date.parse(refusal.until) - Date.now());
    this.refused.set(request.id, { ...pending, request }, { ttl });
    for (const other of this.allWaiting()) {
      if (!covers(pending, other) || other.caller?.isAtTerminal) continue;
      this.drop(other.request.id);
      this.decisions.emit(other.request.id, 'deny');
    }
  }

  private lift(allowed: Asked): void {
    for (const earlier of this.allRefused()) {
      if (covers(allowed, earlier)) this.drop(earlier.request.id);
    }
  }

  /** Undefined if no one has decided in time, or if that happened before the call. */
  async awaitDecision(id: string, waitMs: number): Promise<Decision | undefined> {
    if (!this.waiting.has(id)) return undefined;
    const signal = AbortSignal.timeout(Math.ceil(waitMs));
    const [decision] = await once(this.decisions, id, { signal }).catch(() => []);
    return decision;
  }
}

/** It goes by the token, because an agent can make up a session. */
function covers(decided: Omit<Asked, 'request'>, other: Omit<Asked, 'request'>): boolean {
  if (decided.caller && decided.caller.owner !== other.caller?.owner) return false;
  return decided.topics.some((topic) => other.topics.includes(topic));
}
