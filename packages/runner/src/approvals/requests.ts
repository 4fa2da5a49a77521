import { EventEmitter } from 'node:events';
import { HubError } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import type { RunnerContext } from '../context.ts';
import { digestOf, newRequestId } from '../ids.ts';
import type { ApprovalRequest } from '../replies.ts';
import type { Caller } from '../settings.ts';
import type { Subject } from './approvals.ts';
import { awaitEvent, type Decision, noSuchRequest } from './decisions.ts';
import { promptFor } from './prompt.ts';

const MAX_REQUESTS = 200;
const LIFETIME_MS = 3_600_000;
const LOOK_TIME_MS = 5000;

interface Pending {
  key: string;
  subject: Subject;
  caller: Caller | undefined;
  request: ApprovalRequest;
}

/** The runs that wait for a person. A decision applies to just what the request's prompt showed. */
export class ApprovalRequests {
  private readonly pending = new LRUCache<string, Pending>({ max: MAX_REQUESTS, ttl: LIFETIME_MS });
  private readonly decisions = new EventEmitter().setMaxListeners(0);

  constructor(private readonly context: RunnerContext) {}

  /** Asking again gives the same request. */
  open({ project, entry, argv }: Subject, caller: Caller | undefined): ApprovalRequest {
    const key = digestOf(project.id, entry.declaration, argv, caller?.owner, caller?.session);
    const known = this.pending.find((candidate) => candidate.key === key);
    if (known) return known.request;

    const subject = { project, entry, argv };
    const approvedText = this.context.approvals.lastApprovedText(subject);
    const request: ApprovalRequest = {
      id: newRequestId(),
      project: project.alias,
      capability_id: entry.manifest.id,
      requested_by: caller?.tokenName,
      requested_at: new Date().toISOString(),
      ...promptFor({ ...subject, argv, tokenName: caller?.tokenName, approvedText }),
      durations: caller?.session ? ['once', 'session', 'until_changed'] : ['once', 'until_changed'],
    };
    this.pending.set(request.id, { key, subject, caller, request });
    return request;
  }

  /** Oldest first. Those whose manifest has changed, or that another grant has settled, are dropped. */
  async list(isWanted: (subject: Subject, caller?: Caller) => boolean): Promise<ApprovalRequest[]> {
    const requests: ApprovalRequest[] = [];
    for (const pending of [...this.pending.values()]) {
      const { subject, caller, request } = pending;
      if (!isWanted(subject, caller)) continue;
      const isSettled = caller && this.context.approvals.authorityFor(subject, caller);
      if (!isSettled && (await this.isCurrent(subject))) requests.push(request);
      else this.pending.delete(request.id);
    }
    return requests.sort((left, right) => left.requested_at.localeCompare(right.requested_at));
  }

  async decide(id: string, decision: Decision, through: string): Promise<ApprovalRequest> {
    const pending = this.pending.get(id);
    if (!pending) throw noSuchRequest(id);
    const { subject, caller, request } = pending;
    if (decision !== 'deny') {
      if (!request.durations.includes(decision)) {
        const message =
          'No agent session asked for this, so it can be allowed only once or until it changes.';
        throw new HubError('invalid_argument', message);
      }
      if (!(await this.isCurrent(subject))) {
        this.pending.delete(id);
        const message = `${request.capability_id} has changed since it was shown, so nothing was allowed.`;
        throw new HubError('plan_stale', message);
      }
      if (!this.pending.has(id)) throw noSuchRequest(id);
      this.context.approvals.grant(subject, caller, decision, through);
    }
    this.pending.delete(id);
    this.decisions.emit(id, decision);
    return request;
  }

  /** Undefined if no one has decided in time, or if that happened before the call. */
  async awaitDecision(id: string, waitMs: number): Promise<Decision | undefined> {
    return this.pending.has(id) ? awaitEvent(this.decisions, id, waitMs) : undefined;
  }

  private async isCurrent({ project, entry }: Subject): Promise<boolean> {
    const look = this.context.look({ project, deadline: Date.now() + LOOK_TIME_MS });
    const { entries } = await look.catalog();
    return entries.get(entry.manifest.id)?.declaration === entry.declaration;
  }
}
