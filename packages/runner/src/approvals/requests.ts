import { HubError } from '@repohub/core';
import type { ApprovalRequest, Caller } from '@repohub/core/approvals';
import { type Decision, newRequestId, PendingRequests } from '@repohub/core/approvals';
import type { RunnerContext } from '../context.ts';
import { digestOf } from '../ids.ts';
import type { Subject } from './grants.ts';
import { promptFor } from './prompt.ts';

const READING_TIME_MS = 5000;

interface Pending {
  key: string;
  subject: Subject;
  caller: Caller | undefined;
  request: ApprovalRequest;
}

/** The runs that wait for a person. A decision applies to just what the request's prompt showed. */
export class ApprovalRequests {
  readonly pending = new PendingRequests<Pending>();

  constructor(private readonly context: RunnerContext) {}

  /** Asking again gives the same request. */
  open({ project, entry, argv }: Subject, caller: Caller | undefined): ApprovalRequest {
    const key = digestOf(project.id, entry.declaration, argv, caller?.owner, caller?.session);
    const known = this.pending.byId.find((candidate) => candidate.key === key);
    if (known) return known.request;

    const subject = { project, entry, argv };
    const approvedText = this.context.grants.lastApprovedText(subject);
    const request: ApprovalRequest = {
      id: newRequestId(),
      project: project.alias,
      capability_id: entry.manifest.id,
      requested_by: caller?.tokenName,
      requested_at: new Date().toISOString(),
      ...promptFor({ ...subject, argv, tokenName: caller?.tokenName, approvedText }),
      durations: caller?.session ? ['once', 'session', 'until_changed'] : ['once', 'until_changed'],
    };
    this.pending.byId.set(request.id, { key, subject, caller, request });
    return request;
  }

  /** Oldest first. Those whose manifest has changed, or that another grant has settled, are dropped. */
  async list(isWanted: (subject: Subject, caller?: Caller) => boolean): Promise<ApprovalRequest[]> {
    const requests: ApprovalRequest[] = [];
    for (const pending of [...this.pending.byId.values()]) {
      const { subject, caller, request } = pending;
      if (!isWanted(subject, caller)) continue;
      const isSettled = caller && this.context.grants.authorityFor(subject, caller);
      if (!isSettled && (await this.isCurrent(subject))) requests.push(request);
      else this.pending.byId.delete(request.id);
    }
    return requests.sort((left, right) => left.requested_at.localeCompare(right.requested_at));
  }

  async decide(id: string, decision: Decision, through: string): Promise<ApprovalRequest> {
    const { writer, grants } = this.context;
    const { subject, caller, request } = this.pending.require(id);
    if (decision !== 'deny') {
      if (!request.durations.includes(decision)) {
        const message =
          'No agent session asked for this, so it can be allowed only once or until it changes.';
        throw new HubError('invalid_argument', message);
      }
      if (!(await this.isCurrent(subject))) {
        this.pending.byId.delete(id);
        const message = `${request.capability_id} has changed since it was shown, so nothing was allowed.`;
        throw new HubError('plan_stale', message);
      }
    }
    await writer.transaction(() => {
      // Someone else may have decided meanwhile.
      this.pending.require(id);
      if (decision !== 'deny') grants.grant(subject, caller, decision, through);
      writer.afterCommit(() => this.pending.settle(id, decision));
    });
    return request;
  }

  private async isCurrent({ project, entry }: Subject): Promise<boolean> {
    const view = this.context.view({ project, deadline: Date.now() + READING_TIME_MS });
    const { entries } = await view.catalog();
    return entries.get(entry.manifest.id)?.declaration === entry.declaration;
  }
}
