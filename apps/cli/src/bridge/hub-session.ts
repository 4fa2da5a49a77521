import type { IncomingMessage } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { systemCode } from '@repohub/core';
import { revisionNamedIn } from '@repohub/daemon/client';
import { createParser } from 'eventsource-parser';
import { postJson } from '../hub-client.ts';
import type { HubAddress, HubFinder } from './hub-finder.ts';

const RESTART_GRACE_MS = 2000;
const MAX_ATTEMPTS = 3;
/** The hub did not act, because it has a new token, has forgotten the session, or is stopping. */
const RETRYABLE_STATUSES = [401, 404, 503];
const INITIALIZED = { jsonrpc: '2.0', method: 'notifications/initialized' } as const;

interface OpenSession {
  address: HubAddress;
  sessionId?: string;
}

/**
 * One client's MCP session with the hub. A lost session is opened again without the client
 * noticing.
 */
export class HubSession {
  /** Counts the sessions, because the hub numbers its requests from zero in each. */
  generation = 0;
  private session: Promise<OpenSession> | undefined;
  private initializeRequest: JSONRPCRequest | undefined;

  constructor(private readonly finder: HubFinder) {}

  /** A message is sent again only if it is certain that the hub did not act on it. */
  async send(message: JSONRPCMessage, signal?: AbortSignal): Promise<IncomingMessage> {
    const isInitialize = 'method' in message && message.method === 'initialize';
    const isStateless = revisionNamedIn(message) !== undefined;
    for (let attempt = 1; ; attempt++) {
      this.session ??= this.connect();
      const used = this.session;
      const giveUp = (): void => {
        if (this.session === used) this.session = undefined;
      };
      try {
        const session = await used;
        const headers = headersFor(message, isInitialize ? undefined : session.sessionId);
        const response = await post(session.address, headers, message, signal);
        const isLost =
          RETRYABLE_STATUSES.includes(response.statusCode ?? 0) &&
          !(isStateless && response.statusCode === 404);
        if (!isLost || attempt === MAX_ATTEMPTS) {
          if (isInitialize) {
            this.initializeRequest = message as JSONRPCRequest;
            session.sessionId = sessionIdOf(response);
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

  /** Sends a notification or an answer. It means nothing to a new session, so none is opened for it. */
  async sendIfConnected(message: JSONRPCMessage): Promise<void> {
    const session = await this.session;
    if (session?.sessionId)
      (await post(session.address, headersFor(message, session.sessionId), message)).resume();
  }

  private async connect(): Promise<OpenSession> {
    const address = await this.finder.open(this.generation++ > 0 ? RESTART_GRACE_MS : 0);
    if (!this.initializeRequest) return { address };
    const response = await post(address, {}, this.initializeRequest);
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

/** Each message gets its own connection, so a refused connection proves that nothing was sent. */
function post(
  { url, token }: HubAddress,
  headers: Record<string, string>,
  message: JSONRPCMessage,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const allHeaders = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    ...headers,
  };
  return postJson(url, message, { agent: false, headers: allHeaders, signal });
}

/** Hands on each JSON value of a reply, whether that is one document or an event stream. */
export async function readReply(
  response: IncomingMessage,
  use: (value: unknown) => void,
): Promise<void> {
  if (!response.headers['content-type']?.startsWith('text/event-stream')) {
    const body = await readText(response);
    if (body !== '') use(JSON.parse(body));
    return;
  }
  const parser = createParser({ onEvent: ({ data }) => data !== '' && use(JSON.parse(data)) });
  for await (const text of response.setEncoding('utf8')) parser.feed(text);
}
