/** What a host's plugin shows its model before each step, and its person all the time. */

import {
  DEFAULT_TIME_LIMIT_MS,
  HubError,
  type Project,
  projectOf,
  type ToolCall,
  untilDeadline,
} from '@repohub/core';
import type { HostContext, HostIndex, HostPlan, HostProject } from '@repohub/core/hub';
import { jsonSchemaOf, parseArguments } from '@repohub/core/schemas';
import type { SearchService } from '@repohub/search';
import type { ReadReply, WorkplanService } from '@repohub/workplan';
import * as z from 'zod';
import { fitBriefing, renderBriefing } from '../briefing/fit-briefing.ts';
import { defineOperation, type OperationSet } from '../define-operation.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { type Caller, type Injected, splitInjected, toolCallOf } from '../dispatch/tool-call.ts';
import type { Services } from '../services.ts';
import type { ToolSurface } from '../settings/choices.ts';
import { hookOperation } from './hook-events.ts';

/** A model step is waiting, and a busy index thread is no reason to hold it up. */
const INDEX_WAIT_MS = 50;
const MAX_SIBLINGS = 100;

export const contextInput = z.strictObject({
  plan_chars: z.int().min(200).max(100_000).default(8000),
  recent_completed: z.int().min(0).max(100).default(5),
});

export const planInput = z.strictObject({ view: z.enum(['summary', 'full']).default('summary') });

interface Context {
  services: Services;
  dispatcher: Dispatcher;
  caller: Caller;
  /** The profile's choice. */
  toolSurface: ToolSurface;
}

/** What plugins and hooks ask all day long. No model chose these calls, so usage leaves them out. */
export const hostApi = {
  prefix: '/host',
  scope: 'hub.read',
  operations: {
    context: defineOperation({
      input: withInjected(contextInput),
      async handler({ injected, own }, context: Context): Promise<HostContext> {
        const { services, caller, toolSurface } = context;
        const { search, workplan } = services.capabilities;
        const call = callOf(injected, context);
        const { project, refusal } = await locate(call);
        // A subagent reads its root's plan wherever it works.
        const mayHavePlan = project !== undefined || call.parentSession !== undefined;
        const [index, plan] = await Promise.all([
          project && search && indexOf(search, project),
          workplan && mayHavePlan ? planOf(workplan, own, call, project) : undefined,
        ]);
        if (!project) return { refusal, plan, toolSurface };
        // The plugin compares the root with the paths of its own machine.
        const root = services.projects.pathMap.toCaller(
          project.root,
          injected.cwd ?? '',
          caller.principal,
        );
        const described = describeProject({ ...project, root }, call);
        return {
          plan,
          toolSurface,
          project: { ...described, hasSearch: search !== undefined, index },
        };
      },
    }),
    plan: defineOperation({
      input: withInjected(planInput),
      async handler({ injected, own }, context: Context): Promise<{ plan?: ReadReply }> {
        const call = callOf(injected, context);
        const { project } = await locate(call);
        if (!project && !call.parentSession) return {};
        return {
          plan: await context.services.capabilities.workplan?.show(own.view, call, project),
        };
      },
    }),
    hook: hookOperation,
  },
} satisfies OperationSet<Context>;

/** Reads a body as a tool's arguments are read, with the folder and sessions that a plugin adds. */
function withInjected<Input extends z.ZodObject>(
  input: Input,
): z.ZodType<{ injected: Injected; own: z.output<Input> }> {
  const schema = jsonSchemaOf(input);
  return z.unknown().transform((body) => {
    const { injected, own } = splitInjected(body);
    return { injected, own: parseArguments(input, schema, own) };
  });
}

function callOf(injected: Injected, { services: { projects }, caller }: Context): ToolCall {
  const cwd = projects.pathMap.toHub(injected.cwd ?? '', caller.principal);
  return toolCallOf(projects, caller, { ...injected, cwd }, DEFAULT_TIME_LIMIT_MS);
}

async function locate(call: ToolCall): Promise<{ project?: Project; refusal?: string }> {
  try {
    return { project: await projectOf(call) };
  } catch (error) {
    if (!(error instanceof HubError) || error.code === 'invalid_argument') throw error;
    return { refusal: error.message };
  }
}

function describeProject(
  { alias, root, repositoryId }: Project,
  call: ToolCall,
): Omit<HostProject, 'hasSearch'> {
  const all = call.everyProject().projects;
  // A worktree is searched in place of its repository's member of a group.
  const ownAliases = all
    .filter((each) => each.repositoryId === repositoryId)
    .map((each) => each.alias);
  const groups = call
    .groups()
    .filter(({ members }) => members.some((member) => ownAliases.includes(member)));
  const siblings = all.filter((each) => each.repositoryId !== repositoryId).slice(0, MAX_SIBLINGS);
  return {
    alias,
    root,
    groups: groups.map(({ name }) => name),
    siblings: siblings.map((each) => each.alias),
  };
}

async function indexOf(search: SearchService, project: Project): Promise<HostIndex | undefined> {
  const [status] =
    (await untilDeadline(search.status([project]), Date.now() + INDEX_WAIT_MS)) ?? [];
  if (!status) return undefined;
  const { state, files, code } = status;
  return {
    files,
    chunks: code.chunks,
    model: code.model.name,
    layers: { text: state, symbols: code.state, ranking: code.state, vectors: code.vectorState },
  };
}

async function planOf(
  workplan: WorkplanService,
  { plan_chars, recent_completed }: z.output<typeof contextInput>,
  call: ToolCall,
  project: Project | undefined,
): Promise<HostPlan | undefined> {
  try {
    const reminder = await workplan.remind({ recentCompleted: recent_completed }, call, project);
    if (!reminder) return undefined;
    const { part, ...state } = reminder;
    return { ...part.facts, ...state, text: renderBriefing(fitBriefing([part], plan_chars)) };
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    return {
      isActive: false,
      isUnreadable: true,
      text: `The plan cannot be read (${error.code}): ${error.message}`,
    };
  }
}
