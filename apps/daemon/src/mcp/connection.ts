import { HubError, pathField } from '@repohub/core';
import { jsonSchemaOf } from '@repohub/core/schemas';
import { z } from 'zod';
import type { Principal } from '../auth/principal.ts';
import { parseArguments } from '../dispatch/model-arguments.ts';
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

/** What holds for all of one client's calls. */
export interface Connection extends Pick<Caller, 'principal' | 'resultMode' | 'toolSurface'> {
  surface: Surface;
  /** Where the client works, in place of its roots. */
  workspace: string | undefined;
  /** Its agent session, where a call names none. */
  session: string | undefined;
}

export function connectionOf(
  principal: Principal,
  query: unknown,
  surfaces: Record<ToolSurface, Surface>,
  settings: Settings,
): Connection {
  const {
    tool_surface: toolSurface = settings.toolSurface,
    result_content,
    workspace,
    session,
  } = readOptions(query);
  const resultMode = result_content ?? settings.resultMode;
  return { principal, toolSurface, surface: surfaces[toolSurface], resultMode, workspace, session };
}

function readOptions(query: unknown): UrlOptions {
  // As the flags spell them, too.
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
