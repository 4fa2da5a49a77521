/** The 2026-07-28 revision of MCP, in which every request stands alone. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { ListRootsResultSchema } from '@modelcontextprotocol/sdk/types.js';
import {
  type CallToolRequest,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  createMcpHandler,
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { ToolCall } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import type { ToolResult } from '../dispatch/tool-result.ts';
import { VERSION } from '../version.ts';
import { foldersOf, threadIdIn } from './client-hints.ts';
import { answerIn, formOf, PROMPT_LIFETIME_MS, progressReporter } from './client-messages.ts';
import { type Connection, instructionsFor, senderIn, withSender } from './connection.ts';

const MAX_PAUSED_CALLS = 1000;
/** RepoPlane uses the same key for its question. */
const QUESTION_KEY = 'approval';

type Params = CallToolRequest['params'];

export class StatelessMcp {
  /** The key is the token, the call, and a one-time secret that was sent with the question. */
  private readonly paused = new LRUCache<string, PausedCall>({
    max: MAX_PAUSED_CALLS,
    ttl: PROMPT_LIFETIME_MS,
    ttlAutopurge: true,
    dispose: (call, _key, reason) => reason !== 'delete' && call.answer(undefined),
  });
  private readonly handler = toNodeHandler(
    createMcpHandler(({ authInfo }) => this.serverFor(senderIn(authInfo)), {
      legacy: 'reject',
    }),
  );

  handle(
    connection: Connection,
    request: IncomingMessage,
    response: ServerResponse,
    body: unknown,
  ): Promise<void> {
    return this.handler(withSender(request, connection), response, body);
  }

  private serverFor(connection: Connection): Server {
    const options = { capabilities: { tools: {} }, instructions: instructionsFor(connection) };
    const server = new Server({ name: 'repohub', version: VERSION }, options);
    server.setRequestHandler('tools/list', () => ({
      tools: connection.surface.list(connection.principal),
    }));
    server.setRequestHandler('tools/call', ({ params }, context) =>
      this.call(connection, params, context),
    );
    return server;
  }

  private async call(
    connection: Connection,
    params: Params,
    context: ServerContext,
  ): Promise<ToolResult | InputRequiredResult> {
    const { requestState, inputResponses, signal, notify, _meta } = context.mcpReq;
    const keyOf = (secret: unknown): string =>
      JSON.stringify([connection.principal.id, params.name, params.arguments, secret]);
    const key = keyOf(requestState());
    const earlier = this.paused.get(key);
    this.paused.delete(key);
    earlier?.answer(inputResponses?.[QUESTION_KEY]);

    // A call that gave up waiting is made again, and finds the person's decision recorded.
    const call = earlier && !earlier.isOver ? earlier : start(connection, params, context);
    const abandon = (): void => call.abandoned.abort();
    call.reportProgress = progressReporter(_meta?.progressToken, notify);
    signal.addEventListener('abort', abandon);
    const step = await call.nextStep();
    signal.removeEventListener('abort', abandon);
    if ('result' in step) return step.result;

    const secret = randomUUID();
    this.paused.set(keyOf(secret), call);
    return inputRequired({
      inputRequests: { [QUESTION_KEY]: step.question },
      requestState: secret,
    });
  }
}

function start(connection: Connection, params: Params, { mcpReq }: ServerContext): PausedCall {
  const { surface, principal, address, resultMode, toolSurface } = connection;
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const { elicitation, roots } = (envelope[CLIENT_CAPABILITIES_META_KEY] ??
    {}) as ClientCapabilities;
  const hasForms =
    elicitation !== undefined && (elicitation.form !== undefined || !elicitation.url);

  return new PausedCall((call) => {
    const askPerson: ToolCall['askPerson'] = async (question) => {
      const form = formOf(question) as Parameters<typeof inputRequired.elicit>[0];
      return answerIn(await call.ask(inputRequired.elicit(form)), question);
    };
    let asked: Promise<unknown> | undefined;
    const askForRoots = async (): Promise<{ uri: string }[]> => {
      if (!roots) return [];
      asked ??= call.ask(inputRequired.listRoots());
      return ListRootsResultSchema.parse(await asked).roots;
    };
    return surface.call(params.name, params.arguments ?? {}, {
      principal,
      address,
      resultMode,
      toolSurface,
      signal: call.abandoned.signal,
      sessionHint: threadIdIn(mcpReq._meta) ?? connection.session,
      folders: () => foldersOf(connection, mcpReq._meta, askForRoots),
      askPerson: hasForms ? askPerson : undefined,
      reportProgress: (message) => call.reportProgress?.(message),
    });
  });
}

type Step = { result: ToolResult } | { question: InputRequest };

/**
 * With no session, the hub asks by ending a request, and the client answers in its next one.
 * This keeps the call waiting in between, so that handlers need not know.
 */
class PausedCall {
  readonly abandoned = new AbortController();
  /** Reports progress on whichever request is open now. */
  reportProgress: ToolCall['reportProgress'];
  isOver = false;
  private readonly result: Promise<Step>;
  private deliver: ((step: Step) => void) | undefined;
  private takeAnswer: ((response: unknown) => void) | undefined;

  constructor(run: (call: PausedCall) => Promise<ToolResult>) {
    // It starts once the caller waits for its first step.
    this.result = Promise.resolve(this)
      .then(run)
      .then((result) => {
        this.isOver = true;
        return { result };
      });
  }

  /** Gives undefined if the client never answers. */
  ask(question: InputRequest): Promise<unknown> {
    return new Promise((resolve) => {
      this.takeAnswer = resolve;
      this.deliver?.({ question });
    });
  }

  answer(response: unknown): void {
    this.takeAnswer?.(response);
  }

  nextStep(): Promise<Step> {
    const asked = new Promise<Step>((resolve) => {
      this.deliver = resolve;
    });
    return Promise.race([this.result, asked]);
  }
}
