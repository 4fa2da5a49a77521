import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type RequestId,
  type Root,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { VERSION } from '../version.ts';
import { foldersOf, threadIdIn } from './client-hints.ts';
import { personAsker, progressReporter } from './client-messages.ts';
import { type Connection, instructionsFor, senderIn } from './connection.ts';

const ROOTS_TIMEOUT_MS = 2000;
// By default each session would make a validator of its own, which is most of its memory.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** One session's MCP server. */
export function createMcpServer(connection: Connection): Server {
  const { surface, resultMode, toolSurface } = connection;
  const server = new Server(
    { name: 'repohub', version: VERSION },
    { capabilities: { tools: {} }, instructions: instructionsFor(connection), jsonSchemaValidator },
  );

  // The client's roots are asked for once, and again when they have changed.
  let roots: Root[] | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    roots = undefined;
  });
  async function askForRoots(relatedRequestId: RequestId): Promise<Root[]> {
    if (!server.getClientCapabilities()?.roots) return [];
    const options = { relatedRequestId, timeout: ROOTS_TIMEOUT_MS };
    roots ??= (await server.listRoots(undefined, options)).roots;
    return roots;
  }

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
      folders: () => foldersOf(connection, params._meta, () => askForRoots(request.requestId)),
      askPerson: personAsker(server, request.requestId),
      reportProgress: progressReporter(request._meta?.progressToken, request.sendNotification),
    }),
  );
  return server;
}
