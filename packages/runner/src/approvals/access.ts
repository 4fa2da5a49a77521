/** The part of `runtime_access` that concerns runs. */
import { HubError } from '@repohub/core';
import type { AccessReply, ApprovalRequest, Grant } from '@repohub/core/approvals';
import { requireRunnable } from '../catalog/catalogs.ts';
import type { RunnerContext } from '../context.ts';
import type { ProjectJob } from '../settings.ts';
import type { ApprovalRequests } from './requests.ts';

const MAX_LISTED_GRANTS = 200;

export class Access {
  constructor(
    private readonly context: RunnerContext,
    private readonly requests: ApprovalRequests,
  ) {}

  async status(job: ProjectJob<unknown>): Promise<AccessReply> {
    const { project, caller } = job;
    const waiting = await this.requests.list(
      (subject, asker) => subject.project.id === project.id && asker?.owner === caller.owner,
    );
    const requests = waiting.map(({ id, capability_id }) => ({ id, capability_id }));
    const grants = (await this.grantsOf(job)).slice(0, MAX_LISTED_GRANTS);
    return { status: 'ok', grants, requests: requests.length > 0 ? requests : undefined };
  }

  /** The grants that let the caller run the entry, or else the request that a person must decide. */
  async request(job: ProjectJob<string>): Promise<AccessReply | { request: ApprovalRequest }> {
    const { input: id, project, caller } = job;
    const entry = requireRunnable(await this.context.view(job).catalog(), id);
    const authority = this.context.grants.authorityFor({ project, entry }, caller);
    if (!authority) return { request: this.requests.open({ project, entry }, caller) };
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
        const isCurrent = entries.get(grant.capability_id ?? '')?.declaration === declaration;
        return isCurrent ? grant : { ...grant, outdated: true };
      }),
    ];
  }
}
