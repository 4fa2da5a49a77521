/** The routes that speak plain JSON, for callers that would pay for an MCP handshake on every run. */
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { AuditLog } from '../activity/audit-log.ts';
import type { OperationSet } from '../define-operation.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { performOperation } from '../dispatch/perform-operation.ts';
import type { Caller } from '../dispatch/tool-call.ts';
import type { Challenges } from './challenges.ts';

export function registerOperations<Context>(
  app: FastifyInstance,
  set: OperationSet<Context>,
  audit: AuditLog,
  contextOf: (request: FastifyRequest, reply: FastifyReply) => NoInfer<Context>,
): void {
  for (const name of Object.keys(set.operations)) {
    app.post(`${set.prefix}/${name}`, async (request, reply) => {
      const { body, principal, ip: address } = request;
      const context = contextOf(request, reply);
      return performOperation(set, { name, body: body ?? {}, principal, address }, context, audit);
    });
  }
}

export function registerToolRoute(
  app: FastifyInstance,
  dispatcher: Dispatcher,
  challenges: Challenges,
): void {
  app.post<{ Params: { name: string }; Querystring: { at_hub?: string } }>(
    '/tools/:name',
    (request, reply) => {
      const { params, query, body, principal } = request;
      challenges.requireObtainable(dispatcher.toolNamed(params.name)?.scope, principal, reply);
      return dispatcher.call(params.name, body ?? {}, {
        ...plainCaller(request, reply),
        isAtHub: query.at_hub !== undefined,
        isAtTerminal: query.at_hub === 'terminal',
      });
    },
  );
}

/** A caller without MCP, which has no roots, prompts or session of its own. */
export function plainCaller({ principal, ip }: FastifyRequest, reply: FastifyReply): Caller {
  const left = new AbortController();
  reply.raw.once('close', () => left.abort());
  return {
    principal,
    address: ip,
    resultMode: 'compact',
    toolSurface: 'typed.v1',
    signal: left.signal,
    folders: async () => [],
  };
}
