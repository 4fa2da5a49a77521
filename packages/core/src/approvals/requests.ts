/** What waits for a person's decision, and what they have allowed. Field names are RepoPlane's where it has them. */
import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { LRUCache } from 'lru-cache';
import { HubError } from '../errors.ts';
import type { ToolCall } from '../tool.ts';

const MAX_REQUESTS = 200;
const LIFETIME_MS = 3_600_000;

/** Why a run may start: the operator trusts the project, or a person allowed it for this long. */
export type Authority = 'operator' | Duration;
export type Duration = 'once' | 'session' | 'until_changed';
export type Decision = Duration | 'deny';

export interface Grant {
  id: string;
  kind: string;
  revocable: boolean;
  capability_id?: string;
  path?: string;
  duration?: Authority;
  granted_at?: string;
  /** The manifest is no longer the one that was approved. */
  outdated?: true;
}

/** A run, or the reading of a file, that waits for a person's decision. */
export interface ApprovalRequest {
  id: string;
  /** For a file, `project` is empty and `capability_id` is `read_path`. */
  project: string;
  capability_id: string;
  path?: string;
  /** The token's name. Absent where the person asks for themselves. */
  requested_by?: string;
  requested_at: string;
  /** All that the person needs in order to decide. */
  prompt: string;
  /** The prompt's labelled rows, for a page to lay out. */
  facts: [label: string, value: string][];
  /** The manifest against the one last approved, as the lines of a diff. Absent if there was none. */
  diff?: string[];
  durations: Duration[];
}

export interface AccessReply {
  status: 'ok' | 'granted' | 'revoked';
  grants: Grant[];
  requests?: Pick<ApprovalRequest, 'id' | 'capability_id' | 'path'>[];
}

/** Who asks. Plans, runs and short-lived grants belong to the token. */
export interface Caller {
  owner: string;
  tokenName: string;
  /** For a subagent, that of its root. */
  session: string | undefined;
  isAdmin: boolean;
}

export function callerOf({ owner, tokenName, session, parentSession, scopes }: ToolCall): Caller {
  return {
    owner,
    tokenName,
    session: parentSession ?? session,
    isAdmin: scopes.includes('hub.admin'),
  };
}

/** A reply, or else the request that a person must decide first. */
export type Gated<Reply> = Reply | { request: ApprovalRequest };

/** Tries `attempt`, and once more after asking the person if it needs approval. */
export type ApprovalGate = <Reply extends object>(
  call: ToolCall,
  attempt: () => Promise<Gated<Reply>>,
) => Promise<Reply>;

/** Short, since a person may have to type it. */
export function newRequestId(): string {
  return `request-${randomBytes(5).toString('hex')}`;
}

/** Requests by their id, each with what its keeper needs to carry the decision out. */
export class PendingRequests<Pending extends { request: ApprovalRequest }> {
  readonly byId = new LRUCache<string, Pending>({ max: MAX_REQUESTS, ttl: LIFETIME_MS });
  private readonly decisions = new EventEmitter().setMaxListeners(0);

  require(id: string): Pending {
    const pending = this.byId.get(id);
    if (pending) return pending;
    const message = `${id} has been decided, or has expired. repohub approve lists those that wait.`;
    throw new HubError('record_not_found', message);
  }

  settle(id: string, decision: Decision): void {
    this.byId.delete(id);
    this.decisions.emit(id, decision);
  }

  /** Undefined if no one has decided in time, or if that happened before the call. */
  async awaitDecision(id: string, waitMs: number): Promise<Decision | undefined> {
    if (!this.byId.has(id)) return undefined;
    const signal = AbortSignal.timeout(Math.ceil(waitMs));
    const [decision] = await once(this.decisions, id, { signal }).catch(() => []);
    return decision;
  }
}
