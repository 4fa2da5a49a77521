import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Caller } from '../dispatch/tool-call.ts';

/** A caller without MCP, which has no roots, prompts or session of its own. */
export function plainCaller({ principal, ip }: FastifyRequest, reply: FastifyReply): Caller {
  const left = new AbortController();
  reply.raw.once('close', () => left.abort());
  return {
    principal,
    address: ip,
    resultMode: 'compact',
    toolSurface: 'typed.v1',
    signal: left.signal,
    folders: async () => [],
  };
}
