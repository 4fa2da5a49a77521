/** What the dashboard's pages ask for. Most of it is a tool's answer, under the person's own scopes and projects. */

import { DEFAULT_TIME_LIMIT_MS, HubError, type Project, type Scope } from '@repohub/core';
import type { RecordsReply } from '@repohub/records';
import type { ApprovalRequest, InspectReply } from '@repohub/runner';
import { commandLine } from '@repohub/runner/rendering';
import type { ProjectsReport, RankedReply, SearchReply } from '@repohub/search/tools';
import type { ListedPlan, PlansReply, ReadReply } from '@repohub/workplan';
import * as z from 'zod';
import { mayReach, type Principal } from '../auth/principal.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import { TargetResolver } from '../projects/target-resolver.ts';
import { runnerOf } from '../required-capabilities.ts';
import type { Services } from '../services.ts';
import { VERSION } from '../version.ts';

const PAGE_BYTES = 1_048_576;
const MAX_JUDGED_PLANS = 10;
const APPROVING: Scope[] = ['hub.elicit', 'hub.admin'];
const RUNNING: Scope[] = ['hub.run', 'hub.admin'];
/** A person sees the runs of every agent in their projects. */
const OVERSEER = { owner: 'dashboard', tokenName: 'dashboard', session: undefined, isAdmin: true };

type PlanCard = ListedPlan & Pick<ReadReply, 'evidence'> & { project: string };

interface Visit {
  services: Services;
  dispatcher: Dispatcher;
  caller: Caller;
}

export interface View<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  run(input: z.output<Input>, visit: Visit): Promise<Result>;
}

function view<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, visit: Visit) => Promise<Result>,
): View<z.ZodObject<Shape>, Result> {
  return { input: z.strictObject(shape), run };
}

const text = z.string().max(4096);
const position = z.int().min(0);

export const views = {
  session: view({}, async (_input, visit) => {
    const { principal } = visit.caller;
    const { search, records, runner, workplan } = visit.services.capabilities;
    return {
      name: principal.name,
      version: VERSION,
      may_approve: holdsAny(principal, APPROVING),
      may_run: holdsAny(principal, RUNNING),
      projects: projectsOf(visit).map(({ alias }) => alias),
      waiting: (await requestsFor(visit)).length,
      has: {
        search: !!search,
        records: !!records,
        runner: !!runner,
        workplan: !!workplan,
        usage: !principal.repositoryIds,
      },
    };
  }),

  approvals: view({}, (_input, visit) => requestsFor(visit)),
  decide: view(
    { id: text, decision: z.enum(['once', 'session', 'until_changed', 'deny']) },
    async ({ id, decision }, visit) => {
      const { principal } = visit.caller;
      requireAny(principal, APPROVING);
      if (!(await requestsFor(visit)).some((request) => request.id === id)) {
        throw new HubError(
          'record_not_found',
          'That request has been decided, has expired, or its manifest has changed.',
        );
      }
      await runnerOf(visit.services).decide(id, decision, principal.name);
      return {};
    },
  ),

  projects: view({}, (_input, visit) =>
    consult<ProjectsReport>(visit, 'status', { kind: 'projects' }),
  ),

  plans: view({}, async (_input, visit): Promise<PlanCard[]> => {
    const { workplan } = visit.services.capabilities;
    const withPlans = projectsOf(visit).filter(({ id }) => workplan?.countOf(id));
    const lists = await Promise.all(
      withPlans.map(({ alias }) => consult<PlansReply>(visit, 'workplan_list', { project: alias })),
    );
    const plans = lists.flatMap(({ project, plans }) =>
      plans.map((plan) => ({ ...plan, project })),
    );
    const newestFirst = plans.sort((left, right) => right.updatedAt.localeCompare(left.updatedAt));
    return Promise.all(
      newestFirst.map((plan, at) => (at < MAX_JUDGED_PLANS ? withEvidence(visit, plan) : plan)),
    );
  }),
  plan: view({ project: text, planID: text }, (input, visit) =>
    consult<ReadReply>(visit, 'workplan_read', { ...input, view: 'full', byte_limit: PAGE_BYTES }),
  ),

  runs: view({}, (_input, visit) => runnerOf(visit.services).recentRuns(projectsOf(visit))),
  run: view({ id: text }, async ({ id }, visit) => {
    const reply = await inspect(visit, id, 'detail');
    return { ...reply, command: commandLine(reply.run.executable_ref ?? '', reply.run.argv ?? []) };
  }),
  cancel: view({ id: text }, async ({ id }, visit) => {
    const { principal, address } = visit.caller;
    requireAny(principal, RUNNING);
    await inspect(visit, id, 'cancel');
    const entry = { who: principal.name, address, action: 'run.cancel', subject: `run_id=${id}` };
    visit.services.activity.audit.record({ kind: 'change', ...entry, outcome: 'ok' });
    return {};
  }),
  output: view({ id: text, stdout: position, stderr: position }, ({ id, ...input }, visit) => {
    requireAny(visit.caller.principal, RUNNING);
    return runnerOf(visit.services).run('follow', { ...runTaskOf(visit, id), input });
  }),

  memos: view(
    {
      project: text,
      query: text.optional(),
      freshness: z.enum(['stale']).optional(),
      limit: z.int().min(1).max(500),
    },
    ({ limit, ...input }, visit) => {
      const page = { response_view: 'full', item_limit: limit, byte_limit: PAGE_BYTES };
      const mode = input.query ? 'search' : 'list';
      return consult<RecordsReply>(visit, 'project_records', {
        ...input,
        ...page,
        mode,
        kind: 'memo',
        validity: 'current',
      });
    },
  ),

  search: view({ project: text.optional(), query: text }, ({ project, query }, visit) =>
    consult<RankedReply>(visit, 'search', {
      ...whereTo(project),
      query,
      limit: 20,
      compact: false,
    }),
  ),
  grep: view(
    { project: text.optional(), pattern: text, mode: z.enum(['exact', 'regex']) },
    ({ project, ...input }, visit) =>
      consult<SearchReply>(visit, 'workspace_search', {
        ...whereTo(project),
        ...input,
        item_limit: 200,
      }),
  ),

  usage: view({ days: z.int().min(1).max(366) }, async ({ days }, { services, caller }) => {
    if (caller.principal.repositoryIds)
      throw new HubError(
        'permission_denied',
        'Usage is of the whole hub, and you may see only some projects.',
      );
    const { usage } = services.activity;
    return { days: usage.byDay(days), tools: usage.report(days) };
  }),
};

export type Views = typeof views;

function consult<Reply>(
  { dispatcher, caller }: Visit,
  tool: string,
  input: object,
): Promise<Reply> {
  return dispatcher.consult(tool, input, caller);
}

async function withEvidence(visit: Visit, plan: PlanCard): Promise<PlanCard> {
  const { evidence } = await consult<ReadReply>(visit, 'workplan_read', {
    project: plan.project,
    planID: plan.planID,
  });
  return { ...plan, evidence };
}

function whereTo(project: string | undefined): object {
  return project ? { project } : { group: 'all' };
}

function projectsOf({ services, caller }: Visit): Project[] {
  return new TargetResolver(services.projects, caller.principal, []).everyProject().projects;
}

/** A request to read a file belongs to no project, so only someone who may reach all of them sees it. */
async function requestsFor({ services, caller: { principal } }: Visit): Promise<ApprovalRequest[]> {
  const requests = (await services.capabilities.runner?.requests()) ?? [];
  return requests.filter(({ project }) =>
    mayReach(principal, services.projects.registry.store.byAlias(project)?.repositoryId ?? ''),
  );
}

function runTaskOf(visit: Visit, id: string) {
  const projects = projectsOf(visit).map((project) => runnerOf(visit.services).withPolicy(project));
  return { id, projects, caller: OVERSEER, deadline: Date.now() + DEFAULT_TIME_LIMIT_MS };
}

/** The output has a view of its own, which needs more than the right to read. */
async function inspect(
  visit: Visit,
  id: string,
  action: 'detail' | 'cancel',
): Promise<InspectReply> {
  const reply = await runnerOf(visit.services).run('inspect', {
    ...runTaskOf(visit, id),
    input: { run_id: id, action },
    waitMs: 0,
  });
  return { ...reply, stdout_tail: undefined, stderr_tail: undefined };
}

function holdsAny({ scopes }: Principal, wanted: Scope[]): boolean {
  return wanted.some((scope) => scopes.includes(scope));
}

function requireAny(principal: Principal, wanted: Scope[]): void {
  if (!holdsAny(principal, wanted))
    throw new HubError(
      'permission_denied',
      `This needs the scope ${wanted.join(' or ')}. Ask the hub's operator.`,
    );
}
