import {
  hasCode,
  type Project,
  projectOf,
  type Target,
  type ToolCall,
  targetFields,
  type Warning,
} from '@repohub/core';
import * as z from 'zod';
import type { Plan } from './rules/plan.ts';

/** Judging a check may have to read all its inputs. */
export const TIME_LIMIT_MS = 30_000;

/** The arguments that reads and changes share. */
export const planFields = {
  project: targetFields.project,
  planID: z.string().max(64),
  taskID: z.string().max(32),
};

/** One call: who makes it, and about what. */
export interface PlanCall<Input> {
  input: Input;
  /** The principal. */
  owner: string;
  session: string | undefined;
  parentSession: string | undefined;
  /** Undefined if the call names none. The session's plan then decides. */
  project: Project | undefined;
  /** The projects that the principal may reach. */
  projects: Project[];
  /** The projects that it may reach, but whose folders cannot be served now. */
  unavailable: Target['unavailable'];
  deadline: number;
}

export function homeOf({ worktree }: Plan, { projects }: PlanCall<unknown>): Project | undefined {
  return projects.find((project) => project.id === worktree.id);
}

/** A reader in another worktree must not take the evidence for that of its own files. */
export function otherWorktreeWarnings(plan: Plan, call: PlanCall<unknown>): Warning[] {
  const home = homeOf(plan, call);
  const hasChecks = plan.tasks.some((task) => task.checks.length > 0);
  if (!home || !call.project || home.id === call.project.id || !hasChecks) return [];
  const message = `Checks and evidence concern the files of ${home.alias}, not those of ${call.project.alias}.`;
  return [{ code: 'other_worktree', message }];
}

export function planCallOf<Input>(
  input: Input,
  call: ToolCall,
  project: Project | undefined,
): PlanCall<Input> {
  const { owner, session, parentSession, deadline } = call;
  const { projects, unavailable } = call.everyProject();
  return { input, owner, session, parentSession, project, projects, unavailable, deadline };
}

/** Makes a tool's handler of a function that takes a `PlanCall`. */
export function handlerFor<Input, Reply>(
  handle: (call: PlanCall<Input>) => Promise<Reply>,
): (input: Input, call: ToolCall) => Promise<Reply> {
  return async (input, call) => handle(planCallOf(input, call, await namedProject(call)));
}

/** Undefined if the call does not say which project it means. */
async function namedProject(call: ToolCall): Promise<Project | undefined> {
  try {
    return await projectOf(call);
  } catch (error) {
    const isAnywhere = call.parentSession !== undefined && hasCode(error, 'project_not_registered');
    const isUndecided = hasCode(error, 'scope_required') && call.everyProject().projects.length > 0;
    if (isAnywhere || isUndecided) return undefined;
    throw error;
  }
}
