import {
  HubError,
  nameSome,
  type Project,
  pathField,
  type Target,
  type ToolCall,
  type Warning,
} from '@repohub/core';
import { asArguments, jsonSchemaOf, parseArguments } from '@repohub/core/schemas';
import * as z from 'zod';
import type { Principal } from '../auth/principal.ts';
import {
  type ProjectServices,
  type TargetArguments,
  TargetResolver,
} from '../projects/target-resolver.ts';
import type { ResultMode, ToolSurface } from '../settings/choices.ts';

/** Host plugins add these to any call. No schema advertises them. */
const injectedInput = z.object({
  cwd: pathField.optional(),
  session: z.string().max(256).optional(),
  parent_session: z.string().max(256).optional(),
});
const injectedSchema = jsonSchemaOf(injectedInput);

export type Injected = z.output<typeof injectedInput>;

/** What the transport knows about who is calling. */
export interface Caller
  extends Partial<Pick<ToolCall, 'askPerson' | 'reportProgress' | 'isAtTerminal'>> {
  principal: Principal;
  resultMode: ResultMode;
  toolSurface: ToolSurface;
  signal: AbortSignal;
  /** For the audit log. */
  address: string;
  /** It is a person at the hub's own command line. */
  isAtHub?: boolean;
  /** Stands in for a `session` argument. */
  sessionHint?: string;
  /** The folders that the client says it works in. */
  folders(): Promise<string[]>;
}

/** Which projects a call turned out to be about, and how its arguments were read. */
export interface Reached {
  projects: Project[];
  /** They were named by a caller whose own folder is in no project. */
  isFromElsewhere: boolean;
  notes: Warning[];
}

export function splitInjected(given: unknown): {
  injected: Injected;
  own: Record<string, unknown>;
} {
  const { cwd, session, parent_session, ...own } = asArguments(given);
  const injected = parseArguments(injectedInput, injectedSchema, { cwd, session, parent_session });
  return { injected, own };
}

/** What a handler may know of a call, with its sessions scoped to the token. */
export function toolCallOf(
  projects: ProjectServices,
  caller: Caller,
  { project, group, cwd, place, session, parent_session }: Injected & TargetArguments,
  timeLimitMs: number,
  reached?: Reached,
): ToolCall {
  const { principal } = caller;
  const agentSession = session ?? caller.sessionHint;
  const ownSession = agentSession && `${principal.id}:${agentSession}`;
  const isOwnRoot = parent_session === agentSession;
  const parentSession =
    !parent_session || isOwnRoot ? undefined : `${principal.id}:${parent_session}`;
  const resolver = new TargetResolver(projects, principal, [ownSession, parentSession]);
  const folders = async (): Promise<string[]> =>
    (await caller.folders()).map((folder) => projects.pathMap.toHub(folder, principal));
  const noteReached = (found: Project[], isNamed: boolean): void => {
    if (!reached) return;
    reached.projects = found;
    reached.isFromElsewhere = Boolean(cwd && isNamed && !caller.isAtHub && !resolver.knows(cwd));
  };
  const resolve = async (named: string | undefined): Promise<Target> => {
    const target = await resolver.resolve({ project: named, group, cwd, place }, folders);
    noteReached(target.projects, Boolean(named || group));
    return target;
  };
  return {
    owner: principal.id,
    session: ownSession,
    parentSession,
    toolSurface: caller.toolSurface,
    tokenName: principal.name,
    scopes: principal.scopes,
    isAtTerminal: caller.isAtTerminal && principal.scopes.includes('hub.admin'),
    askPerson: principal.scopes.includes('hub.elicit') ? caller.askPerson : undefined,
    reportProgress: caller.reportProgress,
    deadline: Date.now() + timeLimitMs,
    signal: caller.signal,
    async target(named = project) {
      const target = await resolve(named);
      if (target.remotes) noteUnaskedRemotes(target, target.remotes, reached?.notes ?? []);
      return target;
    },
    targetWithRemotes: () => resolve(project),
    remotes: () => resolver.remotes(),
    checkouts: () => resolver.checkouts(cwd),
    noteProject: (found) => noteReached([found], true),
    everyProject: () => resolver.everyProject(),
    groups: () => resolver.groups(),
  };
}

function noteUnaskedRemotes(target: Target, remotes: string[], notes: Warning[]): void {
  const code = 'remotes_not_asked';
  const message = `Not asked: ${nameSome(remotes)}. Only workspace_search asks remotes, for text and file names.`;
  if (target.projects.length + target.unavailable.length === 0)
    throw new HubError('unsupported_operation', `${target.group} has only remotes. ${message}`);
  if (!notes.some((note) => note.code === code)) notes.push({ code, message });
}
