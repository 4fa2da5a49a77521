/** What the hub sends a client while one of its calls is open. */
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  type ElicitRequestFormParams,
  ElicitResultSchema,
  type ProgressNotification,
  type ProgressToken,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import type { Answer, Question, ToolCall } from '@repohub/core';

/** A person who comes back to a prompt within this time can still answer it. */
export const PROMPT_LIFETIME_MS = 10 * 60_000;

type Form = Pick<ElicitRequestFormParams, 'message' | 'requestedSchema'>;

export function formOf({ message, choices }: Question): Form {
  const values = choices.map((choice) => choice.value);
  // The plain form of a choice, which clients of the 2025-06-18 revision understand too.
  const allow = {
    type: 'string' as const,
    title: 'Allow',
    enum: values,
    enumNames: choices.map((choice) => choice.title),
    default: values[0],
  };
  return {
    message,
    requestedSchema: { type: 'object', properties: { allow }, required: ['allow'] },
  };
}

export function answerIn(response: unknown, { choices }: Question): Answer {
  const { action, content } = ElicitResultSchema.safeParse(response).data ?? {};
  if (action === 'accept') return { choice: String(content?.allow ?? choices[0]?.value) };
  return action === 'decline' ? 'declined' : 'unanswered';
}

export function personAsker(server: Server, relatedRequestId: RequestId): ToolCall['askPerson'] {
  if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
  return async (question) => {
    const request = { method: 'elicitation/create' as const, params: formOf(question) };
    const asking = server.request(request, ElicitResultSchema, {
      relatedRequestId,
      timeout: PROMPT_LIFETIME_MS,
    });
    return answerIn(await asking.catch(() => undefined), question);
  };
}

export function progressReporter(
  progressToken: ProgressToken | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): ToolCall['reportProgress'] {
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return (message) => {
    const params = { progressToken, progress: ++progress, message };
    // A client that has left needs none.
    send({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}
