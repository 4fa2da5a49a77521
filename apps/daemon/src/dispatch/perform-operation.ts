import { checkDepth, HubError } from '@repohub/core';
import { parseExactly } from '@repohub/core/schemas';
import type { AuditLog } from '../activity/audit-log.ts';
import { subjectOf } from '../activity/subjects.ts';
import { type Principal, requireAnyScope, requireScope } from '../auth/principal.ts';
import type { Operation, OperationSet } from '../define-operation.ts';

export interface OperationRequest {
  name: string;
  body: unknown;
  /** Both are missing when a command works on a state directory itself, with no hub running. */
  principal?: Principal;
  address?: string;
}

/** The one path of every operation: scopes, input, handler, audit line. */
export async function performOperation<Context>(
  { scope, operations }: OperationSet<Context>,
  { name, body, principal, address }: OperationRequest,
  context: Context,
  audit: AuditLog,
): Promise<unknown> {
  const operation = operations[name] as Operation<Context>;
  let outcome = 'ok';
  let result: unknown;
  try {
    if (principal) requireScope(principal, scope);
    checkDepth(body);
    const input = parseExactly(operation.input, body);
    if (principal && operation.scopes) requireAnyScope(principal, operation.scopes);
    result = await operation.handler(input, context);
    return result;
  } catch (error) {
    outcome = error instanceof HubError ? error.code : 'internal_error';
    throw error;
  } finally {
    const isRefusedAdmin = scope === 'hub.admin' && outcome === 'permission_denied';
    if (operation.isAudited || isRefusedAdmin) {
      const who = principal?.name ?? 'terminal';
      const subject = subjectOf(body, result);
      audit.record({ kind: 'admin', who, address, action: name, subject, outcome });
    }
  }
}
