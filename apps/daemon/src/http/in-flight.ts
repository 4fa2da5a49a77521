import { EventEmitter, once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';

/** Counts the calls that a shutdown should wait for. */
export class InFlightRequests {
  private readonly events = new EventEmitter();
  private count = 0;

  track(request: IncomingMessage, response: ServerResponse): void {
    // A GET is a client's standing event stream, which never ends by itself.
    if (request.method === 'GET') return;
    this.count++;
    response.once('close', () => {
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
