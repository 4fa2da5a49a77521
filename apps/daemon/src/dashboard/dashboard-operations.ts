/** What the dashboard's pages ask for. Most of it is a tool's answer, under the person's own scopes and projects. */

import { DEFAULT_TIME_LIMIT_MS, HubError, type Project, type Scope } from '@repohub/core';
import { type ApprovalRequest, commandLine } from '@repohub/core/approvals';
import type { RecordsReply } from '@repohub/records';
import type { InspectReply } from '@repohub/runner';
import type { ProjectsReport, RankedReply, SearchReply } from '@repohub/search/tools';
import type { ListedPlan, PlansReply, ReadReply } from '@repohub/workplan';
import { changeLines, evidenceLines, testsText } from '@repohub/workplan/rendering';
import * as z from 'zod';
import { hasAnyScope, mayReach } from '../auth/principal.ts';
import { required } from '../capabilities.ts';
import { defineOperation, type OperationSet } from '../define-operation.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import { acceptanceFields } from '../plan-operations.ts';
import { TargetResolver } from '../projects/target-resolver.ts';
import type { Services } from '../services.ts';
import { VERSION } from '../version.ts';

const PAGE_BYTES = 1_048_576;
const MAX_JUDGED_PLANS = 10;
const APPROVING: Scope[] = ['hub.elicit', 'hub.admin'];
const RUNNING: Scope[] = ['hub.run', 'hub.admin'];
/** A person sees the runs of every agent in their projects. */
const OVERSEER = { owner: 'dashboard', tokenName: 'dashboard', session: undefined, isAdmin: true };

type PlanCard = ListedPlan & Pick<ReadReply, 'evidence' | 'provenAt'> & { project: string };

interface PageContext {
  services: Services;
  dispatcher: Dispatcher;
  caller: Caller;
}

const text = z.string().max(4096);
const position = z.int().min(0);

const operations = {
  session: defineOperation({
    input: z.strictObject({}),
    handler: async (_input, context: PageContext) => {
      const { principal } = context.caller;
      const { search, records, runner, workplan } = context.services.capabilities;
      return {
        name: principal.name,
        version: VERSION,
        may_approve: hasAnyScope(principal, APPROVING),
        may_run: hasAnyScope(principal, RUNNING),
        projects: projectsOf(context).map(({ alias }) => alias),
        waiting: (await requestsFor(context)).length,
        has: {
          search: !!search,
          records: !!records,
          runner: !!runner,
          workplan: !!workplan,
          usage: !principal.repositoryIds,
        },
      };
    },
  }),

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

  projects: defineOperation({
    input: z.strictObject({}),
    handler: (_input, context: PageContext) =>
      callTool<ProjectsReport>(context, 'status', { kind: 'projects' }),
  }),

  plans: defineOperation({
    input: z.strictObject({}),
    handler: async (_input, context: PageContext): Promise<PlanCard[]> => {
      const { workplan } = context.services.capabilities;
      const withPlans = projectsOf(context).filter(({ id }) => workplan?.countOf(id));
      const lists = await Promise.all(
        withPlans.map(({ alias }) =>
          callTool<PlansReply>(context, 'workplan_list', { project: alias }),
        ),
      );
      const plans = lists.flatMap(({ project, plans }) =>
        plans.map((plan) => ({ ...plan, project })),
      );
      const newestFirst = plans.sort((left, right) =>
        right.updatedAt.localeCompare(left.updatedAt),
      );
      return Promise.all(
        newestFirst.map((plan, at) => (at < MAX_JUDGED_PLANS ? withEvidence(context, plan) : plan)),
      );
    },
  }),
  doubts: defineOperation({
    input: z.strictObject({ planID: text }),
    async handler(input, context: PageContext) {
      const workplan = required(context.services.capabilities, 'workplan');
      return (
        await workplan.run('report', workplan.personCall(input, undefined, projectsOf(context)))
      ).concerns;
    },
  }),
  accept: defineOperation({
    input: z.strictObject({ planID: text, ...acceptanceFields }),
    scopes: APPROVING,
    isAudited: true,
    async handler(input, context: PageContext) {
      const workplan = required(context.services.capabilities, 'workplan');
      const acceptance = { ...input, by: context.caller.principal.name };
      await workplan.run('accept', workplan.personCall(acceptance, undefined, projectsOf(context)));
      return {};
    },
  }),
  plan: defineOperation({
    input: z.strictObject({ project: text, planID: text }),
    async handler(input, context: PageContext) {
      const read = { ...input, view: 'full', byte_limit: PAGE_BYTES };
      const plan = await callTool<ReadReply>(context, 'workplan_read', read);
      // The page words evidence as the terminal does. It links each check to its run itself.
      const tasks = plan.tasks?.map((task) => ({
        ...task,
        grounds: evidenceLines({ ...task, checkResults: [] }),
        testCounts: task.checkResults?.map(testsText),
      }));
      return { ...plan, tasks, grounds: changeLines(plan) };
    },
  }),

  runs: defineOperation({
    input: z.strictObject({}),
    handler: (_input, context: PageContext) =>
      required(context.services.capabilities, 'runner').recentRuns(projectsOf(context)),
  }),
  run: defineOperation({
    input: z.strictObject({ id: text }),
    handler: async ({ id }, context: PageContext) => {
      const reply = await inspect(context, id, 'detail');
      return {
        ...reply,
        command: commandLine(reply.run.executable_ref ?? '', reply.run.argv ?? []),
      };
    },
  }),
  cancel: defineOperation({
    input: z.strictObject({ id: text }),
    scopes: RUNNING,
    handler: async ({ id }, context: PageContext) => {
      const { principal, address } = context.caller;
      await inspect(context, id, 'cancel');
      const entry = { who: principal.name, address, action: 'run.cancel', subject: `run_id=${id}` };
      context.services.activity.audit.record({ kind: 'change', ...entry, outcome: 'ok' });
      return {};
    },
  }),
  output: defineOperation({
    input: z.strictObject({ id: text, stdout: position, stderr: position }),
    scopes: RUNNING,
    handler: ({ id, ...input }, context: PageContext) => {
      return required(context.services.capabilities, 'runner').run('follow', {
        ...runJobOf(context, id),
        input,
      });
    },
  }),

  memos: defineOperation({
    input: z.strictObject({
      project: text,
      query: text.optional(),
      freshness: z.enum(['stale']).optional(),
      limit: z.int().min(1).max(500),
    }),
    handler: ({ limit, ...input }, context: PageContext) => {
      const page = { response_view: 'full', item_limit: limit, byte_limit: PAGE_BYTES };
      const mode = input.query ? 'search' : 'list';
      return callTool<RecordsReply>(context, 'project_records', {
        ...input,
        ...page,
        mode,
        kind: 'memo',
        validity: 'current',
      });
    },
  }),

  search: defineOperation({
    input: z.strictObject({ project: text.optional(), query: text }),
    handler: ({ project, query }, context: PageContext) =>
      callTool<RankedReply>(context, 'search', {
        ...whereTo(project),
        query,
        limit: 20,
        compact: false,
      }),
  }),
  grep: defineOperation({
    input: z.strictObject({
      project: text.optional(),
      pattern: text,
      mode: z.enum(['exact', 'regex']),
    }),
    handler: ({ project, ...input }, context: PageContext) =>
      callTool<SearchReply>(context, 'workspace_search', {
        ...whereTo(project),
        ...input,
        item_limit: 200,
      }),
  }),

  usage: defineOperation({
    input: z.strictObject({ days: z.int().min(1).max(366) }),
    handler: async ({ days }, { services, caller }: PageContext) => {
      if (caller.principal.repositoryIds)
        throw new HubError(
          'permission_denied',
          'Usage is of the whole hub, and you may see only some projects.',
        );
      const { usage } = services.activity;
      return { days: usage.byDay(days), tools: usage.report(days) };
    },
  }),
};

export const dashboardApi: OperationSet<PageContext> = {
  prefix: '/dashboard/api',
  scope: 'hub.read',
  operations,
};

export type DashboardOperations = typeof operations;

function callTool<Reply>(
  { dispatcher, caller }: PageContext,
  tool: string,
  input: object,
): Promise<Reply> {
  return dispatcher.callUncounted(tool, input, caller);
}

async function withEvidence(context: PageContext, plan: PlanCard): Promise<PlanCard> {
  const { evidence, provenAt } = await callTool<ReadReply>(context, 'workplan_read', {
    project: plan.project,
    planID: plan.planID,
  });
  // Once all of a finished plan has held, later work does not bring it into a list as stale.
  return { ...plan, provenAt, evidence: provenAt && evidence?.stale ? undefined : evidence };
}

function whereTo(project: string | undefined): object {
  return project ? { project } : { group: 'all' };
}

function projectsOf({ services, caller }: PageContext): Project[] {
  return new TargetResolver(services.projects, caller.principal, []).everyProject().projects;
}

/** A request to read a file belongs to no project, so only someone who may reach all of them sees it. */
async function requestsFor(
  { services, caller: { principal } }: PageContext,
  list: 'requests' | 'refusals' = 'requests',
): Promise<ApprovalRequest[]> {
  const requests = await services.approvals[list]();
  return requests.filter(({ project }) =>
    mayReach(principal, services.projects.registry.store.byAlias(project)?.repositoryId ?? ''),
  );
}

function runJobOf(context: PageContext, id: string) {
  const projects = projectsOf(context).map((project) =>
    required(context.services.capabilities, 'runner').withPolicy(project),
  );
  return { id, projects, caller: OVERSEER, deadline: Date.now() + DEFAULT_TIME_LIMIT_MS };
}

/** The output has an operation of its own, which needs more than the right to read. */
async function inspect(
  context: PageContext,
  id: string,
  action: 'detail' | 'cancel',
): Promise<InspectReply> {
  const reply = await required(context.services.capabilities, 'runner').run('inspect', {
    ...runJobOf(context, id),
    input: { action },
    waitMs: 0,
  });
  return { ...reply, stdout_tail: undefined, stderr_tail: undefined };
}
