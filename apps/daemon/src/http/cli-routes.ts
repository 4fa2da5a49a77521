import { checkDepth, HubError } from '@repohub/core';
import { describeIssues } from '@repohub/core/schemas';
import type { FastifyInstance } from 'fastify';
import { requireScope } from '../auth/principal.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Services } from '../services.ts';
import { adminOperations } from './admin-api.ts';
import type { AdminOperation } from './admin-operation.ts';
import { plainCaller } from './plain-caller.ts';

/** The routes of the command line, which would pay for an MCP handshake on every run. */
export function registerCliRoutes(
  app: FastifyInstance,
  services: Services,
  dispatcher: Dispatcher,
): void {
  app.post<{ Params: { name: string } }>('/tools/:name', (request, reply) =>
    dispatcher.call(request.params.name, request.body ?? {}, plainCaller(request, reply)),
  );

  for (const [name, operation] of Object.entries<AdminOperation>(adminOperations)) {
    app.post(`/admin/${name}`, async (request) => {
      requireScope(request.principal, 'hub.admin');
      checkDepth(request.body);
      const parsed = operation.input.safeParse(request.body ?? {}, { reportInput: true });
      if (parsed.success) return operation.run(parsed.data, services);
      throw new HubError(
        'invalid_argument',
        describeIssues(parsed.error, operation.input, 'argument'),
      );
    });
  }
}
