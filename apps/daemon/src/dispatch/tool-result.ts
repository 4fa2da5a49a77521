import { randomUUID } from 'node:crypto';
import { codeStorageFailure, type ErrorCode, type ErrorDetails, HubError } from '@repohub/core';
import type { Logger } from 'pino';
import type { ResultMode } from '../settings/choices.ts';

export interface Failure {
  code: ErrorCode;
  message: string;
  correlation_id: string;
  details?: ErrorDetails;
  /** Only from a tool that writes. */
  mutation_state?: 'not_applied' | 'unknown';
}

/** These can come after a commit as well as before it. */
const UNCERTAIN_CODES: ErrorCode[] = ['storage_failure', 'deadline_exceeded', 'internal_error'];

/** A tool's answer, in the shape of MCP's `CallToolResult`. */
export type ToolResult = {
  content: { type: 'text'; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: true;
  _meta?: Record<string, unknown>;
};

/** Only coded errors show their message. Any other is logged, and the caller gets its id. */
export function toFailure(thrown: unknown, log: Logger): Failure {
  const correlation_id = randomUUID();
  const error = codeStorageFailure(thrown, 'request');
  if (error instanceof HubError) {
    if (error.cause) log.error({ stage: error.cause, correlation_id }, error.code);
    return { code: error.code, message: error.message, correlation_id, details: error.details };
  }
  log.error({ err: error, correlation_id }, 'unexpected failure');
  const message = "The hub failed unexpectedly. Try again; the hub's log has the details.";
  return { code: 'internal_error', message, correlation_id };
}

export function withMutationState(failure: Failure): Failure {
  const isUncertain = UNCERTAIN_CODES.includes(failure.code);
  return { ...failure, mutation_state: isUncertain ? 'unknown' : 'not_applied' };
}

export function failureResult(failure: Failure): ToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(failure) }], isError: true };
}

export function successResult(
  mode: ResultMode,
  value: object,
  json: string,
  render: () => string,
): ToolResult {
  const structuredContent = value as Record<string, unknown>;
  switch (mode) {
    case 'compact':
      return { content: [{ type: 'text', text: render() }], structuredContent };
    case 'compatible':
      return { content: [{ type: 'text', text: json }], structuredContent };
    case 'deduplicated':
      return { content: [], structuredContent };
    case 'text':
      return { content: [{ type: 'text', text: render() }] };
  }
}
