import { isAbsolute, resolve } from 'node:path';
import {
  defineTool,
  HubError,
  projectOf,
  resolveLinks,
  type Scope,
  type Tool,
  type ToolCall,
} from '@repohub/core';
import { renderAccess } from '../rendering/index.ts';
import type { AccessReply, Grant } from '../replies.ts';
import type { RunnerService } from '../runner-service.ts';
import type { Gate } from './gate.ts';
import { type AccessInput, accessInput, MAX_WAIT_MS } from './inputs.ts';
import { callerOf, taskFor } from './tasks.ts';

const MAX_LISTED_READS = 200;

/** What RepoPlane grants for a session, a token holds here. */
const SCOPES_BY_KIND: Partial<Record<string, Scope>> = {
  intent_write: 'hub.records.write',
  report_import: 'hub.reports.import',
  memory_export: 'hub.export',
};

export function accessTool(service: RunnerService, gate: Gate): Tool {
  return defineTool({
    name: 'runtime_access',
    description:
      'List or revoke approvals, or ask the person for one: to run an entry, or to read an outside path.',
    whenToUse:
      'see what may run, or ask the person to approve an entry or the reading of a file outside the project.',
    input: accessInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: MAX_WAIT_MS,
    render: renderAccess,
    async handler(input, call): Promise<AccessReply> {
      if (input.action === 'status') return listGrants(service, call);
      const isForReading = input.kind === 'read_path' || (!input.kind && input.path !== undefined);
      if (input.action === 'grant')
        return (isForReading ? requestRead : requestGrant)(service, gate, input, call);

      const file = input.path && resolveLinks(await absolutePathOf(input.path, call));
      const reads = service.reads.revoke(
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
      return service.run('revokeGrant', await taskFor(service, id, call));
    },
  });
}

async function listGrants(service: RunnerService, call: ToolCall): Promise<AccessReply> {
  const caller = callerOf(call);
  const ofRuns = await service.run('listGrants', await taskFor(service, null, call));
  const waiting = service.reads
    .requests(caller)
    .map(({ id, capability_id, path }) => ({ id, capability_id, path }));
  const requests = [...(ofRuns.requests ?? []), ...waiting];
  const grants = [...service.reads.list(caller).slice(0, MAX_LISTED_READS), ...ofRuns.grants];
  return { status: 'ok', grants, requests: requests.length > 0 ? requests : undefined };
}

async function requestRead(
  service: RunnerService,
  gate: Gate,
  input: AccessInput,
  call: ToolCall,
): Promise<AccessReply> {
  if (!input.path)
    throw new HubError('invalid_argument', 'Kind read_path needs the path of one file.');
  const file = await absolutePathOf(input.path, call);
  const grant = await gate.pass<Grant>(call, async () =>
    service.reads.request(callerOf(call), file),
  );
  return { status: 'granted', grants: [grant] };
}

async function absolutePathOf(given: string, call: ToolCall): Promise<string> {
  return isAbsolute(given) ? given : resolve((await projectOf(call)).root, given);
}

async function requestGrant(
  service: RunnerService,
  gate: Gate,
  { kind = 'runner_execute', capability_id }: AccessInput,
  call: ToolCall,
): Promise<AccessReply> {
  const held = (by: string): AccessReply => ({
    status: 'granted',
    grants: [{ id: `${by}:${kind}`, kind, revocable: false }],
  });
  if (kind === 'cache_reuse') {
    if (service.settings.isCacheEnabled) return held('operator');
    throw new HubError(
      'permission_denied',
      'Only the operator can allow that, with --enable-cache.',
    );
  }
  requireScope(call, SCOPES_BY_KIND[kind] ?? 'hub.run');
  if (kind !== 'runner_execute') return held('token');

  const task = await taskFor(service, capability_id ?? '', call);
  if (capability_id) return gate.pass(call, () => service.run('requestGrant', task));
  if (task.project.isTrusted) return held('operator');
  throw new HubError(
    'approval_required',
    'A person approves one entry at a time. Pass its capability_id.',
  );
}

function requireScope({ scopes, tokenName }: ToolCall, scope: Scope): void {
  if (scopes.includes(scope)) return;
  const message = `This needs the scope ${scope}, which the token "${tokenName}" lacks. Only a person can give it.`;
  throw new HubError('permission_denied', message);
}
