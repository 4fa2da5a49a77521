/** What waits for a person's decision, and what they have allowed. Field names are RepoPlane's where it has them. */
import { randomBytes } from 'node:crypto';
import { hashOfSession } from '../ids.ts';
import type { ToolCall } from '../tool.ts';

/** Why a run may start: the operator trusts the project, or a person allowed it for this long. */
export type Authority = 'operator' | Duration;
export type Duration = 'once' | 'session' | 'until_changed';
export type Decision = Duration | 'deny';

/** A person's no. While it lasts, an agent that asks again is given it, and the person is left alone. */
export interface Refusal {
  reason?: string;
  until: string;
}

/** A decision, with its refusal if it is `deny`. */
export interface Ruling {
  decision: Decision;
  refusal?: Refusal;
}

export interface Grant {
  id: string;
  kind: string;
  revocable: boolean;
  capability_id?: string;
  path?: string;
  duration?: Authority;
  granted_at?: string;
  /** Only an administrator is told whose a brief grant is. */
  granted_to?: CallerName;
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
  /** The hash of the agent session that asks. */
  session?: string;
  requested_at: string;
  /** All that the person needs in order to decide. */
  prompt: string;
  /** The prompt's labelled rows, for a page to lay out. */
  facts: [label: string, value: string][];
  /** The manifest against the one last approved, as the lines of a diff. Absent if there was none. */
  diff?: string[];
  durations: Duration[];
  refusal?: Refusal;
  /** A refused request whose manifest has changed since. It can no longer be allowed as it was shown. */
  outdated?: true;
}

export interface AccessReply {
  status: 'ok' | 'granted' | 'revoked';
  grants: Grant[];
  requests?: Pick<ApprovalRequest, 'id' | 'capability_id' | 'path'>[];
  refusals?: (Pick<ApprovalRequest, 'capability_id' | 'path'> & Refusal)[];
}

export function refusalsIn(requests: ApprovalRequest[]): NonNullable<AccessReply['refusals']> {
  return requests.flatMap(({ capability_id, path, refusal }) =>
    refusal ? [{ capability_id, path, ...refusal }] : [],
  );
}

/** Who asks. Plans, runs and short-lived grants belong to the token. */
export interface Caller {
  owner: string;
  tokenName: string;
  /** For a subagent, that of its root. */
  session: string | undefined;
  isAdmin: boolean;
  isAtTerminal?: boolean;
}

export function callerOf(call: ToolCall): Caller {
  const { owner, tokenName, session, parentSession, scopes, isAtTerminal } = call;
  return {
    owner,
    tokenName,
    session: parentSession ?? session,
    isAdmin: scopes.includes('hub.admin'),
    isAtTerminal,
  };
}

/** A caller as a person is shown it: a token's name, and the hash of an agent session. */
export interface CallerName {
  token: string;
  session?: string;
}

export function nameOfCaller({ tokenName, session }: Caller): CallerName {
  return { token: tokenName, session: session && hashOfSession(session) };
}

/** A reply, or else the request that a person must decide first, or has refused. */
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
