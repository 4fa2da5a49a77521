import type { AddressInfo } from 'node:net';
import rateLimit from '@fastify/rate-limit';
import { HubError, messageOf, systemCode } from '@repohub/core';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { Dispatcher } from '../dispatch/dispatcher.ts';
import { withHookTool } from '../hosts/hook-events.ts';
import { connectionOf } from '../mcp/connection.ts';
import { Sessions } from '../mcp/sessions.ts';
import type { Services } from '../services.ts';
import type { Settings } from '../settings/settings.ts';
import { typedSurface } from '../surfaces/surface.ts';
import { Toolbox } from '../surfaces/toolbox.ts';
import { toolsOf } from '../tools.ts';
import { registerCliRoutes } from './cli-routes.ts';
import { createAuthenticator, createOriginGuard } from './guard.ts';
import { registerHostRoutes } from './host-routes.ts';
import { codeFrameworkError, sendFailure } from './http-errors.ts';
import { InFlightRequests } from './in-flight.ts';
import { registerMcpRoute } from './mcp-route.ts';

const REQUEST_TIMEOUT_MS = 30_000;

export interface HttpServer {
  url: string;
  /** Lets calls in progress finish, for up to `limits.shutdown_seconds`. */
  close(): Promise<void>;
}

export async function startHttpServer(
  services: Services,
  settings: Settings,
  log: Logger,
): Promise<HttpServer> {
  const { limits } = settings;
  const dispatcher = new Dispatcher(
    await toolsOf(services.capabilities, { projects: services.projects, settings }),
    services.projects,
    services.usage,
    log,
  );
  const surfaces = {
    'typed.v1': withHookTool(typedSurface(dispatcher), dispatcher, log),
    'toolbox.v1': withHookTool(new Toolbox(dispatcher, log), dispatcher, log),
  };
  const sessions = new Sessions(limits);
  const inFlight = new InFlightRequests();
  services.tokens.on('revoked', (id) => sessions.closeAllOf(id));

  // Fastify's own request log would record URLs, where a careless client may put a token.
  const app = Fastify({
    logger: false,
    bodyLimit: limits.bodyBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
  });
  app.decorateRequest('principal');
  app.addHook('onRequest', createOriginGuard(settings));
  app.setErrorHandler((error: FastifyError, _request, reply) =>
    sendFailure(reply, codeFrameworkError(error, limits.bodyBytes), log, error.statusCode),
  );
  app.setNotFoundHandler((_request, reply) =>
    sendFailure(
      reply,
      new HubError('unsupported_operation', 'No such route. MCP is at /mcp.'),
      log,
      404,
    ),
  );
  app.get('/healthz', async () => ({ status: 'ok' }));

  await app.register(async (authenticated) => {
    authenticated.addHook('onRequest', createAuthenticator(services.tokens));
    authenticated.addHook('onRequest', async (request, reply) =>
      inFlight.track(request.raw, reply.raw),
    );
    await authenticated.register(rateLimit, {
      max: limits.requestsPerMinute,
      timeWindow: 60_000,
      keyGenerator: (request) => request.principal.id,
      errorResponseBuilder: (_request, { max, after }) =>
        new HubError(
          'limit_exceeded',
          `This token is over ${max} requests a minute. Retry in ${after}.`,
        ),
    });
    registerMcpRoute(authenticated, sessions, ({ principal, query }) =>
      connectionOf(principal, query, surfaces, settings),
    );
    registerCliRoutes(authenticated, services, dispatcher);
    registerHostRoutes(authenticated, services, dispatcher);
  });

  return {
    url: await listen(app, settings),
    async close(): Promise<void> {
      const closed = app.close();
      await inFlight.drain(limits.shutdownMs);
      sessions.close();
      app.server.closeAllConnections();
      await closed;
    },
  };
}

async function listen(app: FastifyInstance, { host, port }: Settings): Promise<string> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    const cause = systemCode(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    const message = `Cannot listen on ${host}:${port}: ${cause}. Pass another --port, or 0 for a free one.`;
    throw new HubError('backend_unavailable', message);
  }
  const bound = app.server.address() as AddressInfo;
  return `http://${host.includes(':') ? `[${host}]` : host}:${bound.port}/mcp`;
}
