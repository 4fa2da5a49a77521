import { request as httpRequest, type IncomingMessage } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { createParser } from 'eventsource-parser';
import type { HubAddress } from './hub-link.ts';

/** Each message has a connection of its own, so that a refused one proves that nothing was sent. */
export function post(
  { url, token }: HubAddress,
  headers: Record<string, string>,
  message: JSONRPCMessage,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  const own = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  return new Promise((resolve, reject) => {
    httpRequest(
      url,
      { method: 'POST', agent: false, headers: { ...own, ...headers }, signal },
      resolve,
    )
      .on('error', reject)
      .end(JSON.stringify(message));
  });
}

/** Hands on each JSON value of a reply, whether that is one document or an event stream. */
export async function readReply(
  response: IncomingMessage,
  use: (value: unknown) => void,
): Promise<void> {
  if (!response.headers['content-type']?.startsWith('text/event-stream')) {
    const body = await readText(response);
    if (body !== '') use(JSON.parse(body));
    return;
  }
  const parser = createParser({ onEvent: ({ data }) => data !== '' && use(JSON.parse(data)) });
  for await (const text of response.setEncoding('utf8')) parser.feed(text);
}
