import { isAbsolute, resolve } from 'node:path';
import {
  defineTool,
  HubError,
  pathField,
  projectOf,
  requireScope,
  resolveLinks,
  type Scope,
  type Tool,
  type ToolCall,
  targetFields,
} from '@repohub/core';
import {
  type AccessReply,
  callerOf,
  type Grant,
  refusalsIn,
  renderAccess,
} from '@repohub/core/approvals';
import * as z from 'zod';
import { type CapabilityServices, required } from '../capabilities.ts';
import type { Approvals } from './approvals.ts';

/** The call waits for the person's answer. */
const TIME_LIMIT_MS = 50_000;
const MAX_LISTED_READS = 200;

/** What RepoPlane grants for a session, a token holds here. */
const SCOPES_BY_KIND: Partial<Record<string, Scope>> = {
  intent_write: 'hub.records.write',
  report_import: 'hub.reports.import',
  memory_export: 'hub.export',
};

const name = z.string().max(128);
const accessInput = z.strictObject({
  action: z
    .enum(['status', 'grant', 'revoke'])
    .describe('`grant` asks a person; it grants nothing by itself.'),
  kind: z
    .enum([
      'runner_execute',
      'cache_reuse',
      'read_path',
      'intent_write',
      'report_import',
      'memory_export',
    ])
    .optional()
    .describe('If not given, `runner_execute`. The last three follow the scopes of the token.'),
  capability_id: name.optional().describe('The entry to ask for, or whose grants to revoke.'),
  grant_id: name.optional().describe('The grant to revoke.'),
  path: pathField.optional().describe('For `read_path`: one file outside the project.'),
  project: targetFields.project,
});

type AccessInput = z.output<typeof accessInput>;

interface Context {
  approvals: Approvals;
  capabilities: CapabilityServices;
}

export function accessTool(context: Context): Tool {
  return defineTool({
    name: 'runtime_access',
    description:
      'List or revoke approvals, or ask the person for one: to run an entry, or to read an outside path.',
    whenToUse:
      'see what may run, or ask the person to approve an entry or the reading of a file outside the project.',
    input: accessInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: TIME_LIMIT_MS,
    render: renderAccess,
    async handler(input, call): Promise<AccessReply> {
      if (input.action === 'status') return listGrants(context, call);
      const isForReading = input.kind === 'read_path' || (!input.kind && input.path !== undefined);
      if (input.action === 'grant')
        return (isForReading ? requestRead : requestGrant)(context, input, call);

      const file = input.path && resolveLinks(await absolutePathOf(input.path, call));
      const reads = context.approvals.reads.revoke(
        callerOf(call),
        ({ id, path }) => id === input.grant_id || path === file,
      );
      if (reads.length > 0) return { status: 'revoked', grants: reads };
      if (isForReading)
        throw new HubError(
          'record_not_found',
          'This session has no such grant. Action status lists them.',
        );
      const id = input.grant_id ?? input.capability_id;
      if (!id) throw new HubError('invalid_argument', 'revoke needs grant_id or capability_id.');
      requireScope(call, 'hub.run');
      const runner = required(context.capabilities, 'runner');
      return runner.run('revokeGrant', await runner.jobFor(id, call));
    },
  });
}

async function listGrants(
  { approvals: { reads }, capabilities: { runner } }: Context,
  call: ToolCall,
): Promise<AccessReply> {
  const caller = callerOf(call);
  const ofRuns = await runner?.run('listGrants', await runner.jobFor(null, call));
  const waiting = reads
    .requests(caller)
    .map(({ id, capability_id, path }) => ({ id, capability_id, path }));
  const requests = [...(ofRuns?.requests ?? []), ...waiting];
  const grants = [...reads.list(caller).slice(0, MAX_LISTED_READS), ...(ofRuns?.grants ?? [])];
  const refusals = [...(ofRuns?.refusals ?? []), ...refusalsIn(reads.refusals(caller))];
  return {
    status: 'ok',
    grants,
    requests: requests.length > 0 ? requests : undefined,
    refusals: refusals.length > 0 ? refusals : undefined,
  };
}

async function requestRead(
  { approvals }: Context,
  input: AccessInput,
  call: ToolCall,
): Promise<AccessReply> {
  if (!input.path)
    throw new HubError('invalid_argument', 'Kind read_path needs the path of one file.');
  const file = await absolutePathOf(input.path, call);
  const grant = await approvals.pass<Grant>(call, async () =>
    approvals.reads.request(callerOf(call), file),
  );
  return { status: 'granted', grants: [grant] };
}

async function absolutePathOf(given: string, call: ToolCall): Promise<string> {
  return isAbsolute(given) ? given : resolve((await projectOf(call)).root, given);
}

async function requestGrant(
  { approvals, capabilities }: Context,
  { kind = 'runner_execute', capability_id }: AccessInput,
  call: ToolCall,
): Promise<AccessReply> {
  const held = (by: string): AccessReply => ({
    status: 'granted',
    grants: [{ id: `${by}:${kind}`, kind, revocable: false }],
  });
  if (kind === 'cache_reuse') {
    if (capabilities.runner?.settings.isCacheEnabled) return held('operator');
    throw new HubError(
      'permission_denied',
      'Only the operator can allow that, with --enable-cache.',
    );
  }
  requireScope(call, SCOPES_BY_KIND[kind] ?? 'hub.run');
  if (kind !== 'runner_execute') return held('token');

  const runner = required(capabilities, 'runner');
  const job = await runner.jobFor(capability_id ?? '', call);
  if (capability_id) return approvals.pass(call, () => runner.run('requestGrant', job));
  if (job.project.isTrusted) return held('operator');
  throw new HubError(
    'approval_required',
    'A person approves one entry at a time. Pass its capability_id.',
  );
}
