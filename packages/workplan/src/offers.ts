/** What a briefing tells a session of the plans that it could take up. */
import { type BriefingLine, IMPORTANCE, preview } from '@repohub/core';
import { transferNotice } from './attachments.ts';
import type { PlanCall } from './call.ts';
import type { WorkplanContext } from './context.ts';
import { dueCount, provenanceText } from './rendering/index.ts';
import { claimCall, resumeCall } from './rules/decide.ts';
import { isHeld, isReady, type Plan, progressOf, statusOf } from './rules/plan.ts';

const MAX_OFFERED = 3;

type Call = PlanCall<unknown>;

/** The first few, of which the first is the likeliest, and how many there are. */
export function offeredPlans(
  { attachments, ledger, judge }: WorkplanContext,
  call: Call,
): { plans: Plan[]; count: number } {
  if (!call.project) return { plans: [], count: 0 };
  const taken = attachments.takenFrom(call);
  const listed = attachments.isSubagent(call) ? [] : attachments.listed(call, call.project);
  const ids = new Set([
    ...listed.filter(({ resumable }) => resumable).map(({ planID }) => planID),
    ...ledger.sharedIn([call.project]).map(({ planID }) => planID),
  ]);
  const latest = listed.find(({ worktree }) => !worktree);
  const finished = latest?.shared && latest.status === 'completed' && ledger.find(latest.planID);
  if (finished && !latest.attached && !judge.store.provenAtOf(finished)) ids.add(finished.planID);
  if (taken && !taken.shared) ids.delete(taken.planID);
  // A teammate's plan is not what a session here is likely to go on with.
  const imported = new Set(listed.filter(({ foreign }) => foreign).map(({ planID }) => planID));
  const plans = [...ids]
    .sort((left, right) => Number(imported.has(left)) - Number(imported.has(right)))
    .slice(0, MAX_OFFERED)
    .map((id) => ledger.find(id) as Plan);
  return { plans, count: ids.size };
}

export function offerLines(context: WorkplanContext, call: Call): BriefingLine[] {
  const { plans, count } = offeredPlans(context, call);
  const taken = context.attachments.takenFrom(call);
  const lines = plans.flatMap((plan, at) => [
    ...offersOf(plan, call, context.attachments.isSubagent(call)).map((text) => ({
      text,
      importance: at === 0 ? IMPORTANCE.essential : IMPORTANCE.normal,
    })),
    ...(at === 0 ? constraintLines(plan, 'Its constraint') : []),
  ]);
  if (count > plans.length)
    lines.push({
      text: `workplan_list has ${count - plans.length} more.`,
      importance: IMPORTANCE.normal,
    });
  if (taken) lines.unshift({ text: transferNotice(taken), importance: IMPORTANCE.essential });
  return lines;
}

export function constraintLines({ constraints }: Plan, label = 'Constraint'): BriefingLine[] {
  return constraints.map((text) => ({
    text: `${label}: ${preview(text, 200)}`,
    importance: IMPORTANCE.normal,
  }));
}

function offersOf(plan: Plan, { project }: Call, isSubagent: boolean): string[] {
  const progress = progressOf(plan);
  const objective = JSON.stringify(preview(plan.objective, 100)) + provenanceText(plan);
  const done = `${progress.completed} of ${dueCount(progress)} completed`;
  if (!plan.shared || plan.owner === null)
    return [`To go on with ${objective} (${done}): ${resumeCall(plan)}`];

  const isHome = project?.id === plan.worktree.id && !isSubagent;
  const lead = isHome
    ? [`To take over as its owner, who merges the work: ${resumeCall(plan)}`]
    : [];
  if (statusOf(plan) === 'completed') {
    const read = `workplan_read ${JSON.stringify({ planID: plan.planID })}`;
    return [
      `The shared plan ${objective} is completed, and not proven here. ${read} says what is left.`,
      ...lead,
    ];
  }
  const ready = plan.tasks.filter((task) => isReady(plan, task)).length;
  const heldHere = plan.tasks
    .filter(isHeld)
    .filter(({ claim }) => claim.worktree.id === project?.id);
  return [
    `To work on the shared plan ${objective} (${done}, ${ready} ready): ${claimCall(plan)}`,
    ...lead,
    ...(isSubagent ? [] : heldHere.slice(0, 1)).map(
      ({ id }) =>
        `Another session holds ${id} in this worktree. Only if that was you: ${claimCall(plan, { taskID: id, reason: '…' })}`,
    ),
  ];
}
