import type { Scope } from '@repohub/core';
import type { FastifyInstance } from 'fastify';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { Services } from '../services.ts';
import { adminOperations } from './admin-api.ts';
import { administer } from './administer.ts';
import type { Challenges } from './challenges.ts';
import { plainCaller } from './plain-caller.ts';

const ADMIN: Scope = 'hub.admin';

/** The routes of the command line, which would pay for an MCP handshake on every run. */
export function registerCliRoutes(
  app: FastifyInstance,
  services: Services,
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
      });
    },
  );

  for (const name of Object.keys(adminOperations) as (keyof typeof adminOperations)[]) {
    app.post(`/admin/${name}`, async ({ body, principal, ip }, reply) => {
      challenges.requireObtainable(ADMIN, principal, reply);
      return administer(
        name,
        body ?? {},
        services,
        { who: principal.name, address: ip },
        principal,
      );
    });
  }
}
