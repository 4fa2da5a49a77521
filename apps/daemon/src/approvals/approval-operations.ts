/** What a person at the terminal needs to approve a command and to watch it run. */
import { DEFAULT_TIME_LIMIT_MS } from '@repohub/core';
import type { Caller } from '@repohub/core/approvals';
import * as z from 'zod';
import type { Principal } from '../auth/principal.ts';
import { required } from '../capabilities.ts';
import { defineOperation, nameField } from '../define-operation.ts';
import { findServedProject } from '../projects/project-operations.ts';
import { toProject } from '../projects/project-registry.ts';
import type { Services } from '../services.ts';

const PERSON: Caller = {
  owner: 'terminal',
  tokenName: 'terminal',
  session: undefined,
  isAdmin: true,
};
const position = z.int().min(0);

export const approvalOperations = {
  'approval.list': defineOperation({
    input: z.strictObject({}),
    handler: (_input, services: Services) => services.approvals.requests(),
  }),
  'approval.refusals': defineOperation({
    input: z.strictObject({}),
    handler: (_input, services: Services) => services.approvals.refusals(),
  }),
  'approval.offer': defineOperation({
    input: z.strictObject({ project: nameField, capability_id: nameField }),
    handler(input, services: Services) {
      const runner = required(services.capabilities, 'runner');
      const project = runner.withPolicy(
        toProject(findServedProject(input.project, services.projects)),
      );
      const deadline = Date.now() + DEFAULT_TIME_LIMIT_MS;
      return runner.run('offerEntry', { project, id: input.capability_id, deadline });
    },
  }),
  /** `Approvals` audits a decision, wherever it was made. */
  'approval.decide': defineOperation({
    input: z.strictObject({
      request_id: nameField,
      decision: z.enum(['once', 'session', 'until_changed', 'deny']),
      reason: z.string().optional(),
    }),
    handler: (
      { request_id: id, decision, reason },
      context: Services & { principal?: Principal },
    ) => context.approvals.decide(id, decision, context.principal?.name ?? 'terminal', reason),
  }),
  'run.follow': defineOperation({
    input: z.strictObject({ run_id: nameField, stdout: position, stderr: position }),
    handler({ run_id: id, ...input }, services: Services) {
      const runner = required(services.capabilities, 'runner');
      const projects = services.projects.registry.store.active.map((row) =>
        runner.withPolicy(toProject(row)),
      );
      const deadline = Date.now() + DEFAULT_TIME_LIMIT_MS;
      return runner.run('follow', { id, input, projects, caller: PERSON, deadline });
    },
  }),
};
