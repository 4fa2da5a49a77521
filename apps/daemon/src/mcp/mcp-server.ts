import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { advertise } from '@repohub/core/schemas';
import type { Principal } from '../auth/principal.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import type { ResultMode } from '../settings/choices.ts';
import { VERSION } from '../version.ts';
import { ClientFolders, threadIdIn } from './client-hints.ts';
import { personAsker, progressReporter } from './client-messages.ts';
import { instructionsFor } from './instructions.ts';

// By default each session would make a validator of its own, which is most of its memory.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** One session's MCP server. It shows and runs only what the session's token may call. */
export function createMcpServer(
  dispatcher: Dispatcher,
  principal: Principal,
  resultMode: ResultMode,
): Server {
  const entries = dispatcher.toolsFor(principal);
  const instructions = instructionsFor(
    entries.map(({ tool }) => tool),
    resultMode,
  );
  const server = new Server(
    { name: 'repohub', version: VERSION },
    { capabilities: { tools: {} }, instructions, jsonSchemaValidator },
  );
  const clientFolders = new ClientFolders(server);

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: entries.map(({ tool, schema }) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: advertise(schema) as { type: 'object' },
      annotations: tool.annotations,
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, ({ params }, request) =>
    dispatcher.call(params.name, params.arguments ?? {}, {
      principal,
      resultMode,
      signal: request.signal,
      sessionHint: threadIdIn(params._meta) ?? request.sessionId,
      folders: () => clientFolders.forRequest(request.requestId, params._meta),
      askPerson: personAsker(server, request.requestId),
      reportProgress: progressReporter(request),
    }),
  );
  return server;
}
