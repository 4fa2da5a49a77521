import type { IncomingMessage } from 'node:http';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { systemCode } from '@repohub/core';
import { revisionNamedIn } from '@repohub/daemon/mcp/revisions';
import { post, readReply } from './exchange.ts';
import type { HubAddress, HubLink } from './hub-link.ts';

const RESTART_GRACE_MS = 2000;
const MAX_ATTEMPTS = 3;
/** The hub has forgotten the session, has a new token, or is stopping. It has done nothing. */
const NOT_TAKEN_UP = [401, 404, 503];
const INITIALIZED = { jsonrpc: '2.0', method: 'notifications/initialized' } as const;

interface Line {
  address: HubAddress;
  sessionId?: string;
}

/** One client's way to the hub. When that is lost it is made again, and the client need not know. */
export class HubSession {
  /** Rises with each new session, whose own requests count from zero again. */
  generation = 0;
  private line: Promise<Line> | undefined;
  private greeting: JSONRPCRequest | undefined;

  constructor(private readonly link: HubLink) {}

  /** A message is sent again only if it is certain that the hub did not act on it. */
  async send(message: JSONRPCMessage, signal?: AbortSignal): Promise<IncomingMessage> {
    const isGreeting = 'method' in message && message.method === 'initialize';
    const isStateless = revisionNamedIn(message) !== undefined;
    for (let attempt = 1; ; attempt++) {
      this.line ??= this.connect();
      const used = this.line;
      const giveUp = (): void => {
        if (this.line === used) this.line = undefined;
      };
      try {
        const line = await used;
        const response = await post(
          line.address,
          headersFor(message, isGreeting ? undefined : line.sessionId),
          message,
          signal,
        );
        const isLost =
          NOT_TAKEN_UP.includes(response.statusCode ?? 0) &&
          !(isStateless && response.statusCode === 404);
        if (!isLost || attempt === MAX_ATTEMPTS) {
          if (isGreeting) {
            this.greeting = message as JSONRPCRequest;
            line.sessionId = sessionIdOf(response);
          }
          return response;
        }
        response.resume();
        giveUp();
      } catch (error) {
        if (!signal?.aborted) giveUp();
        if (systemCode(error) !== 'ECONNREFUSED' || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  /** For what only the present session can make sense of, and is not worth a new one. */
  async sendIfConnected(message: JSONRPCMessage): Promise<void> {
    const line = await this.line;
    if (line?.sessionId)
      (await post(line.address, headersFor(message, line.sessionId), message)).resume();
  }

  private async connect(): Promise<Line> {
    const address = await this.link.open(this.generation++ > 0 ? RESTART_GRACE_MS : 0);
    if (!this.greeting) return { address };
    const response = await post(address, {}, this.greeting);
    await readReply(response, () => undefined);
    const sessionId = sessionIdOf(response);
    (await post(address, headersFor(INITIALIZED, sessionId), INITIALIZED)).resume();
    return { address, sessionId };
  }
}

function sessionIdOf({ headers }: IncomingMessage): string | undefined {
  return headers['mcp-session-id'] as string | undefined;
}

function headersFor(
  message: JSONRPCMessage,
  sessionId: string | undefined,
): Record<string, string> {
  const revision = revisionNamedIn(message);
  if (revision === undefined || !('method' in message))
    return sessionId ? { 'mcp-session-id': sessionId } : {};
  const name = message.params?.name;
  const headers = { 'mcp-protocol-version': String(revision), 'mcp-method': message.method };
  return typeof name === 'string' ? { ...headers, 'mcp-name': encodeURIComponent(name) } : headers;
}
