import { ignoreHubError, type Warning } from '@repohub/core';
import { claimVenueOf, type PlanCall } from '../call.ts';
import type { Judge } from '../proof/judge.ts';
import { missingWorkLines } from '../rendering/index.ts';
import { type ClaimedTask, type Plan, requireTask, type Task } from '../rules/plan.ts';

const MAX_NAMED = 3;

/** Tells a claimant of the tasks that its own rests on, however indirectly, and whose work its worktree lacks. */
export async function dependencyWarnings(
  { tracer }: Judge,
  plan: Plan,
  task: ClaimedTask,
  call: PlanCall<unknown>,
): Promise<Warning[]> {
  const { project, deadline } = claimVenueOf(task.claim, call);
  if (!project || task.dependsOn.length === 0) return [];
  const missing = await tracer
    .missingIn(project, plan, dependenciesOf(plan, task), deadline)
    .catch(ignoreHubError);
  const messages = missing
    ? missingWorkLines([...missing.values()].slice(0, MAX_NAMED), missing.size, 'this worktree')
    : ['Whether this worktree has the work of its dependencies could not be read now.'];
  return messages.map((message) => ({ code: 'dependency_not_merged', message }));
}

/** The nearest come first. */
function dependenciesOf(plan: Plan, task: Task): Task[] {
  const ids = new Set(task.dependsOn);
  for (const id of ids) for (const further of requireTask(plan, id).dependsOn) ids.add(further);
  return Array.from(ids, (id) => requireTask(plan, id));
}
