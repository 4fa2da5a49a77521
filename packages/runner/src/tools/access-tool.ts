import { defineTool, HubError, type Scope, type Tool, type ToolCall } from '@repohub/core';
import { renderAccess } from '../rendering/index.ts';
import type { AccessReply } from '../replies.ts';
import type { RunnerService } from '../runner-service.ts';
import type { Gate } from './gate.ts';
import { type AccessInput, accessInput, MAX_WAIT_MS } from './inputs.ts';
import { taskFor } from './tasks.ts';

/** What RepoPlane grants for a session, a token holds here. */
const SCOPES_BY_KIND: Partial<Record<string, Scope>> = {
  intent_write: 'hub.records.write',
  report_import: 'hub.reports.import',
  memory_export: 'hub.export',
};

export function accessTool(service: RunnerService, gate: Gate): Tool {
  return defineTool({
    name: 'runtime_access',
    description: 'List or revoke approvals, or ask the person for one.',
    whenToUse: 'see what may run, or ask the person to approve an entry before you need it.',
    input: accessInput,
    scope: 'hub.read',
    annotations: { readOnlyHint: false, destructiveHint: false },
    timeLimitMs: MAX_WAIT_MS,
    render: renderAccess,
    async handler(input, call): Promise<AccessReply> {
      if (input.action === 'grant') return requestGrant(service, gate, input, call);
      if (input.action === 'status')
        return service.run('listGrants', await taskFor(service, null, call));

      const id = input.grant_id ?? input.capability_id;
      if (!id) throw new HubError('invalid_argument', 'revoke needs grant_id or capability_id.');
      requireScope(call, 'hub.run');
      return service.run('revokeGrant', await taskFor(service, id, call));
    },
  });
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
  if (kind === 'read_path') {
    const message =
      'Reading outside a project cannot be granted. Ask the person to register that folder.';
    throw new HubError('unsupported_operation', message);
  }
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
