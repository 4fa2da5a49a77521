import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { InitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { HubError } from '@repohub/core';
import type { Principal } from '../auth/principal.ts';
import type { Settings } from '../settings/settings.ts';
import type { Connection } from './connection.ts';
import { createMcpServer } from './mcp-server.ts';
import { SessionTransport } from './session-transport.ts';

const MAX_SWEEP_INTERVAL_MS = 60_000;

/** One client's connection. It is idle while it has no request or stream open. */
export class Session {
  private openExchanges = 0;
  private lastActiveAt = Date.now();

  constructor(
    readonly principalId: string,
    readonly transport: SessionTransport,
  ) {}

  get idleMs(): number {
    return this.openExchanges > 0 ? -1 : Date.now() - this.lastActiveAt;
  }

  handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    this.openExchanges++;
    response.once('close', () => {
      this.openExchanges--;
      this.lastActiveAt = Date.now();
    });
    return this.transport.handleRequest(request, response, body);
  }
}

/** The MCP sessions. Clients may leave without a word, so idle ones expire. */
export class Sessions {
  private readonly sessions = new Map<string, Session>();
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly limits: Settings['limits']) {
    const interval = Math.min(limits.sessionIdleMs, MAX_SWEEP_INTERVAL_MS);
    this.timer = setInterval(
      () => this.closeWhere((session) => this.hasExpired(session)),
      interval,
    ).unref();
  }

  get size(): number {
    return this.sessions.size;
  }

  /** Another token's session is as unknown as one that never was. */
  find(id: string, principal: Principal): Session | undefined {
    const session = this.sessions.get(id);
    return session?.principalId === principal.id && !this.hasExpired(session) ? session : undefined;
  }

  async open(connection: Connection, { params }: InitializeRequest): Promise<Session> {
    this.makeRoom();
    const transport = new SessionTransport({
      sessionIdGenerator: randomUUID,
      // This is for `initialize` and batches. Only an event stream can carry a question back.
      enableJsonResponse: !params.capabilities.roots && !params.capabilities.elicitation,
      onsessioninitialized: (id) => void this.sessions.set(id, session),
    });
    const session = new Session(connection.principal.id, transport);
    transport.onclose = (): void => void this.sessions.delete(transport.sessionId ?? '');
    await createMcpServer(connection).connect(transport);
    return session;
  }

  closeAllOf(principalId: string): void {
    this.closeWhere((session) => session.principalId === principalId);
  }

  close(): void {
    clearInterval(this.timer);
    this.closeWhere(() => true);
  }

  private hasExpired(session: Session): boolean {
    return session.idleMs > this.limits.sessionIdleMs;
  }

  private closeWhere(isChosen: (session: Session) => boolean): void {
    for (const [id, session] of this.sessions) {
      if (!isChosen(session)) continue;
      this.sessions.delete(id);
      void session.transport.close();
    }
  }

  private makeRoom(): void {
    const { sessions: limit } = this.limits;
    if (this.sessions.size < limit) return;
    const idlest = [...this.sessions.values()].reduce((a, b) => (b.idleMs > a.idleMs ? b : a));
    if (idlest.idleMs < 0) {
      throw new HubError(
        'limit_exceeded',
        `All ${limit} sessions are in use. Raise limits.sessions.`,
      );
    }
    this.closeWhere((session) => session === idlest);
  }
}
