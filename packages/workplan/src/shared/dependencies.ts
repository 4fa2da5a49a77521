import { ignoreHubError, type Project, type Warning } from '@repohub/core';
import { claimVenueOf, homeOf, type PlanCall } from '../call.ts';
import type { Judge } from '../proof/judge.ts';
import { missingWorkLines } from '../rendering/index.ts';
import { type ClaimedTask, type Plan, requireTask, type Task } from '../rules/plan.ts';

const MAX_NAMED = 3;
const UNKNOWN = 'Whether this worktree has the work of its dependencies could not be read now.';

/** Tells a claimant of the tasks that its own rests on, however indirectly, and whose work its worktree lacks. */
export async function dependencyWarnings(
  judge: Judge,
  plan: Plan,
  task: ClaimedTask,
  call: PlanCall<unknown>,
): Promise<Warning[]> {
  const { project } = claimVenueOf(task.claim, call);
  if (!project || task.dependsOn.length === 0) return [];
  const messages = await describeMissing(
    judge,
    plan,
    dependenciesOf(plan, task),
    project,
    call,
  ).catch(ignoreHubError);
  return (messages ?? [UNKNOWN]).map((message) => ({ code: 'dependency_not_merged', message }));
}

/** What the plan's own worktree has is best taken from there, since its first branch may be gone. */
async function describeMissing(
  { tracer, changes }: Judge,
  plan: Plan,
  tasks: Task[],
  project: Project,
  call: PlanCall<unknown>,
): Promise<string[]> {
  const { deadline } = call;
  const { missingWork } = await tracer.trace(plan, tasks, {
    project,
    deadline,
    isForBuilding: true,
  });
  const first = [...missingWork.values()].slice(0, MAX_NAMED);
  const home = homeOf(plan, call);
  if (home && home.id !== project.id && first.length > 0) {
    const named = first.map(({ taskID }) => requireTask(plan, taskID));
    const [atHome, branch] = await Promise.all([
      tracer.trace(plan, named, { project: home, deadline, isForBuilding: true }),
      changes.checkoutOf(home.root, deadline).branch(),
    ]);
    for (const work of first.filter(({ taskID }) => !atHome.missingWork.has(taskID)))
      Object.assign(work, { worktree: home.alias, branch, wasCommitted: true });
  }
  return missingWorkLines(first, missingWork.size, 'this worktree');
}

/** The nearest come first. */
function dependenciesOf(plan: Plan, task: Task): Task[] {
  const ids = new Set(task.dependsOn);
  for (const id of ids) for (const further of requireTask(plan, id).dependsOn) ids.add(further);
  return Array.from(ids, (id) => requireTask(plan, id));
}
