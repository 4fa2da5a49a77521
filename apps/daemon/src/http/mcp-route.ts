import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Connection } from '../mcp/connection.ts';
import { revisionNamedIn, STATELESS_REVISION } from '../mcp/revisions.ts';
import type { Sessions } from '../mcp/sessions.ts';
import type { StatelessMcp } from '../mcp/stateless.ts';

export function registerMcpRoute(
  app: FastifyInstance,
  sessions: Sessions,
  connectionOf: (request: FastifyRequest) => Connection,
): void {
  // Few clients speak it yet, and its SDK is slow to load.
  let stateless: Promise<StatelessMcp> | undefined;
  app.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    exposeHeadRoute: false,
    async handler(request, reply) {
      const { body, principal } = request;
      if (isStateless(request)) {
        const connection = connectionOf(request);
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
        session = await sessions.open(connectionOf(request), body);
      }
      reply.hijack();
      return session.handle(request.raw, reply.raw, body);
    },
  });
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
