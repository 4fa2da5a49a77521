import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Sessions } from '../mcp/sessions.ts';

export function registerMcpRoute(app: FastifyInstance, sessions: Sessions): void {
  app.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    exposeHeadRoute: false,
    async handler(request, reply) {
      const { body, principal } = request;
      const id = request.headers['mcp-session-id'];
      let session = typeof id === 'string' ? sessions.find(id, principal) : undefined;
      if (!session) {
        if (id !== undefined)
          return refuse(reply, 404, -32_001, 'Session not found. Initialize a new one.');
        if (!isInitializeRequest(body))
          return refuse(reply, 400, -32_600, 'Send initialize first, then its Mcp-Session-Id.');
        session = await sessions.open(principal, body);
      }
      reply.hijack();
      return session.handle(request.raw, reply.raw, body);
    },
  });
}

function refuse(reply: FastifyReply, status: number, code: number, message: string): FastifyReply {
  return reply.status(status).send({ jsonrpc: '2.0', error: { code, message }, id: null });
}
