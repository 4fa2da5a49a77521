import { randomUUID } from 'node:crypto';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { isRecord } from '@repohub/core';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { type Connection, connectionOf, withSender } from '../mcp/connection.ts';
import { revisionNamedIn, STATELESS_REVISION } from '../mcp/revisions.ts';
import type { Sessions } from '../mcp/sessions.ts';
import type { StatelessMcp } from '../mcp/stateless.ts';
import type { ToolSurface } from '../settings/choices.ts';
import type { Settings } from '../settings/settings.ts';
import type { Surface } from '../surfaces/surface.ts';
import type { Challenges } from './challenges.ts';
import { BAD_JSON_MESSAGE, isBadJson } from './http-errors.ts';

export interface McpParts {
  sessions: Sessions;
  surfaces: Record<ToolSurface, Surface>;
  dispatcher: Dispatcher;
  challenges: Challenges;
  settings: Settings;
}

export function registerMcpRoute(
  app: FastifyInstance,
  { sessions, surfaces, dispatcher, challenges, settings }: McpParts,
): void {
  const connectionFor = ({ principal, query, ip }: FastifyRequest): Connection =>
    connectionOf({ principal, address: ip }, query, surfaces, settings);
  // Few clients speak the stateless revision, and its SDK is slow to load.
  let stateless: Promise<StatelessMcp> | undefined;

  async function handler(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    const { body, principal } = request;
    challenges.requireObtainable(dispatcher.toolNamed(toolCalledIn(body))?.scope, principal, reply);
    if (isStateless(request)) {
      const connection = connectionFor(request);
      stateless ??= import('../mcp/stateless.ts').then((loaded) => new loaded.StatelessMcp());
      const server = await stateless;
      reply.hijack();
      return server.handle(connection, request.raw, reply.raw, body);
    }

    const id = request.headers['mcp-session-id'];
    let session = typeof id === 'string' ? sessions.find(id, principal) : undefined;
    if (!session) {
      if (id !== undefined)
        return refuse(reply, 404, -32_001, 'Session not found. Initialize a new one.');
      if (!isInitializeRequest(body))
        return refuse(reply, 400, -32_600, 'Send initialize first, then its Mcp-Session-Id.');
      session = await sessions.open(connectionFor(request), body);
    }
    reply.hijack();
    const raw = withSender(request.raw, { principal, address: request.ip });
    return session.handle(raw, reply.raw, body);
  }

  for (const url of new Set(['/mcp', settings.network.endpoint])) {
    app.route({
      method: ['GET', 'POST', 'DELETE'],
      url,
      exposeHeadRoute: false,
      onRequest: ignoreTypeOfNoBody,
      errorHandler: refuseBadJson,
      handler,
    });
  }
}

/** The Python SDK labels its empty DELETE as JSON, which Fastify would refuse. */
async function ignoreTypeOfNoBody({ method, headers }: FastifyRequest): Promise<void> {
  if (method === 'DELETE' && !Number(headers['content-length']) && !headers['transfer-encoding'])
    delete headers['content-type'];
}

function refuseBadJson(
  error: FastifyError,
  _request: FastifyRequest,
  reply: FastifyReply,
): FastifyReply {
  if (!isBadJson(error)) throw error;
  const message = BAD_JSON_MESSAGE;
  // Programs that read the fields of any other refusal find them here too.
  const fields = { code: 'invalid_argument', message, correlation_id: randomUUID() };
  return reply
    .status(400)
    .send({ jsonrpc: '2.0', error: { code: -32_700, message }, id: null, ...fields });
}

/** The toolbox's tools, and `call_tool`, name the real one in an argument. */
function toolCalledIn(body: unknown): unknown {
  const { method, params } = isRecord(body) ? body : {};
  if (method !== 'tools/call' || !isRecord(params)) return undefined;
  const { operation, tool } = isRecord(params.arguments) ? params.arguments : {};
  return operation || tool || params.name;
}

function isStateless({ headers, body }: FastifyRequest): boolean {
  if (revisionNamedIn(body) !== undefined) return true;
  // Revisions are dates, and so compare as text.
  return (
    headers['mcp-session-id'] === undefined &&
    String(headers['mcp-protocol-version'] ?? '') >= STATELESS_REVISION
  );
}

function refuse(reply: FastifyReply, status: number, code: number, message: string): FastifyReply {
  return reply.status(status).send({ jsonrpc: '2.0', error: { code, message }, id: null });
}
