/** What the hub sends a client while one of its calls is open. */
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import {
  ElicitResultSchema,
  type RequestId,
  type ServerNotification,
  type ServerRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { Answer, Question, ToolCall } from '@repohub/core';

/** A person who comes back to a prompt within this time can still answer it. */
const PROMPT_LIFETIME_MS = 10 * 60_000;

export function personAsker(server: Server, relatedRequestId: RequestId): ToolCall['askPerson'] {
  if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
  return async ({ message, choices }: Question): Promise<Answer> => {
    const values = choices.map((choice) => choice.value);
    // The plain form of a choice, which clients of the 2025-06-18 revision understand too.
    const allow = {
      type: 'string' as const,
      title: 'Allow',
      enum: values,
      enumNames: choices.map((choice) => choice.title),
      default: values[0],
    };
    const requestedSchema = { type: 'object' as const, properties: { allow }, required: ['allow'] };
    try {
      const { action, content } = await server.request(
        { method: 'elicitation/create', params: { message, requestedSchema } },
        ElicitResultSchema,
        { relatedRequestId, timeout: PROMPT_LIFETIME_MS },
      );
      if (action === 'accept') return { choice: String(content?.allow ?? values[0]) };
      return action === 'decline' ? 'declined' : 'unanswered';
    } catch {
      return 'unanswered';
    }
  };
}

export function progressReporter(
  request: RequestHandlerExtra<ServerRequest, ServerNotification>,
): ToolCall['reportProgress'] {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return (message) => {
    const params = { progressToken, progress: ++progress, message };
    // A client that has left needs none.
    request.sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}
