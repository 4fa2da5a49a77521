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

export const BAD_JSON_MESSAGE =
  'The body is not JSON, or has a key "__proto__" or "constructor.prototype".';

export function isBadJson({ code }: FastifyError): boolean {
  return code === 'FST_ERR_CTP_INVALID_JSON_BODY' || code === 'FST_ERR_CTP_EMPTY_JSON_BODY';
}

/** Gives a code to what Fastify itself refuses. */
export function codeFrameworkError(error: FastifyError, bodyBytes: number): Error {
  if (error.statusCode === 413) {
    return new HubError(
      'limit_exceeded',
      `The request is larger than limits.body_bytes (${bodyBytes}).`,
    );
  }
  if (isBadJson(error)) return new HubError('invalid_argument', BAD_JSON_MESSAGE);
  const isCallersFault = error.statusCode !== undefined && error.statusCode < 500;
  return isCallersFault ? new HubError('invalid_argument', error.message) : error;
}
