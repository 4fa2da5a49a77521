import { HubError } from '@repohub/core';
import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Levels } from '../activity/metrics.ts';
import { requireScope } from '../auth/principal.ts';
import type { Readiness, Services } from '../services.ts';

/** Anyone may ask, so the checks are not made more often than this. */
const READINESS_LIFETIME_MS = 1000;

export function registerProbes(app: FastifyInstance, services: Services): void {
  const readiness = new LRUCache<string, Readiness>({
    max: 1,
    ttl: READINESS_LIFETIME_MS,
    fetchMethod: () => services.readiness(),
  });
  app.get('/healthz', async () => ({ status: 'ok' }));
  app.get('/readyz', async (_request, reply) => {
    const checks = await readiness.forceFetch('');
    const isReady = Object.values(checks).every((check) => check === 'ok');
    return reply
      .status(isReady ? 200 : 503)
      .send({ status: isReady ? 'ready' : 'not_ready', checks });
  });
}

export function registerMetrics(
  app: FastifyInstance,
  { activity }: Services,
  levels: () => Levels,
): void {
  app.get('/metrics', async ({ principal }, reply) => {
    requireScope(principal, 'hub.read');
    if (principal.repositoryIds) {
      throw new HubError(
        'permission_denied',
        'Metrics are of the whole hub, so they need a token that is limited to no project.',
      );
    }
    return reply.type(activity.metrics.contentType).send(await activity.metrics.report(levels()));
  });
}
