/**
 * The thread that holds the catalogs, plans and runs. Long work in it stops at its deadline and
 * gives way every few milliseconds, so time-outs and output are served meanwhile.
 */
import { type BriefingPart, Pager } from '@repohub/core';
import { callHost, serveJobs } from '@repohub/core/threads';
import { workerData } from 'piscina';
import { Access } from '../approvals/access.ts';
import type { Decision } from '../approvals/decisions.ts';
import { ApprovalRequests } from '../approvals/requests.ts';
import { requireRunnable } from '../catalog/catalogs.ts';
import { queryCatalog } from '../catalog/query.ts';
import { RunnerContext } from '../context.ts';
import { Planner, stalePlan } from '../plans/planner.ts';
import { type Check, commandFor } from '../plans/resolve.ts';
import { proveAll } from '../proof.ts';
import type { Owners } from '../record-keeper.ts';
import type {
  AccessReply,
  ApprovalRequest,
  CatalogItem,
  CatalogReply,
  InspectReply,
  ListedRun,
  PrepareReply,
  RunReply,
  Standing,
} from '../replies.ts';
import { briefRuns } from '../runs/briefing.ts';
import { Executor } from '../runs/executor.ts';
import { type Followed, followRun, type Positions } from '../runs/follow.ts';
import { cancelRun, inspectRun } from '../runs/inspect.ts';
import { RunLocator, type RunTask } from '../runs/locate.ts';
import { RecentRuns } from '../runs/recent.ts';
import { recoverRuns } from '../runs/recovery.ts';
import { Retention } from '../runs/retention.ts';
import { standingOf } from '../runs/standing.ts';
import { awaitEnd, summarise } from '../runs/summary.ts';
import type { RunnerProject, Task, ThreadSettings } from '../settings.ts';
import type { CatalogInput, InspectInput, PrepareInput } from '../tools/inputs.ts';

const context = new RunnerContext(workerData as ThreadSettings, callHost);
const planner = new Planner(context);
const requests = new ApprovalRequests(context);
const access = new Access(context, requests);
const executor = new Executor(context, planner, requests);
const locator = new RunLocator(context, planner, executor);
const recent = new RecentRuns(context, locator);
const retention = new Retention(context, () =>
  Math.min(Date.now(), ...[...executor.active.values()].map((run) => run.plan.preparedAt)),
);
executor.onEnd = () => retention.schedule();
const pager = new Pager<CatalogItem, CatalogReply['metadata']>();

const tasks = {
  async queryCatalog(task: Task<CatalogInput>): Promise<CatalogReply> {
    const reader = { owner: task.caller.owner, deadline: task.deadline };
    return pager.firstPage(await queryCatalog(context, task), task.input, reader);
  },
  nextPage({
    input,
    caller,
    deadline,
  }: Omit<Task<CatalogInput>, 'project'>): Promise<CatalogReply> {
    return pager.nextPage(input.cursor as string, input, { owner: caller.owner, deadline });
  },
  prepare(task: Task<PrepareInput>): Promise<PrepareReply> {
    return planner.prepare(task);
  },

  /** Starts a plan or joins its run, and waits for at most `input` milliseconds. */
  async execute(task: RunTask<number>): Promise<RunReply | { request: ApprovalRequest }> {
    let found = await locator.find(task);
    if (!found)
      throw stalePlan('This token has no such plan; one expires, and is lost in a restart.');
    if (found.plan) {
      const request = await executor.admit({ ...task, input: found.plan, project: found.project });
      if (request) return { request };
      found = await locator.require(task);
    }
    await awaitEnd(context, found, task.input);
    const reply = await summarise(context, found);
    return { ...reply, ...(await standingOf(context, found, task.deadline, reply.warnings)) };
  },
  async inspect(task: RunTask<InspectInput> & { waitMs: number }): Promise<InspectReply> {
    const found = await locator.require(task);
    if (task.input.action === 'cancel') cancelRun(planner, found);
    await awaitEnd(context, found, task.waitMs);
    return inspectRun(context, found, task);
  },
  async follow(task: RunTask<Positions>): Promise<Followed> {
    return followRun(context, await locator.require(task), task.input);
  },

  recentRuns: (projects: RunnerProject[]): Promise<ListedRun[]> => recent.list(projects),

  /** For each check: has it passed on its inputs as they are now? */
  prove(task: Omit<Task<Check[]>, 'caller'>): Promise<Standing[]> {
    return proveAll(context, context.look(task), task.input);
  },
  async declarationsOf(task: Omit<Task<Check[]>, 'caller'>): Promise<string[]> {
    const look = context.look(task);
    const contents = await look.catalog();
    return task.input.map((check) => commandFor(task.project, contents, check).entry.declaration);
  },
  brief: (task: Pick<Task<null>, 'project' | 'deadline'>): Promise<BriefingPart> =>
    briefRuns(context, executor, context.look(task)),

  listGrants: (task: Task<null>): Promise<AccessReply> => access.status(task),
  requestGrant: (task: Task<string>) => access.request(task),
  revokeGrant: (task: Task<string>): Promise<AccessReply> => access.revoke(task),
  listRequests: (_: null): Promise<ApprovalRequest[]> =>
    requests.list((_subject, caller) => Boolean(caller)),
  /** A person's own request, for an entry that no agent has asked about. */
  async offerEntry(job: {
    project: RunnerProject;
    id: string;
    deadline: number;
  }): Promise<ApprovalRequest> {
    const entry = requireRunnable(await context.look(job).catalog(), job.id);
    return requests.open({ project: job.project, entry }, undefined);
  },
  decide: (job: { id: string; decision: Decision; through: string }): Promise<ApprovalRequest> =>
    requests.decide(job.id, job.decision, job.through),
  awaitDecision: (job: { id: string; waitMs: number }): Promise<Decision | undefined> =>
    requests.awaitDecision(job.id, job.waitMs),

  adopt: ({ from, to }: { from: Owners; to: Owners }): void => context.runs.move(from, to),
  sweep: (_: null): Promise<void> => retention.sweep(),
  ready: (_: null): void => undefined,
  stopRuns: (_: null): Promise<void> => executor.stopAll(),
  async close(_: null): Promise<void> {
    await retention.close();
    context.close();
  },
};

export type RunnerJobs = typeof tasks;

const serve = serveJobs(tasks);
let recovery: Promise<void> | undefined;

/** Whether the hub or only this thread is new, no task starts before the leftovers are gone. */
export default async function serveAfterRecovery(
  request: Parameters<typeof serve>[0],
): Promise<unknown> {
  recovery ??= recoverRuns(context).catch(context.logFailure);
  await recovery;
  return serve(request);
}
