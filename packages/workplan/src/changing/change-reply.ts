import { preview } from '@repohub/core';
import { otherWorktreeWarnings, type PlanCall, venueFor, venueOf } from '../call.ts';
import type { Saved } from '../ledger/ledger.ts';
import { changeViewOf, countEvidence, warningsAbout } from '../proof/evidence-views.ts';
import { type Judge, refsOf, type Venue } from '../proof/judge.ts';
import { Judgement } from '../proof/judgement.ts';
import type { ChangeReply, TaskView } from '../replies.ts';
import type { PlanEvent } from '../rules/events.ts';
import {
  currentTask,
  isReady,
  type Plan,
  requireTask,
  statusOf,
  type Task,
} from '../rules/plan.ts';
import { abridged, headOf, taskViewOf } from '../views.ts';

const MAX_NEXT_DESCRIPTION = 400;

/** The reply to a call that changed one task. `known` spares it a second judgement. */
export async function showTask(
  judge: Judge,
  call: PlanCall<{ taskID: string }>,
  { plan, warnings, event }: Saved & { event: PlanEvent | undefined },
  known: Judgement,
): Promise<ChangeReply> {
  const task = requireTask(plan, call.input.taskID);
  // The reply that calls a plan completed also says how much of it is proven.
  const isOver = statusOf(plan) === 'completed';
  const judged = async (tasks: Task[], venue: Venue): Promise<Judgement> => {
    const shown = tasks.filter(({ status }) => status === 'completed');
    const isKnown = refsOf(shown).every((ref) => known.findings.proofs.has(ref));
    const isSameVenue =
      !plan.shared || (tasks.length === 1 && known.findings.claim === venue.claim);
    return isKnown && isSameVenue ? known.of(plan) : judge.judge(plan, shown, venue);
  };
  const venue = venueFor(plan, task, call);
  const whole = isOver ? await judged(plan.tasks, venueOf(plan, call)) : undefined;
  const own = whole && !venue.claim ? whole : await judged([task], venue);
  const isCompletion = event?.type === 'task.completed';
  const { amended: _amended, amendedCount: _count, ...atEnd } = whole ? warningsAbout(whole) : {};
  return {
    ...headOf(plan, [
      ...warnings,
      ...(whole && venue.claim ? otherWorktreeWarnings(plan, call) : []),
    ]),
    task: abridged(taskViewOf(task, own)),
    change: isCompletion ? changeViewOf(own) : undefined,
    nextTask: isCompletion ? nextTaskOf(plan) : undefined,
    ...(whole && { evidence: countEvidence(whole), provenAt: judge.provenAtOf(whole), ...atEnd }),
  };
}

/** With what it must verify and pass, so that the agent can start on it without a read. */
export function nextTaskOf(plan: Plan): TaskView | undefined {
  const task = currentTask(plan) ?? plan.tasks.find((candidate) => isReady(plan, candidate));
  if (!task || plan.shared) return undefined;
  const description = preview(task.description, MAX_NEXT_DESCRIPTION) || undefined;
  const isCut = task.description.length > MAX_NEXT_DESCRIPTION;
  const view = abridged(taskViewOf(task, new Judgement(plan)));
  return { ...view, description, truncated: isCut || view.truncated };
}
