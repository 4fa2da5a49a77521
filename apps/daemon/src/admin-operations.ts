import { HubError } from '@repohub/core';
import * as z from 'zod';
import { hostTokenOperations } from './agent-hosts/host-tokens.ts';
import { approvalOperations } from './approvals/approval-operations.ts';
import type { Principal } from './auth/principal.ts';
import { tokenOperations } from './auth/token-operations.ts';
import { backupOperations } from './backup/backup-operations.ts';
import { defineOperation, type OperationSet } from './define-operation.ts';
import { planOperations } from './plan-operations.ts';
import { adoptionOperations } from './projects/adoption-operations.ts';
import { projectOperations } from './projects/project-operations.ts';
import type { Services } from './services.ts';
import { syncOperations } from './sync/sync-operations.ts';
import { VERSION } from './version.ts';

/** There is no principal when a command works on a state directory itself. */
type AdminContext = Services & { principal?: Principal };

/** The one list of what the command line asks of a hub. */
export const adminApi = {
  prefix: '/admin',
  scope: 'hub.admin',
  operations: {
    ...projectOperations,
    ...tokenOperations,
    ...hostTokenOperations,
    ...backupOperations,
    ...syncOperations,
    ...adoptionOperations,
    ...approvalOperations,
    ...planOperations,
    'dashboard.link': defineOperation({
      input: z.strictObject({}),
      isAudited: true,
      handler(_input, { signIns, principal }: AdminContext) {
        if (principal && signIns.isServed) return signIns.makeLink(principal);
        throw new HubError(
          'unsupported_operation',
          "The hub's profile switches the dashboard off.",
        );
      },
    }),
    'hub.version': defineOperation({
      input: z.strictObject({}),
      handler: () => ({ version: VERSION }),
    }),
    'hub.stop': defineOperation({
      input: z.strictObject({}),
      isAudited: true,
      handler() {
        // The hub lets calls in progress finish, so this one still gets its answer.
        process.kill(process.pid, 'SIGTERM');
        return {};
      },
    }),
    usage: defineOperation({
      input: z.strictObject({ days: z.int().min(1).max(36_500).optional() }),
      handler: ({ days }, { activity }: AdminContext) => activity.usage.report(days),
    }),
  },
} satisfies OperationSet<AdminContext>;

type AdminOperations = typeof adminApi.operations;

/** Calls an operation by its name, with its own types of input and result. */
export type Admin = <Name extends keyof AdminOperations>(
  name: Name,
  input: z.input<AdminOperations[Name]['input']>,
) => Promise<Awaited<ReturnType<AdminOperations[Name]['handler']>>>;
