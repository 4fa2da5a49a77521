/**
 * The runner's half in the state thread: catalogs, prepared runs and runs. Long work in it stops at
 * its deadline and gives way every few milliseconds, so other calls are served meanwhile.
 */

import { type BriefingPart, type BriefingSection, type PageReader, Pager } from '@repohub/core';
import type { ApprovalRequest, Decision, Gated } from '@repohub/core/approvals';
import type { StateResources } from '@repohub/core/capability';
import { Approvals } from './approvals/approvals.ts';
import { queryCatalog } from './catalog/query.ts';
import type { CatalogItem, CatalogReply } from './catalog/replies.ts';
import { contextOf, type RunnerNeeds } from './context.ts';
import { Preparer, stalePlan } from './prepare/preparer.ts';
import { CheckJudge } from './proof/check-judge.ts';
import { callsFor, outdatedChecks } from './proof/what-to-run.ts';
import { briefChecks, briefRuns } from './runs/briefing.ts';
import { Executor } from './runs/executor.ts';
import { cancelRun, inspectRun } from './runs/inspect.ts';
import { type RunJob, RunLocator } from './runs/locate.ts';
import type { InspectReply, ListedRun, RunReply } from './runs/replies.ts';
import { Retention } from './runs/retention.ts';
import { recoverRuns } from './runs/run.ts';
import { type Followed, followRun, type Positions } from './runs/streams.ts';
import { awaitEnd, standingOf, summarise } from './runs/summary.ts';
import type { ProjectJob, RunnerProject } from './settings.ts';
import type { CatalogInput, InspectInput, PrepareInput } from './tool-arguments.ts';

export type Runner = Awaited<ReturnType<typeof openRunner>>;
export type RunnerJobs = Runner['jobs'];

/** Resolves once what an earlier hub or thread left running is gone. */
export async function openRunner(resources: StateResources, needs: RunnerNeeds) {
  const context = contextOf(resources, needs);
  const preparer = new Preparer(context);
  const approvals = new Approvals(context);
  const executor: Executor = new Executor(context, preparer, approvals, (state) => {
    needs.onRunEnd(state);
    retention.schedule();
  });
  const locator = new RunLocator(context, preparer, executor);
  const retention = new Retention(context, () =>
    Math.min(Date.now(), ...[...executor.active.values()].map((run) => run.plan.preparedAt)),
  );
  const pager = new Pager<CatalogItem, CatalogReply['metadata']>();
  await recoverRuns(context).catch(context.logFailure);

  const jobs = {
    queryCatalog: async (job: ProjectJob<CatalogInput> & PageReader): Promise<CatalogReply> =>
      pager.firstPage(await queryCatalog(context, job), job.input, job),
    nextPage: (job: { input: CatalogInput } & PageReader): Promise<CatalogReply> =>
      pager.nextPage(job.input.cursor as string, job.input, job),
    prepare: preparer.prepare.bind(preparer),

    /** Starts a plan or joins its run, and waits for at most `input` milliseconds. */
    async execute(job: RunJob<number>): Promise<Gated<RunReply>> {
      let found = locator.find(job);
      if (!found)
        throw stalePlan('This token has no such plan; one expires, and is lost in a restart.');
      if (found.plan) {
        const admission = await executor.admit({
          ...job,
          input: found.plan,
          project: found.project,
        });
        if ('request' in admission) return admission;
        found = locator.require(job);
      }
      await awaitEnd(context, found, job.input);
      const reply = await summarise(context, found);
      return { ...reply, ...(await standingOf(context, found, job.deadline, reply.warnings)) };
    },
    /** Prepares and starts a run, and waits for at most `waitMs`. */
    async runCheck(job: ProjectJob<PrepareInput> & { waitMs: number }): Promise<Gated<RunReply>> {
      const admission = await executor.runCheck(job);
      if ('request' in admission) return admission;
      const { run, hasJoined } = admission;
      const found = { id: run.id, project: job.project, receipt: run.receipt, run };
      await awaitEnd(context, found, job.waitMs);
      return { ...(await summarise(context, found)), joined: hasJoined || undefined };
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

    recentRuns: (projects: RunnerProject[]): ListedRun[] => locator.recent(projects),

    brief: (job: Pick<ProjectJob<null>, 'project' | 'deadline'>): Promise<BriefingPart> =>
      briefRuns(context, executor, context.view(job, { trustsWatcher: true })),
    briefChecks: (job: Pick<ProjectJob<null>, 'project' | 'deadline'>): Promise<BriefingSection> =>
      briefChecks(context.view(job)),

    outdatedChecks: (job: Pick<ProjectJob<null>, 'project' | 'deadline'>) =>
      outdatedChecks(context, context.view(job, { trustsWatcher: true })),
    callsFor: (job: Pick<ProjectJob<null>, 'project' | 'deadline'> & { files: string[] }) =>
      callsFor(context.view(job), job.files),

    listGrants: approvals.status.bind(approvals),
    requestGrant: approvals.request.bind(approvals),
    revokeGrant: approvals.revoke.bind(approvals),
    offerEntry: approvals.offer.bind(approvals),
    listRequests: (_: null): Promise<ApprovalRequest[]> =>
      approvals.list((_subject, caller) => Boolean(caller)),
    listRefusals: (_: null): Promise<ApprovalRequest[]> => approvals.listRefused(),
    decide: approvals.decide.bind(approvals),
    awaitDecision: (job: { id: string; waitMs: number }): Promise<Decision | undefined> =>
      context.requests.awaitDecision(job.id, job.waitMs),

    sweep: (_: null): Promise<void> => retention.sweep(),
    stopRuns: (_: null): Promise<void> => executor.stopAll(),
  };

  return {
    jobs,
    runs: context.runs,
    checks: new CheckJudge(context, executor),
    async close(): Promise<void> {
      await executor.stopAll();
      await Promise.all([retention.close(), context.results.close()]);
      context.worktrees.catalogs.close();
    },
  };
}
