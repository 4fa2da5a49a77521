import type { Project, Target, ToolCall, Warning } from '@repohub/core';
import type { Plan } from './rules/plan.ts';

/** One call: who makes it, and about what. */
export interface PlanCall<Input> {
  input: Input;
  /** The token. */
  owner: string;
  session: string | undefined;
  parentSession: string | undefined;
  /** Undefined if the call does not say, and the session's plan has to. */
  project: Project | undefined;
  /** All that the token may reach. */
  projects: Project[];
  /** Those that it may reach, but whose folders cannot be served now. */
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
