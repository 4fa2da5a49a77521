import { digestOf, HubError } from '@repohub/core';
import {
  type AccessReply,
  type ApprovalRequest,
  type Caller,
  type Duration,
  type Grant,
  nameOfCaller,
  newRequestId,
  type Ruling,
  refusalsIn,
} from '@repohub/core/approvals';
import { requireRunnable } from '../catalog/catalogs.ts';
import type { RunnableEntry } from '../catalog/manifest.ts';
import type { RunnerContext } from '../context.ts';
import type { ProjectJob, RunnerProject } from '../settings.ts';
import { changedScripts, scriptsBehind } from './entry-scripts.ts';
import type { Subject } from './grants.ts';
import { promptFor } from './prompt.ts';
import { topicsOf } from './run-requests.ts';
import { sharedEntryOf } from './shared-programs.ts';

const READING_TIME_MS = 5000;

const MAX_LISTED_GRANTS = 200;

/**
 * The runs that wait for a person, and the part of `runtime_access` that concerns runs. A decision
 * applies to just what the request's prompt showed.
 */
export class Approvals {
  constructor(private readonly context: RunnerContext) {}

  /** Asking again gives the same request. What a refusal covers gives the request that was refused. */
  open({ project, entry, argv }: Subject, caller: Caller | undefined): ApprovalRequest {
    const { requests, grants } = this.context;
    const subject = { project, entry, argv };
    const refused = caller && requests.refusedRun(subject, caller);
    if (refused) return refused;
    const scripts = scriptsBehind(project.root, entry.manifest, entry.manifest.execution);
    const asker = caller ? [caller.owner, caller.session, caller.isAtTerminal] : scripts;
    const key = digestOf(project.id, entry.declaration, argv, asker);
    const known = requests.allWaiting().find((candidate) => candidate.key === key);
    if (known) return known.request;

    const approvedScripts = grants.scriptsApprovedFor(project, entry);
    const changes = {
      approvedText: grants.lastApprovedText(subject),
      scripts: approvedScripts ? changedScripts(approvedScripts, scripts) : [],
    };
    const request: ApprovalRequest = {
      id: newRequestId(),
      project: project.alias,
      capability_id: entry.manifest.id,
      requested_by: caller?.tokenName,
      session: caller && nameOfCaller(caller).session,
      requested_at: new Date().toISOString(),
      ...promptFor(subject, caller?.tokenName, changes),
      durations: durationsFor(entry, caller),
    };
    requests.add({ key, subject, scripts, caller, request, topics: topicsOf(subject) });
    return request;
  }

  /** Oldest first. Those whose manifest has changed, or that another grant has settled, are dropped. */
  async list(isWanted: (subject: Subject, caller?: Caller) => boolean): Promise<ApprovalRequest[]> {
    const requests: ApprovalRequest[] = [];
    for (const pending of this.context.requests.allWaiting()) {
      const { subject, caller, request } = pending;
      if (!isWanted(subject, caller)) continue;
      const isSettled = caller && this.context.grants.authorityFor(subject, caller);
      if (!isSettled && (await this.isCurrent(subject))) requests.push(request);
      else this.context.requests.drop(request.id);
    }
    return requests.sort((left, right) => left.requested_at.localeCompare(right.requested_at));
  }

  async listRefused(): Promise<ApprovalRequest[]> {
    const refused: ApprovalRequest[] = [];
    for (const { subject, request } of this.context.requests.allRefused()) {
      refused.push((await this.isCurrent(subject)) ? request : { ...request, outdated: true });
    }
    return refused;
  }

  async decide(job: Ruling & { id: string; through: string }): Promise<ApprovalRequest> {
    const { id, decision, through } = job;
    const { writer, grants, requests } = this.context;
    const pending = requests.require(id);
    const { subject, caller, request } = pending;
    if (decision !== 'deny') {
      if (!request.durations.includes(decision)) {
        const message = subject.entry.isShared
          ? 'All agents share this program, so it can be allowed only until it changes: pass --always.'
          : 'No agent session asked for this, so it can be allowed only once or until it changes.';
        throw new HubError('invalid_argument', message);
      }
      if (!(await this.isCurrent(subject))) {
        requests.drop(id);
        const message = `${request.capability_id} has changed since it was shown, so nothing was allowed. An agent can ask again.`;
        throw new HubError('plan_stale', message);
      }
    }
    await writer.transaction(() => {
      // Someone else may have decided meanwhile.
      if (requests.require(id) !== pending)
        throw new HubError('record_not_found', `${id} has just been decided.`);
      if (decision !== 'deny') {
        grants.grant(subject, caller, decision, through);
        grants.noteScripts(subject, pending.scripts);
      }
      writer.afterCommit(() => requests.settle(pending, job));
    });
    return request;
  }

  /** A person's own request, for an entry that no agent has asked about. */
  async offer(job: {
    project: RunnerProject;
    id: string;
    deadline: number;
  }): Promise<ApprovalRequest> {
    const entry = await this.requireEntry(job, job.id);
    return this.open({ project: job.project, entry }, undefined);
  }

  async status(job: ProjectJob<unknown>): Promise<AccessReply> {
    const { project, caller } = job;
    const waiting = await this.list(
      (subject, asker) => subject.project.id === project.id && asker?.owner === caller.owner,
    );
    const requests = waiting.map(({ id, capability_id }) => ({ id, capability_id }));
    const grants = (await this.grantsOf(job)).slice(0, MAX_LISTED_GRANTS);
    const refused = this.context.requests
      .allRefused()
      .filter(({ subject }) => subject.project.repositoryId === project.repositoryId)
      .filter(({ caller: asker }) => !asker || asker.owner === caller.owner);
    const refusals = refusalsIn(refused.map(({ request }) => request));
    return { status: 'ok', grants, requests, refusals };
  }

  /** The grants that let the caller run the entry, or else the request that a person must decide. */
  async request(job: ProjectJob<string>): Promise<AccessReply | { request: ApprovalRequest }> {
    const { input: id, project, caller } = job;
    const entry = await this.requireEntry(job, id);
    const authority = this.context.grants.authorityFor({ project, entry }, caller);
    if (!authority) return { request: this.open({ project, entry }, caller) };
    const isIt = (grant: Grant): boolean =>
      grant.kind === 'runner_execute' &&
      !grant.outdated &&
      (grant.capability_id ?? entry.manifest.id) === entry.manifest.id;
    return { status: 'granted', grants: (await this.grantsOf(job)).filter(isIt) };
  }

  /** By a grant's id, or by an entry's for all of its grants. */
  async revoke(job: ProjectJob<string>): Promise<AccessReply> {
    const { input: id, project } = job;
    const all = await this.grantsOf(job);
    const grants = all.filter((grant) => grant.id === id || grant.capability_id === id);
    if (grants.length === 0) {
      const message = `${project.alias} has no grant ${JSON.stringify(id)}. Action status lists them.`;
      throw new HubError('record_not_found', message);
    }
    if (grants.some((grant) => !grant.revocable)) {
      throw new HubError(
        'permission_denied',
        "Only the hub's flags or profile can take that away.",
      );
    }
    await this.context.writer.transaction(() => {
      for (const grant of grants) this.context.grants.revoke(grant.id);
    }, job);
    return { status: 'revoked', grants };
  }

  private async grantsOf(job: ProjectJob<unknown>): Promise<Grant[]> {
    const { project, caller } = job;
    const { entries } = await this.context.view(job).catalog();
    const standing = [
      ...(project.isTrusted ? ['runner_execute'] : []),
      ...(this.context.settings.isCacheEnabled ? ['cache_reuse'] : []),
    ];
    return [
      ...standing.map(
        (kind): Grant => ({ id: `operator:${kind}`, kind, revocable: false, duration: 'operator' }),
      ),
      ...this.context.grants.list(project, caller).map(({ declaration, ...grant }): Grant => {
        const id = grant.capability_id ?? '';
        const entry = sharedEntryOf(this.context.settings, id) ?? entries.get(id);
        return entry?.declaration === declaration ? grant : { ...grant, outdated: true };
      }),
    ];
  }

  private async requireEntry(
    job: { project: RunnerProject; deadline: number },
    id: string,
  ): Promise<RunnableEntry> {
    const { context } = this;
    return (
      sharedEntryOf(context.settings, id) ?? requireRunnable(await context.view(job).catalog(), id)
    );
  }

  private async isCurrent({ project, entry }: Subject): Promise<boolean> {
    if (entry.isShared) return true;
    const view = this.context.view({ project, deadline: Date.now() + READING_TIME_MS });
    const { entries } = await view.catalog();
    return entries.get(entry.manifest.id)?.declaration === entry.declaration;
  }
}

function durationsFor({ isShared }: RunnableEntry, caller: Caller | undefined): Duration[] {
  if (isShared) return ['until_changed'];
  return caller?.session ? ['once', 'session', 'until_changed'] : ['once', 'until_changed'];
}
