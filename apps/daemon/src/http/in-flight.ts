import { EventEmitter, once } from 'node:events';
import { HubError } from '@repohub/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Settings } from '../settings/settings.ts';

/** Counts the calls in progress, which are limited, and which a shutdown waits for. */
export class InFlightRequests {
  count = 0;
  private readonly events = new EventEmitter();
  private readonly byPrincipal = new Map<string, number>();

  constructor(private readonly limits: Settings['limits']) {}

  track({ method, principal: { id } }: FastifyRequest, reply: FastifyReply): void {
    // A GET is a client's standing event stream, which never ends by itself.
    if (method === 'GET') return;
    const { concurrentRequests, perPrincipal } = this.limits;
    const own = this.byPrincipal.get(id) ?? 0;
    if (this.count >= concurrentRequests || own >= perPrincipal) {
      const limit =
        own >= perPrincipal
          ? `per_principal (${perPrincipal})`
          : `concurrent_requests (${concurrentRequests})`;
      reply.header('retry-after', 1);
      throw new HubError(
        'limit_exceeded',
        `More calls are in progress than limits.${limit}. Retry when one has ended.`,
      );
    }
    // A client that left while its token was being checked sends no further event.
    if (reply.raw.closed) return;

    this.count++;
    this.byPrincipal.set(id, own + 1);
    reply.raw.once('close', () => {
      const left = (this.byPrincipal.get(id) ?? 1) - 1;
      if (left > 0) this.byPrincipal.set(id, left);
      else this.byPrincipal.delete(id);
      if (--this.count === 0) this.events.emit('idle');
    });
  }

  /** Resolves when no call is left, or when the time is up. */
  async drain(milliseconds: number): Promise<void> {
    if (this.count === 0) return;
    const signal = AbortSignal.timeout(Math.ceil(milliseconds));
    await once(this.events, 'idle', { signal }).catch(() => undefined);
  }
}
