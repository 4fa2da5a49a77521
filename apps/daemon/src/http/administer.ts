import { checkDepth, HubError } from '@repohub/core';
import { describeIssues } from '@repohub/core/schemas';
import type { Actor } from '../activity/activity.ts';
import { subjectOf } from '../activity/subjects.ts';
import { type Principal, requireScope } from '../auth/principal.ts';
import type { Services } from '../services.ts';
import { type AdminOperations, adminOperations } from './admin-api.ts';
import type { AdminOperation } from './admin-operation.ts';

/** They change nothing, or, for a decision, are recorded where it is made. */
const UNRECORDED = /\.(list|progress|follow|earlier|offer|decide)$|^usage$/;

/** Runs one operation and records it. There is no principal where a command works on a state directory itself. */
export async function administer(
  name: keyof AdminOperations,
  given: unknown,
  services: Services,
  actor: Actor,
  principal?: Principal,
): Promise<unknown> {
  const operation: AdminOperation = adminOperations[name];
  let outcome = 'ok';
  let result: unknown;
  try {
    if (principal) requireScope(principal, 'hub.admin');
    checkDepth(given);
    const parsed = operation.input.safeParse(given, { reportInput: true });
    if (!parsed.success)
      throw new HubError(
        'invalid_argument',
        describeIssues(parsed.error, operation.input, 'argument'),
      );
    result = await operation.run(parsed.data, services, principal);
    return result;
  } catch (error) {
    outcome = error instanceof HubError ? error.code : 'internal_error';
    throw error;
  } finally {
    if (outcome === 'permission_denied' || !UNRECORDED.test(name)) {
      services.activity.audit.record({
        kind: 'admin',
        ...actor,
        action: name,
        subject: subjectOf(given, result),
        outcome,
      });
    }
  }
}
