import type { Project, Target, Warning } from '@repohub/core';
import type { Claim } from './rules/events.ts';
import { isHeld, type Plan, type Task } from './rules/plan.ts';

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

/** A plan is judged on the files of its own worktree, wherever the call comes from. */
export function venueOf(
  plan: Plan,
  call: PlanCall<unknown>,
): { project: Project | undefined; deadline: number } {
  return { project: homeOf(plan, call), deadline: call.deadline };
}

/** A claimant's task is judged on the files of the worktree in which it was claimed. */
export function claimVenueOf(
  claim: Claim,
  { projects, deadline }: PlanCall<unknown>,
): { project: Project | undefined; deadline: number; claim: Claim } {
  return { project: projects.find(({ id }) => id === claim.worktree.id), deadline, claim };
}

/** One task is judged where it is held. Once completed, it is judged there only for a caller who works there. */
export function venueFor(
  plan: Plan,
  task: Task,
  call: PlanCall<unknown>,
): { project: Project | undefined; deadline: number; claim?: Claim } {
  const { claim, completion } = task;
  const wasDoneHere = completion && claim?.worktree.id === call.project?.id;
  return claim && (isHeld(task) || wasDoneHere) ? claimVenueOf(claim, call) : venueOf(plan, call);
}

/** A reader in another worktree must not take the evidence for that of its own files. */
export function otherWorktreeWarnings(plan: Plan, call: PlanCall<unknown>): Warning[] {
  const home = homeOf(plan, call);
  const hasChecks = plan.tasks.some((task) => task.checks.length > 0);
  if (!home || !call.project || home.id === call.project.id || !hasChecks) return [];
  const subject = plan.shared ? "The plan's counts of evidence" : 'Checks and evidence';
  const message = `${subject} concern the files of ${home.alias}, not those of ${call.project.alias}.`;
  return [{ code: 'other_worktree', message }];
}
