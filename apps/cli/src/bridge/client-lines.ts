/** The bridge's side of standard streams: a JSON-RPC message on each line. */

import { createInterface } from 'node:readline';
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { isRecord, parsedOrUndefined } from '@repohub/core';

/** No hub takes a larger request. */
const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export function sendToClient(message: object): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** The SDK's transport would leave a line that is no message unanswered, and its sender waiting. */
export async function* messagesFromClient(): AsyncGenerator<JSONRPCMessage> {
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
