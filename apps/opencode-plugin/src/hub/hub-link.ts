import { EventEmitter } from 'node:events';
import { type ErrorCode, HubError, parsedOrUndefined } from '@repohub/core';
import type { Address } from './discovery.ts';

/** `rejected` means that the hub answers, but refuses this token. */
export type HubState = 'unknown' | 'ok' | 'down' | 'slow' | 'rejected';

/** The arguments that tell the hub which folder and session a call comes from. */
export interface CallOrigin {
  cwd: string;
  session: string;
  parent_session: string;
}

export interface ToolReply<Reply> {
  reply: Reply;
  text: string;
}

interface Failure {
  code: ErrorCode;
  message: string;
}

/** After a time-out, calls fail at once for this long, unless a probe succeeds first. */
const QUIET_MS = 15_000;

/** The plugin's own calls to the hub. Each has a time-out, and its outcome updates `state`. */
export class HubLink extends EventEmitter<{ changed: [state: HubState] }> {
  state: HubState = 'unknown';
  private known: Address | undefined;
  private quietUntil = 0;

  constructor(private readonly discover: () => Address[]) {
    super();
  }

  get address(): Address {
    return this.known ?? (this.discover()[0] as Address);
  }

  /** Throws a `HubError`: the hub's own, or `backend_unavailable`. */
  async post<Reply>(route: string, body: object, timeoutMs: number): Promise<Reply> {
    if (Date.now() < this.quietUntil) throw this.unavailable();
    const { status, text } = await this.request(route, timeoutMs, JSON.stringify(body));
    const reply = parsedOrUndefined(text) as Reply & Partial<Failure>;
    if (status === 200 && reply) {
      this.become('ok');
      return reply;
    }
    // A reply with no error code comes from another program on that port.
    if (!reply?.code || status === 401) {
      this.become(status === 401 ? 'rejected' : 'down');
      throw this.unavailable();
    }
    throw new HubError(reply.code, reply.message ?? '');
  }

  async call<Reply>(tool: string, input: object, timeoutMs: number): Promise<ToolReply<Reply>> {
    type Result = { content: { text: string }[]; structuredContent: Reply; isError?: true };
    const result = await this.post<Result>(`/tools/${tool}`, input, timeoutMs);
    const text = result.content[0]?.text ?? '';
    if (!result.isError) return { reply: result.structuredContent, text };
    const { code, message } = JSON.parse(text) as Failure;
    throw new HubError(code, message);
  }

  /** Whether the hub answers `/healthz`. That says nothing of the token. */
  async probe(timeoutMs: number): Promise<boolean> {
    const answer = await this.request('/healthz', timeoutMs).catch(() => undefined);
    if (!answer) return false;
    this.quietUntil = 0;
    if (this.state !== 'rejected') this.become(answer.status === 200 ? 'ok' : 'down');
    return answer.status === 200;
  }

  describe(): string {
    const states: Record<HubState, string> = {
      unknown: 'has not been asked yet',
      ok: 'is answering',
      down: 'is not running',
      slow: 'is not answering in time',
      rejected: 'refuses the token; repohub connect opencode makes a new one',
    };
    return `The repohub hub at ${new URL(this.address.url).origin} ${states[this.state]}.`;
  }

  private async request(
    route: string,
    timeoutMs: number,
    body?: string,
  ): Promise<{ status: number; text: string }> {
    const signal = AbortSignal.timeout(timeoutMs);
    // After any trouble, the hub may be back with another port or token.
    const addresses = this.state === 'ok' && this.known ? [this.known] : this.discover();
    for (const address of addresses) {
      const headers = {
        authorization: `Bearer ${address.token}`,
        'content-type': 'application/json',
      };
      const sending = body === undefined ? {} : { method: 'POST', headers, body };
      try {
        const response = await fetch(new URL(route, address.url), {
          ...sending,
          signal,
          redirect: 'error',
        });
        const text = await response.text();
        this.known = address;
        return { status: response.status, text };
      } catch {
        if (signal.aborted) break;
      }
    }
    if (signal.aborted) this.quietUntil = Date.now() + QUIET_MS;
    this.become(signal.aborted ? 'slow' : 'down');
    throw this.unavailable();
  }

  private become(state: HubState): void {
    if (state === this.state) return;
    this.state = state;
    this.emit('changed', state);
  }

  private unavailable(): HubError {
    return new HubError('backend_unavailable', this.describe());
  }
}
