import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  type ElicitRequest,
  ElicitRequestSchema,
  type ElicitResult,
} from '@modelcontextprotocol/sdk/types.js';

/** A client whose person answers each prompt as `answer` says. */
export function promptingClient(
  answer: (prompt: ElicitRequest['params']) => ElicitResult | Promise<ElicitResult>,
): Client {
  const client = new Client({ name: 'test', version: '0' }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, async ({ params }) => answer(params));
  return client;
}
