import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { VERSION } from '../version.ts';
import { ClientRoots, foldersOf, threadIdIn } from './client-hints.ts';
import { personAsker, progressReporter } from './client-messages.ts';
import { type Connection, instructionsFor, senderIn } from './connection.ts';

// By default each session would make a validator of its own, which is most of its memory.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** One session's MCP server. */
export function createMcpServer(connection: Connection): Server {
  const { surface, resultMode, toolSurface } = connection;
  const server = new Server(
    { name: 'repohub', version: VERSION },
    { capabilities: { tools: {} }, instructions: instructionsFor(connection), jsonSchemaValidator },
  );
  const roots = new ClientRoots(server);

  server.setRequestHandler(ListToolsRequestSchema, (_request, { authInfo }) => ({
    tools: surface.list(senderIn(authInfo).principal),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, request) =>
    surface.call(params.name, params.arguments ?? {}, {
      ...senderIn(request.authInfo),
      resultMode,
      toolSurface,
      signal: request.signal,
      sessionHint: threadIdIn(params._meta) ?? connection.session ?? request.sessionId,
      folders: () => foldersOf(connection, params._meta, () => roots.ask(request.requestId)),
      askPerson: personAsker(server, request.requestId),
      reportProgress: progressReporter(request._meta?.progressToken, request.sendNotification),
    }),
  );
  return server;
}
