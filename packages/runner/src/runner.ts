/**
 * The runner's half in the state thread: catalogs, prepared runs and runs. Long work in it stops at
 * its deadline and gives way every few milliseconds, so other calls are served meanwhile.
 */

import type { JudgedProof } from '@repohub/core';
import { type BriefingPart, type Check, Pager } from '@repohub/core';
import type { AccessReply, ApprovalRequest, Decision, Gated } from '@repohub/core/approvals';
import type { StateResources } from '@repohub/core/capability';
import { Access } from './approvals/access.ts';
import { ApprovalRequests } from './approvals/requests.ts';
import { requireRunnable } from './catalog/catalogs.ts';
import type { CatalogInput } from './catalog/query.ts';
import { queryCatalog } from './catalog/query.ts';
import type { CatalogItem, CatalogReply } from './catalog/replies.ts';
import { commandFor } from './checks/resolve.ts';
import { RunnerContext, type RunnerNeeds } from './context.ts';
import type { PrepareInput } from './prepare/preparer.ts';
import { Preparer, stalePlan } from './prepare/preparer.ts';
import { judgeProofs } from './proof/judge-proof.ts';
import { briefRuns } from './runs/briefing.ts';
import { Executor } from './runs/executor.ts';
import { type Followed, followRun, type Positions } from './runs/follow.ts';
import type { InspectInput } from './runs/inspect.ts';
import { cancelRun, inspectRun } from './runs/inspect.ts';
import { type RunJob, RunLocator } from './runs/locate.ts';
import { RecentRuns } from './runs/recent.ts';
import { recoverRuns } from './runs/recovery.ts';
import type { InspectReply, ListedRun, PrepareReply, RunReply } from './runs/replies.ts';
import { Retention } from './runs/retention.ts';
import { standingOf } from './runs/standing.ts';
import { awaitEnd, summarise } from './runs/summary.ts';
import type { ProjectJob, RunnerProject } from './settings.ts';

export type Runner = Awaited<ReturnType<typeof openRunner>>;
export type RunnerJobs = Runner['jobs'];

/** Resolves once what an earlier hub or thread left running is gone. */
export async function openRunner(resources: StateResources, needs: RunnerNeeds) {
  const context = new RunnerContext(resources, needs);
  const preparer = new Preparer(context);
  const requests = new ApprovalRequests(context);
  const access = new Access(context, requests);
  const executor: Executor = new Executor(context, preparer, requests, (state) => {
    needs.onRunEnd(state);
    retention.schedule();
  });
  const locator = new RunLocator(context, preparer, executor);
  const recent = new RecentRuns(context, locator);
  const retention = new Retention(context, () =>
    Math.min(Date.now(), ...[...executor.active.values()].map((run) => run.plan.preparedAt)),
  );
  const pager = new Pager<CatalogItem, CatalogReply['metadata']>();
  await recoverRuns(context).catch(context.logFailure);

  const jobs = {
    async queryCatalog(job: ProjectJob<CatalogInput>): Promise<CatalogReply> {
      const reader = { owner: job.caller.owner, deadline: job.deadline };
      return pager.firstPage(await queryCatalog(context, job), job.input, reader);
    },
    nextPage({
      input,
      caller,
      deadline,
    }: Omit<ProjectJob<CatalogInput>, 'project'>): Promise<CatalogReply> {
      return pager.nextPage(input.cursor as string, input, { owner: caller.owner, deadline });
    },
    prepare(job: ProjectJob<PrepareInput>): Promise<PrepareReply> {
      return preparer.prepare(job);
    },

    /** Starts a plan or joins its run, and waits for at most `input` milliseconds. */
    async execute(job: RunJob<number>): Promise<Gated<RunReply>> {
      let found = locator.find(job);
      if (!found)
        throw stalePlan('This token has no such plan; one expires, and is lost in a restart.');
      if (found.plan) {
        const request = await executor.admit({ ...job, input: found.plan, project: found.project });
        if (request) return { request };
        found = locator.require(job);
      }
      await awaitEnd(context, found, job.input);
      const reply = await summarise(context, found);
      return { ...reply, ...(await standingOf(context, found, job.deadline, reply.warnings)) };
    },
    async inspect(job: RunJob<InspectInput> & { waitMs: number }): Promise<InspectReply> {
      const found = locator.require(job);
      if (job.input.action === 'cancel') cancelRun(preparer, found);
      await awaitEnd(context, found, job.waitMs);
      return inspectRun(context, found, job);
    },
    follow(job: RunJob<Positions>): Promise<Followed> {
      return followRun(context, locator.require(job), job.input);
    },

    recentRuns: (projects: RunnerProject[]): Promise<ListedRun[]> => recent.list(projects),

    brief: (job: Pick<ProjectJob<null>, 'project' | 'deadline'>): Promise<BriefingPart> =>
      briefRuns(context, executor, context.view(job)),

    listGrants: (job: ProjectJob<null>): Promise<AccessReply> => access.status(job),
    requestGrant: (job: ProjectJob<string>) => access.request(job),
    revokeGrant: (job: ProjectJob<string>): Promise<AccessReply> => access.revoke(job),
    listRequests: (_: null): Promise<ApprovalRequest[]> =>
      requests.list((_subject, caller) => Boolean(caller)),
    /** A person's own request, for an entry that no agent has asked about. */
    async offerEntry(job: {
      project: RunnerProject;
      id: string;
      deadline: number;
    }): Promise<ApprovalRequest> {
      const entry = requireRunnable(await context.view(job).catalog(), job.id);
      return requests.open({ project: job.project, entry }, undefined);
    },
    decide: (job: { id: string; decision: Decision; through: string }): Promise<ApprovalRequest> =>
      requests.decide(job.id, job.decision, job.through),
    awaitDecision: (job: { id: string; waitMs: number }): Promise<Decision | undefined> =>
      requests.pending.awaitDecision(job.id, job.waitMs),

    sweep: (_: null): Promise<void> => retention.sweep(),
    stopRuns: (_: null): Promise<void> => executor.stopAll(),
  };

  return {
    jobs,
    runs: context.runs,
    /** For each check: has it passed on its inputs as they are now? */
    judgeProofs(project: RunnerProject, checks: Check[], deadline: number): Promise<JudgedProof[]> {
      return judgeProofs(context, context.view({ project, deadline }), checks);
    },
    /** The hash of each check's manifest. It refuses a check that could not run. */
    async declarationsOf(
      project: RunnerProject,
      checks: Check[],
      deadline: number,
    ): Promise<string[]> {
      const catalog = await context.view({ project, deadline }).catalog();
      return checks.map((check) => commandFor(project, catalog, check).entry.declaration);
    },
    async close(): Promise<void> {
      await executor.stopAll();
      await retention.close();
      context.worktrees.catalogs.close();
    },
  };
}
