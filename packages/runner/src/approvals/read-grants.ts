import { EventEmitter } from 'node:events';
import path from 'node:path';
import { HubError, isInside, newId, resolveLinks } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { newRequestId } from '../ids.ts';
import { quoted } from '../rendering/quoting.ts';
import type { ApprovalRequest, Grant } from '../replies.ts';
import type { Caller } from '../settings.ts';
import { awaitEvent, type Decision, noSuchRequest } from './decisions.ts';
import { rowOf } from './prompt.ts';

const KIND = 'read_path';
const REQUESTS = { max: 200, ttl: 3_600_000 };
const GRANTS = { max: 10_000, ttl: 24 * 3_600_000 };

/** One file for one agent session. */
interface Permission {
  session: string;
  /** With every link resolved, so a link that is pointed elsewhere gains nothing. */
  file: string;
}

/** What people let agent sessions read outside the projects. It lasts no longer than the hub. */
export class ReadGrants {
  private readonly pending = new LRUCache<string, Permission & { request: ApprovalRequest }>(
    REQUESTS,
  );
  /** By `keyOf`. */
  private readonly granted = new LRUCache<string, Permission & { grant: Grant }>(GRANTS);
  private readonly decisions = new EventEmitter().setMaxListeners(0);

  constructor(private readonly stateDirectory: string) {}

  grantFor({ session }: Caller, file: string): Grant | undefined {
    return session === undefined ? undefined : this.granted.get(keyOf({ session, file }))?.grant;
  }

  /** The grant, or else the request that a person must decide. It says nothing of whether the file exists. */
  request(caller: Caller, given: string): Grant | { request: ApprovalRequest } {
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
    const known =
      this.grantFor(caller, file) ??
      this.pending.find((each) => keyOf(each) === keyOf({ session, file }));
    if (known) return 'request' in known ? { request: known.request } : known;

    const facts: ApprovalRequest['facts'] = [['File', quoted(file)]];
    if (file !== path.resolve(given)) facts.push(['Named as', quoted(given)]);
    const request: ApprovalRequest = {
      id: newRequestId(),
      project: '',
      capability_id: KIND,
      path: given,
      requested_by: tokenName,
      requested_at: new Date().toISOString(),
      prompt: [
        `An agent with the token ${tokenName} asks to read one file outside its project:`,
        ...facts.map(rowOf),
      ].join('\n'),
      facts,
      durations: ['session'],
    };
    this.pending.set(request.id, { session, file, request });
    return { request };
  }

  /** With no caller, everyone's. */
  requests(caller?: Caller): ApprovalRequest[] {
    return [...this.pending.values()]
      .filter((each) => !caller || isOwn(each, caller))
      .map(({ request }) => request);
  }

  isWaiting(id: string): boolean {
    return this.pending.has(id);
  }

  decide(id: string, decision: Decision): ApprovalRequest {
    const pending = this.pending.get(id);
    if (!pending) throw noSuchRequest(id);
    const { session, file, request } = pending;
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
      this.granted.set(keyOf(pending), { session, file, grant });
    }
    this.pending.delete(id);
    this.decisions.emit(id, decision);
    return request;
  }

  awaitDecision(id: string, waitMs: number): Promise<Decision | undefined> {
    return awaitEvent(this.decisions, id, waitMs);
  }

  list(caller: Caller): Grant[] {
    return [...this.granted.values()]
      .filter((each) => isOwn(each, caller))
      .map(({ grant }) => grant);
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
