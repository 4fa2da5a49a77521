import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CancelledNotificationSchema,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';

/**
 * The SDK's transport, with a short way for the commonest exchange: one request in an open session.
 * The SDK turns each into a web Request and Response, which doubles the cost of a quick call, and
 * keeps every JSON response in memory until the session ends.
 *
 * A reply is plain JSON, and becomes an event stream only if the hub has to ask the client something.
 */
export class SessionTransport extends StreamableHTTPServerTransport {
  private readonly unanswered = new Map<RequestId, ServerResponse>();

  override async handleRequest(
    request: IncomingMessage & { auth?: AuthInfo },
    response: ServerResponse,
    body?: unknown,
  ): Promise<void> {
    const isOrdinary =
      hasOrdinaryHeaders(request) && isJSONRPCRequest(body) && body.method !== 'initialize';
    if (!isOrdinary || this.unanswered.has(body.id)) {
      this.endCancelled(body);
      return super.handleRequest(request, response, body);
    }

    this.unanswered.set(body.id, response);
    response.once('close', () => {
      if (this.unanswered.get(body.id) === response) this.abandon(body.id);
    });
    response.setHeader('mcp-session-id', this.sessionId ?? '');
    this.onmessage?.(body, { authInfo: request.auth });
  }

  override async send(
    message: JSONRPCMessage,
    options?: { relatedRequestId?: RequestId },
  ): Promise<void> {
    const isAnswer = !('method' in message);
    const id = isAnswer ? message.id : options?.relatedRequestId;
    const response = id === undefined ? undefined : this.unanswered.get(id);
    if (id === undefined || !response) return super.send(message, options);

    const json = JSON.stringify(message);
    if (isAnswer && !response.headersSent) {
      response.setHeader('content-type', 'application/json').end(json);
    } else {
      asEventStream(response).write(`event: message\ndata: ${json}\n\n`);
    }
    if (isAnswer) this.endExchange(id);
  }

  override close(): Promise<void> {
    for (const id of this.unanswered.keys()) this.endExchange(id);
    return super.close();
  }

  /**
   * Streams cannot be resumed, so no one can get this answer. Cancelling stops a search, but not a
   * write or a run.
   */
  private abandon(requestId: RequestId): void {
    this.unanswered.delete(requestId);
    this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
  }

  /** A cancelled request gets no answer, so nothing else would free its connection. */
  private endCancelled(body: unknown): void {
    const id = CancelledNotificationSchema.safeParse(body).data?.params.requestId;
    if (id !== undefined) this.endExchange(id);
  }

  private endExchange(id: RequestId): void {
    const response = this.unanswered.get(id);
    this.unanswered.delete(id);
    if (response && !response.writableEnded) asEventStream(response).end();
  }
}

/** Whatever fails this check is left to the SDK, which refuses it in the protocol's terms. */
function hasOrdinaryHeaders({ method, headers }: IncomingMessage): boolean {
  const { accept = '', 'mcp-protocol-version': version } = headers;
  return (
    method === 'POST' &&
    accept.includes('application/json') &&
    accept.includes('text/event-stream') &&
    (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)))
  );
}

function asEventStream(response: ServerResponse): ServerResponse {
  if (response.headersSent) return response;
  return response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  });
}
