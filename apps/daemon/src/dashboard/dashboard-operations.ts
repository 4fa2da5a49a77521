/** What the dashboard's pages ask for. Only those pages call these, so they are no part of the released interface. */

import { HubError } from '@repohub/core';
import type { ProjectsReport } from '@repohub/search/tools';
import * as z from 'zod';
import { hasAnyScope } from '../auth/principal.ts';
import { defineOperation, type OperationSet } from '../define-operation.ts';
import { VERSION } from '../version.ts';
import { approvalsPage, requestsFor } from './approvals-page.ts';
import { codePage } from './code-page.ts';
import { memosPage } from './memos-page.ts';
import {
  APPROVING,
  callTool,
  type PageContext,
  projectsOf,
  RUNNING,
  remotesOf,
} from './page-context.ts';
import { plansPage } from './plans-page.ts';
import { runsPage } from './runs-page.ts';
import { searchPage } from './search-page.ts';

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
        may_write_memos: hasAnyScope(principal, ['hub.records.write']),
        projects: projectsOf(context).map(({ alias }) => alias),
        remotes: remotesOf(context),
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
  ...approvalsPage,
  ...plansPage,
  ...runsPage,
  ...memosPage,
  ...searchPage,
  ...codePage,
  projects: defineOperation({
    input: z.strictObject({}),
    handler: (_input, context: PageContext) =>
      callTool<ProjectsReport>(context, 'status', { kind: 'projects' }),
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
