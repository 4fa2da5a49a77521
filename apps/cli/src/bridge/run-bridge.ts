/** Carries MCP messages between stdio and the hub. Each request gets exactly one answer. */

import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { HubError, isRecord, messageOf, parsedOrUndefined, untilDeadline } from '@repohub/core';
import { type Failure, failureResult } from '@repohub/daemon/client';
import { parseRoot, parseRuleFile } from '@repohub/daemon/settings';
import { type BridgeOptions, HubFinder } from './hub-finder.ts';
import { HubSession, readReply } from './hub-session.ts';

/** No hub takes a larger request. */
const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
/** How long open requests may take to finish, after the client has closed stdin. */
const LAST_ANSWERS_MS = 30_000;
const NUMBERED_ID = /^(\d+):(\d+)$/;

export async function runBridge(options: BridgeOptions): Promise<void> {
  // Bad flags are refused now, or the session would quietly lack its settings.
  for (const root of [...(options.catalogRoot ?? []), ...(options.candidateRoot ?? [])])
    parseRoot(root);
  for (const name of options.ruleFile ?? []) parseRuleFile(name);
  const bridge = new Bridge(new HubSession(new HubFinder(options, `bridge-${randomUUID()}`)));
  for await (const message of messagesFromClient()) bridge.take(message);
  await bridge.close();
}

class Bridge {
  private readonly open = new Map<RequestId, { abort: AbortController; done: Promise<void> }>();
  /** Nothing may overtake `initialize`. */
  private initialized: Promise<unknown> = Promise.resolve();

  constructor(private readonly hub: HubSession) {}

  take(message: JSONRPCMessage): void {
    if (!('method' in message && 'id' in message)) {
      // If the hub is gone, the message no longer matters.
      this.initialized.then(() => this.passOn(message)).catch(() => undefined);
      return;
    }
    const abort = new AbortController();
    const done = this.initialized
      .then(() => this.forward(message, abort.signal))
      .finally(() => this.open.delete(message.id));
    this.open.set(message.id, { abort, done });
    if (message.method === 'initialize') this.initialized = done;
  }

  async close(): Promise<void> {
    const open = [...this.open.values()];
    await untilDeadline(Promise.all(open.map(({ done }) => done)), Date.now() + LAST_ANSWERS_MS);
    for (const { abort } of open) abort.abort();
  }

  private async passOn(message: JSONRPCMessage): Promise<void> {
    if ('method' in message) {
      if (message.method === 'notifications/cancelled')
        this.open.get(message.params?.requestId as RequestId)?.abort.abort();
      return this.hub.sendIfConnected(message);
    }
    // A person's answer to a prompt of an earlier hub must not pass for one to a new prompt.
    const [, generation, id] = NUMBERED_ID.exec(String(message.id)) ?? [];
    if (Number(generation) === this.hub.generation)
      await this.hub.sendIfConnected({ ...message, id: Number(id) });
  }

  private async forward(request: JSONRPCRequest, signal: AbortSignal): Promise<void> {
    let isAnswered = false;
    const answer = (reply: object): void => {
      isAnswered = true;
      sendToClient({ ...reply, jsonrpc: '2.0', id: request.id });
    };
    try {
      const response = await this.hub.send(request, signal);
      const { generation } = this.hub;
      await readReply(response, (value) => {
        const message = value as JSONRPCMessage | Failure;
        if (!('jsonrpc' in message)) answer(failureAnswer(request, message));
        else if (!('method' in message)) answer(message);
        else
          sendToClient(
            'id' in message ? { ...message, id: `${generation}:${message.id}` } : message,
          );
      });
      if (!isAnswered) throw new Error('it gave no answer');
    } catch (error) {
      if (!isAnswered && !signal.aborted) answer(failureAnswer(request, failureOf(error)));
    }
  }
}

function failureOf(error: unknown): Failure {
  const correlation_id = randomUUID();
  if (error instanceof HubError)
    return { code: error.code, message: error.message, correlation_id };
  const message = `The hub stopped during the call (${messageOf(error)}). Repeat a read; after a write, first read whether it was saved.`;
  return { code: 'backend_unavailable', message, correlation_id, mutation_state: 'unknown' };
}

function failureAnswer({ method }: JSONRPCRequest, failure: Failure): object {
  if (method === 'tools/call')
    return { result: { ...failureResult(failure), resultType: 'complete' } };
  return { error: { code: ErrorCode.InternalError, message: failure.message, data: failure } };
}

function sendToClient(message: object): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/**
 * Reads one message from each line. The SDK's transport would not answer a bad line, and the client
 * would hang.
 */
async function* messagesFromClient(): AsyncGenerator<JSONRPCMessage> {
  for await (const line of createInterface({
    input: process.stdin,
    crlfDelay: Number.POSITIVE_INFINITY,
  })) {
    if (line.trim() === '') continue;
    const value = parsedOrUndefined(line);
    const refuse = (code: ErrorCode, message: string): void =>
      sendToClient({
        jsonrpc: '2.0',
        id: (isRecord(value) ? value.id : undefined) ?? null,
        error: { code, message },
      });
    if (value === undefined) refuse(ErrorCode.ParseError, 'The line is not JSON.');
    else if (Buffer.byteLength(line) > MAX_MESSAGE_BYTES)
      refuse(ErrorCode.InvalidRequest, 'The message is larger than 16 MiB.');
    else if (JSONRPCMessageSchema.safeParse(value).success) yield value as JSONRPCMessage;
    else refuse(ErrorCode.InvalidRequest, 'The line is no JSON-RPC message of MCP.');
  }
}
