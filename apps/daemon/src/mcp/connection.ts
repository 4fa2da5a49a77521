import type { IncomingMessage } from 'node:http';
import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { HubError, pathField } from '@repohub/core';
import { jsonSchemaOf, parseArguments } from '@repohub/core/schemas';
import * as z from 'zod';
import type { Caller } from '../dispatch/tool-call.ts';
import { RESULT_MODES, TOOL_SURFACES, type ToolSurface } from '../settings/choices.ts';
import type { Settings } from '../settings/settings.ts';
import type { Surface } from '../surfaces/surface.ts';

const urlOptions = z.object({
  tool_surface: z.enum(TOOL_SURFACES).optional(),
  result_content: z.enum(RESULT_MODES).optional(),
  workspace: pathField.startsWith('/').optional(),
  session: z.string().max(256).optional(),
});
const urlSchema = jsonSchemaOf(urlOptions);

/** What a client can choose in the query of its URL. */
export type UrlOptions = z.output<typeof urlOptions>;

/** Who sent a request. A session outlasts a token, and the next may have other scopes. */
export type Sender = Pick<Caller, 'principal' | 'address'>;

/** What holds for all of one client's calls. */
export interface Connection extends Sender, Pick<Caller, 'resultMode' | 'toolSurface'> {
  surface: Surface;
  /** Where the client works, in place of its roots. */
  workspace: string | undefined;
  /** Its agent session, where a call names none. */
  session: string | undefined;
}

export function connectionOf(
  sender: Sender,
  query: unknown,
  surfaces: Record<ToolSurface, Surface>,
  settings: Settings,
): Connection {
  const { tool_surface, result_content, workspace, session } = readOptions(query);
  const toolSurface = tool_surface ?? settings.toolSurface;
  const resultMode = result_content ?? settings.resultMode;
  return { ...sender, toolSurface, surface: surfaces[toolSurface], resultMode, workspace, session };
}

/** `auth` is the SDKs' one way to pass something along with a request. */
export function withSender(
  request: IncomingMessage,
  sender: Sender,
): IncomingMessage & { auth: AuthInfo } {
  return Object.assign(request, {
    auth: { token: '', clientId: sender.principal.id, scopes: [], extra: { sender } },
  });
}

export function senderIn<Known extends Sender>(auth: AuthInfo | undefined): Known {
  return auth?.extra?.sender as Known;
}

function readOptions(query: unknown): UrlOptions {
  // Keys may have hyphens, as the flags do.
  const entries = Object.entries(query as object).map(([key, value]) => [
    key.replaceAll('-', '_'),
    value,
  ]);
  try {
    return parseArguments(urlOptions, urlSchema, Object.fromEntries(entries));
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    throw new HubError(error.code, `In the URL: ${error.message}`);
  }
}

/** Some clients show a model this text and no tool schemas, so it has to say when to use each. */
export function instructionsFor({ surface, principal, resultMode }: Connection): string {
  return [
    "repohub serves this developer's repositories. Its answers are current, or say that they are not.",
    ...surface.guide(principal),
    `An error is JSON whose message says what to do next. Result mode: ${resultMode}.`,
  ].join('\n');
}
