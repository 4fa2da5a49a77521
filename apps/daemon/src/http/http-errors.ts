import { type ErrorCode, HubError } from '@repohub/core';
import type { FastifyError, FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { toFailure } from '../dispatch/tool-result.ts';

const STATUS_BY_CODE: Partial<Record<ErrorCode, number>> = {
  unauthenticated: 401,
  permission_denied: 403,
  project_not_registered: 404,
  source_not_found: 404,
  workspace_state_overlap: 409,
  limit_exceeded: 429,
  storage_failure: 500,
  internal_error: 500,
  backend_unavailable: 503,
};

/** Every refusal outside MCP has the same JSON as a tool's failure. */
export function sendFailure(
  reply: FastifyReply,
  error: unknown,
  log: Logger,
  status?: number,
): FastifyReply {
  const failure = toFailure(error, log);
  return reply.status(status ?? statusOf(failure.code)).send(failure);
}

export function statusOf(code: ErrorCode): number {
  return STATUS_BY_CODE[code] ?? 400;
}

/** Gives a code to what Fastify itself refuses. */
export function codeFrameworkError(error: FastifyError, bodyBytes: number): Error {
  if (error.statusCode === 413) {
    return new HubError(
      'limit_exceeded',
      `The request is larger than limits.body_bytes (${bodyBytes}).`,
    );
  }
  if (error.code === 'FST_ERR_CTP_INVALID_JSON_BODY') {
    const message = 'The body is not JSON, or has a key "__proto__" or "constructor.prototype".';
    return new HubError('invalid_argument', message);
  }
  const isCallersFault = error.statusCode !== undefined && error.statusCode < 500;
  return isCallersFault ? new HubError('invalid_argument', error.message) : error;
}
