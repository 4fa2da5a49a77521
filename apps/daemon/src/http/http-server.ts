import rateLimit from '@fastify/rate-limit';
import { HubError } from '@repohub/core';
import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyServerOptions,
} from 'fastify';
import type { Logger } from 'pino';
import { adminApi } from '../admin-operations.ts';
import { withHookTool } from '../agent-hosts/hook-events.ts';
import { hostApi } from '../agent-hosts/host-operations.ts';
import type { OAuthTokens } from '../auth/oauth-tokens.ts';
import { Dispatcher } from '../dispatch/dispatcher.ts';
import { Sessions } from '../mcp/sessions.ts';
import type { Services } from '../services.ts';
import type { AccessSettings } from '../settings/access-settings.ts';
import type { Settings } from '../settings/settings.ts';
import { CoreSurface } from '../surfaces/core-surface.ts';
import { typedSurface } from '../surfaces/surface.ts';
import { Toolbox } from '../surfaces/toolbox.ts';
import { toolsOf } from '../tools.ts';
import { createAuthenticator, FailureLimit } from './authentication.ts';
import { Challenges } from './challenges.ts';
import { registerDashboard } from './dashboard-routes.ts';
import { addressTest, createOriginGuard, createPeerGuard } from './guard.ts';
import { codeFrameworkError, sendFailure } from './http-errors.ts';
import { InFlightRequests } from './in-flight.ts';
import { type Listeners, listen, readCertificate } from './listeners.ts';
import { registerMcpRoute } from './mcp-route.ts';
import { registerMetrics, registerProbes } from './monitoring-routes.ts';
import { plainCaller, registerOperations, registerToolRoute } from './operation-routes.ts';

const TIMEOUT_CHECK_MS = 1000;

export interface HttpServer extends Pick<Listeners, 'url' | 'localUrl'> {
  /** Lets calls in progress finish, for up to `limits.shutdown_seconds`. */
  close(): Promise<void>;
}

export async function startHttpServer(
  services: Services,
  settings: Settings,
  access: AccessSettings,
  log: Logger,
): Promise<HttpServer> {
  const { limits, network } = settings;
  const { projects, tokens, activity } = services;
  const dispatcher = new Dispatcher(await toolsOf(services, settings), services, log);
  const surfaces = {
    'typed.v1': withHookTool(typedSurface(dispatcher), dispatcher, log),
    'core.v1': withHookTool(new CoreSurface(dispatcher, log), dispatcher, log),
    'toolbox.v1': withHookTool(new Toolbox(dispatcher, log), dispatcher, log),
  };
  const sessions = new Sessions(limits);
  const inFlight = new InFlightRequests(limits);
  tokens.on('revoked', (id) => sessions.closeAllOf(id));
  if (access.fileToken) tokens.acceptAlso(access.fileToken);

  let listeners: Listeners | undefined;
  const publicUrl = (): string => network.publicUrl ?? listeners?.url ?? '';
  const app = await createApp(settings, log);
  const failures = new FailureLimit(app, limits.authFailuresPerMinute, activity);
  const challenges = new Challenges(access.oauth, publicUrl);
  let oauth: OAuthTokens | undefined;
  if (access.oauth) {
    const { OAuthTokens } = await import('../auth/oauth-tokens.ts');
    oauth = new OAuthTokens(access.oauth, projects.registry, publicUrl);
  }
  const limitRate = app.rateLimit({
    max: limits.requestsPerMinute,
    timeWindow: 60_000,
    keyGenerator: (request) => request.principal.id,
    errorResponseBuilder: (_request, { max, after }) =>
      new HubError(
        'limit_exceeded',
        `This token is over ${max} requests a minute. Retry in ${after}.`,
      ),
  });
  const admit = (scope: FastifyInstance): void => {
    scope.addHook('onRequest', limitRate);
    scope.addHook('onRequest', async (request, reply) => {
      activity.audit.requireWritable();
      inFlight.track(request, reply);
    });
  };

  registerProbes(app, services);
  challenges.registerMetadata(app, [
    '/mcp',
    network.endpoint,
    new URL(network.publicUrl ?? 'http://hub').pathname,
  ]);
  await app.register(async (withToken) => {
    withToken.addHook('onRequest', createAuthenticator(tokens, oauth, failures, challenges));
    admit(withToken);
    registerMcpRoute(withToken, { sessions, surfaces, dispatcher, challenges, settings });
    registerToolRoute(withToken, dispatcher, challenges);
    registerOperations(withToken, adminApi, activity.audit, ({ principal }, reply) => {
      challenges.requireObtainable(adminApi.scope, principal, reply);
      return { ...services, principal };
    });
    registerOperations(withToken, hostApi, activity.audit, (request, reply) => ({
      services,
      dispatcher,
      caller: plainCaller(request, reply),
      toolSurface: settings.toolSurface,
    }));
    registerMetrics(withToken, services, () => ({
      sessions: sessions.size,
      requests: inFlight.count,
      projects: projects.registry.store.active.length,
    }));
  });
  if (access.dashboard) {
    await registerDashboard(app, {
      ...access.dashboard,
      services,
      dispatcher,
      failures,
      admit,
      publicUrl,
      log,
    });
  }

  try {
    listeners = await listen(app, network, log);
  } catch (error) {
    await app.close();
    throw error;
  }
  const { url, localUrl, close: closeListeners } = listeners;
  return {
    url,
    localUrl,
    async close(): Promise<void> {
      const closed = app.close();
      await inFlight.drain(limits.shutdownMs);
      sessions.close();
      closeListeners();
      await closed;
    },
  };
}

/** A server with what holds for every route: time-outs, guards and coded errors. */
async function createApp({ limits, network }: Settings, log: Logger): Promise<FastifyInstance> {
  const { tls, trustedProxies } = network;
  const timing = { connectionsCheckingInterval: TIMEOUT_CHECK_MS };
  const app = Fastify({
    // Fastify's own request log would record URLs, where a careless client may put a token.
    logger: false,
    bodyLimit: limits.bodyBytes,
    requestTimeout: limits.readMs,
    keepAliveTimeout: limits.idleMs,
    trustProxy: trustedProxies.length > 0 && addressTest(trustedProxies),
    ...(tls ? { https: { ...timing, ...readCertificate(tls) } } : { http: timing }),
  } as FastifyServerOptions);
  app.server.headersTimeout = Math.min(limits.readHeaderMs, limits.readMs);

  app.decorateRequest('principal');
  if (!tls && trustedProxies.length > 0) app.addHook('onRequest', createPeerGuard(network));
  app.addHook('onRequest', createOriginGuard(network));
  app.setErrorHandler((error: FastifyError, _request, reply) =>
    sendFailure(reply, codeFrameworkError(error, limits.bodyBytes), log, error.statusCode),
  );
  app.setNotFoundHandler((_request, reply) => {
    const message = `No such route. MCP is at ${network.endpoint}.`;
    return sendFailure(reply, new HubError('unsupported_operation', message), log, 404);
  });
  await app.register(rateLimit, { global: false });
  return app;
}
