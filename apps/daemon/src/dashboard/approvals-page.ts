/** What waits for the person, and what they have allowed. */

import { HubError, type Project } from '@repohub/core';
import type { ApprovalRequest, Grant } from '@repohub/core/approvals';
import * as z from 'zod';
import { mayReach } from '../auth/principal.ts';
import { required } from '../capabilities.ts';
import { defineOperation } from '../define-operation.ts';
import {
  APPROVING,
  nextDeadline,
  OVERSEER,
  type PageContext,
  projectNamed,
  projectsOf,
  repositoriesOf,
  text,
} from './page-context.ts';

export const approvalsPage = {
  approvals: defineOperation({
    input: z.strictObject({}),
    handler: (_input, context: PageContext) => requestsFor(context),
  }),
  refusals: defineOperation({
    input: z.strictObject({}),
    handler: (_input, context: PageContext) => requestsFor(context, 'refusals'),
  }),
  decide: defineOperation({
    input: z.strictObject({
      id: text,
      decision: z.enum(['once', 'session', 'until_changed', 'deny']),
      reason: z.string().optional(),
      /** The person knows that it was refused. A card that is merely out of date overturns nothing. */
      was_refused: z.boolean().optional(),
    }),
    scopes: APPROVING,
    handler: async ({ id, decision, reason, was_refused }, context: PageContext) => {
      const { principal } = context.caller;
      const requests = await requestsFor(context, was_refused ? 'refusals' : 'requests');
      if (!requests.some((request) => request.id === id)) {
        throw new HubError(
          'record_not_found',
          'That request has been decided, has expired, or its manifest has changed.',
        );
      }
      await context.services.approvals.decide(id, decision, principal.name, reason);
      return {};
    },
  }),

  grants: defineOperation({
    input: z.strictObject({}),
    handler: (_input, context: PageContext) => grantsFor(context),
  }),
  revoke: defineOperation({
    /** A grant to read a file has no project. */
    input: z.strictObject({ project: text.optional(), grant_id: text }),
    scopes: APPROVING,
    isAudited: true,
    async handler({ project, grant_id }, context: PageContext) {
      const { approvals, capabilities } = context.services;
      if (project) {
        const runner = required(capabilities, 'runner');
        const job = { input: grant_id, caller: OVERSEER, deadline: nextDeadline() };
        await runner.run('revokeGrant', {
          ...job,
          project: runner.withPolicy(projectNamed(context, project)),
        });
      } else if (
        !seesReads(context) ||
        approvals.reads.revoke(OVERSEER, ({ id }) => id === grant_id).length === 0
      ) {
        throw new HubError('record_not_found', 'That grant has expired, or has been revoked.');
      }
      return {};
    },
  }),
  servers: defineOperation({
    input: z.strictObject({}),
    async handler(_input, context: PageContext) {
      const projects = projectsOf(context);
      const statuses = await required(context.services.capabilities, 'search').status(projects);
      return projects.flatMap(({ alias }, at) =>
        (statuses[at]?.servers ?? []).map((server) => ({ ...server, project: alias })),
      );
    },
  }),
};

/** A request to read a file belongs to no project, so only someone who may reach all of them sees it. */
export async function requestsFor(
  { services, caller: { principal } }: PageContext,
  list: 'requests' | 'refusals' = 'requests',
): Promise<ApprovalRequest[]> {
  const requests = await services.approvals[list]();
  return requests.filter(({ project }) =>
    mayReach(principal, services.projects.registry.store.byAlias(project)?.repositoryId ?? ''),
  );
}

async function grantsFor(context: PageContext): Promise<(Grant & { project?: string })[]> {
  const {
    approvals,
    capabilities: { runner },
  } = context.services;
  const job = { input: null, caller: OVERSEER, deadline: nextDeadline() };
  const grantsIn = async (project: Project): Promise<Grant[]> => {
    const access = await runner?.run('listGrants', { ...job, project: runner.withPolicy(project) });
    return (access?.grants ?? []).filter(({ kind }) => kind === 'runner_execute');
  };
  // A grant holds in each worktree that has its manifest, so it is outdated only if it is so in all.
  const ofRuns = repositoriesOf(context).map(async (main) => {
    const others = projectsOf(context).filter(
      ({ id, repositoryId }) => repositoryId === main.repositoryId && id !== main.id,
    );
    const byKey = new Map<string, Grant & { project: string }>();
    for (const project of [main, ...others]) {
      for (const grant of await grantsIn(project)) {
        const earlier = byKey.get(grant.id);
        if (!earlier || (earlier.outdated && !grant.outdated))
          byKey.set(grant.id, { ...grant, project: project.alias });
      }
    }
    return [...byKey.values()];
  });
  const ofReads = seesReads(context) ? approvals.reads.list(OVERSEER) : [];
  return [...(await Promise.all(ofRuns)).flat(), ...ofReads];
}

function seesReads({ caller }: PageContext): boolean {
  return !caller.principal.repositoryIds;
}
