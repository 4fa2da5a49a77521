/** The runs of every agent, with their receipts, tests and output. */

import type { Project } from '@repohub/core';
import { commandLine } from '@repohub/core/approvals';
import type { InspectInput, InspectReply } from '@repohub/runner';
import * as z from 'zod';
import { required } from '../capabilities.ts';
import { defineOperation } from '../define-operation.ts';
import { toProject } from '../projects/project-registry.ts';
import {
  nextDeadline,
  OVERSEER,
  type PageContext,
  position,
  projectNamed,
  projectsOf,
  RUNNING,
  text,
} from './page-context.ts';

const TEST_PAGE_BYTES = 65_536;

export const runsPage = {
  runs: defineOperation({
    input: z.strictObject({ project: text.optional() }),
    handler: ({ project }, context: PageContext) =>
      runnerOf(context).recentRuns(
        withRemovedWorktrees(
          context,
          project ? [projectNamed(context, project)] : projectsOf(context),
        ),
      ),
  }),
  run: defineOperation({
    input: z.strictObject({ id: text }),
    handler: async ({ id }, context: PageContext) => {
      const reply = await inspect(context, id, { action: 'detail' });
      const projectId = runnerOf(context).projectIdOfRun(id);
      const row = context.services.projects.registry.store.byId(projectId ?? '');
      return {
        ...reply,
        command: commandLine(reply.run.executable_ref ?? '', reply.run.argv ?? []),
        project: row?.alias,
        isProjectGone: Boolean(row?.removedAt),
      };
    },
  }),
  tests: defineOperation({
    input: z.strictObject({ id: text, offset: position }),
    async handler({ id, offset }, context: PageContext) {
      const page = { action: 'tests', offset, byte_limit: TEST_PAGE_BYTES } as const;
      const { items = [], next_offset } = (await inspect(context, id, page)).results ?? {};
      return { tests: items.filter((item) => 'outcome' in item), next_offset };
    },
  }),
  cancel: defineOperation({
    input: z.strictObject({ id: text }),
    scopes: RUNNING,
    handler: async ({ id }, context: PageContext) => {
      const { principal, address } = context.caller;
      await inspect(context, id, { action: 'cancel' });
      const entry = { who: principal.name, address, action: 'run.cancel', subject: `run_id=${id}` };
      context.services.activity.audit.record({ kind: 'change', ...entry, outcome: 'ok' });
      return {};
    },
  }),
  output: defineOperation({
    input: z.strictObject({ id: text, stdout: position, stderr: position }),
    scopes: RUNNING,
    handler: ({ id, ...input }, context: PageContext) =>
      runnerOf(context).run('follow', { ...runJobOf(context, id), input }),
  }),
};

function runnerOf({ services }: PageContext) {
  return required(services.capabilities, 'runner');
}

/** A pass can outlive the worktree in which it ran, and still prove a task in another. */
function withRemovedWorktrees({ services }: PageContext, projects: Project[]): Project[] {
  const repositoryIds = new Set(projects.map(({ repositoryId }) => repositoryId));
  const removed = services.projects.registry.store.all.filter(
    ({ removedAt, repositoryId }) => removedAt !== null && repositoryIds.has(repositoryId),
  );
  return [...projects, ...removed.map(toProject)];
}

function runJobOf(context: PageContext, id: string) {
  const projects = withRemovedWorktrees(context, projectsOf(context)).map((project) =>
    runnerOf(context).withPolicy(project),
  );
  return { id, projects, caller: OVERSEER, deadline: nextDeadline() };
}

/** The output has an operation of its own, which needs more than the right to read. */
async function inspect(
  context: PageContext,
  id: string,
  input: InspectInput,
): Promise<InspectReply> {
  const reply = await runnerOf(context).run('inspect', {
    ...runJobOf(context, id),
    input,
    waitMs: 0,
  });
  return { ...reply, stdout_tail: undefined, stderr_tail: undefined, output_tail: undefined };
}
