import path from 'node:path';
import { HubError, isInside, newId, resolveLinks, type ToolCall } from '@repohub/core';
import {
  type ApprovalRequest,
  type Asked,
  type Caller,
  callerOf,
  type Gated,
  type Grant,
  nameOfCaller,
  newRequestId,
  PendingRequests,
  quoted,
  type Ruling,
  renderRefusal,
  rowOf,
} from '@repohub/core/approvals';
import { LRUCache } from 'lru-cache';

const KIND = 'read_path';
const GRANTS = { max: 10_000, ttl: 24 * 3_600_000 };

/** One file for one agent session. */
interface Permission {
  session: string;
  /** With every link resolved, so a link that is pointed elsewhere gains nothing. */
  file: string;
}

/** What people let agent sessions read outside the projects. It lasts no longer than the hub. */
export class ReadGrants {
  readonly pending = new PendingRequests<Permission & Asked>();
  /** By `keyOf`. */
  private readonly granted = new LRUCache<
    string,
    Permission & Pick<Asked, 'caller'> & { grant: Grant }
  >(GRANTS);

  constructor(private readonly stateDirectory: string) {}

  mayRead(call: ToolCall, file: string): boolean {
    return this.grantFor(callerOf(call), file) !== undefined;
  }

  refusalOf(call: ToolCall, file: string): string | undefined {
    const request = this.pending.refusedFor(callerOf(call), [file]);
    return request?.refusal && renderRefusal(request, request.refusal);
  }

  private grantFor({ session }: Caller, file: string): Grant | undefined {
    return session === undefined ? undefined : this.granted.get(keyOf({ session, file }))?.grant;
  }

  /** The grant, or else the request that a person must decide. It says nothing of whether the file exists. */
  request(caller: Caller, given: string): Gated<Grant> {
    const { session, tokenName } = caller;
    if (session === undefined) {
      throw new HubError(
        'invalid_argument',
        'A grant belongs to an agent session, and this call has none. Pass session.',
      );
    }
    const file = resolveLinks(given);
    if (isInside(this.stateDirectory, file)) {
      throw new HubError(
        'permission_denied',
        "The hub's own state holds its tokens, and cannot be granted.",
      );
    }
    const grant = this.grantFor(caller, file);
    if (grant) return grant;
    const known =
      this.pending.refusedFor(caller, [file]) ??
      this.pending.allWaiting().find((each) => keyOf(each) === keyOf({ session, file }))?.request;
    if (known) return { request: known };

    const facts: ApprovalRequest['facts'] = [['File', quoted(file)]];
    if (file !== path.resolve(given)) facts.push(['Named as', quoted(given)]);
    const request: ApprovalRequest = {
      id: newRequestId(),
      project: '',
      capability_id: KIND,
      path: given,
      requested_by: tokenName,
      session: nameOfCaller(caller).session,
      requested_at: new Date().toISOString(),
      prompt: [
        `An agent with the token ${tokenName} asks to read one file outside its project:`,
        ...facts.map(rowOf),
      ].join('\n'),
      facts,
      durations: ['session'],
    };
    this.pending.add({ session, file, request, caller, topics: [file] });
    return { request };
  }

  /** With no caller, everyone's. */
  requests(caller?: Caller): ApprovalRequest[] {
    return this.pending
      .allWaiting()
      .filter((each) => !caller || isOwn(each, caller))
      .map(({ request }) => request);
  }

  /** With no caller, everyone's. */
  refusals(caller?: Caller): ApprovalRequest[] {
    return this.pending
      .allRefused()
      .filter((each) => !caller || each.caller?.owner === caller.owner)
      .map(({ request }) => request);
  }

  decide(id: string, ruling: Ruling): ApprovalRequest {
    const { decision } = ruling;
    const pending = this.pending.require(id);
    const { session, file, request, caller } = pending;
    if (decision !== 'deny' && decision !== 'session') {
      throw new HubError(
        'invalid_argument',
        'Reading a file can be allowed only for the session: pass --session.',
      );
    }
    if (decision === 'session') {
      const grant: Grant = {
        id: newId('grant'),
        kind: KIND,
        path: file,
        revocable: true,
        duration: 'session',
        granted_at: new Date().toISOString(),
      };
      this.granted.set(keyOf(pending), { session, file, caller, grant });
    }
    this.pending.settle(pending, ruling);
    return request;
  }

  list(caller: Caller): Grant[] {
    return [...this.granted.values()]
      .filter((each) => isOwn(each, caller))
      .map(({ grant, caller: holder }) =>
        caller.isAdmin && holder ? { ...grant, granted_to: nameOfCaller(holder) } : grant,
      );
  }

  /** Gives the caller's grants that it took away. */
  revoke(caller: Caller, isMeant: (grant: Grant) => boolean): Grant[] {
    const meant = [...this.granted.values()].filter(
      (each) => isOwn(each, caller) && isMeant(each.grant),
    );
    for (const each of meant) this.granted.delete(keyOf(each));
    return meant.map(({ grant }) => grant);
  }
}

function keyOf({ session, file }: Permission): string {
  return `${session}\0${file}`;
}

function isOwn({ session }: Permission, caller: Caller): boolean {
  return caller.isAdmin || session === caller.session;
}
