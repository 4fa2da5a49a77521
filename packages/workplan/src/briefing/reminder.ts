/** The plan as a host shows it to its model before each step. */
import { type BriefingLine, type BriefingPart, IMPORTANCE, untilDeadline } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import type { PlanCall } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import { currentTask, type Plan, statusOf } from '../rules/plan.ts';
import { evidenceOf, type Proofs } from '../views/evidence.ts';
import { nameOf } from '../views/listing.ts';
import { describePlan, offers } from './briefing.ts';

/** Judging looks at every input of a check, which in a large tree no model step should wait for. */
const EVIDENCE_WAIT_MS = 100;
/** A plan whose judging is late this many times in a row is not judged for a minute. */
const MAX_TIMES_LATE = 3;
const UNJUDGED: BriefingLine = {
  text: 'Evidence was not judged for this note. workplan_read says what is proven or stale.',
  importance: IMPORTANCE.essential,
};

/** How often in a row each plan's judging was late. One delay may be only a cold cache. */
const lateness = new LRUCache<string, number>({ max: 1000, ttl: 60_000 });

export interface ReminderInput {
  recentCompleted: number;
}

export interface Reminder {
  part: BriefingPart;
  isActive: boolean;
}

export async function remind(
  context: WorkplanContext,
  asked: PlanCall<ReminderInput>,
): Promise<Reminder | undefined> {
  const call = { ...asked, input: null };
  const plan = context.attachments.attached(call);
  if (!plan) {
    const lines = offers(context, call, false);
    if (lines.length === 0) return undefined;
    const none = { text: 'This session has no plan.', importance: IMPORTANCE.high };
    return { part: { sections: [{ name: 'plan', lines: [none, ...lines] }] }, isActive: false };
  }

  const proofs = await judgeQuickly(context, plan, call);
  const part = describePlan(context, call, plan, proofs);
  const lines = [
    ...recentLines(plan, asked.input.recentCompleted, proofs),
    ...(proofs ? [] : [UNJUDGED]),
  ];
  part.sections.push({ name: 'plan', lines });
  return { part, isActive: statusOf(plan) === 'active' };
}

async function judgeQuickly(
  context: WorkplanContext,
  plan: Plan,
  call: PlanCall<null>,
): Promise<Proofs | undefined> {
  const timesLate = lateness.get(plan.planID) ?? 0;
  if (timesLate >= MAX_TIMES_LATE) return undefined;
  const current = currentTask(plan);
  const shown = plan.tasks.filter((task) => task === current || task.status === 'completed');
  const proofs = await untilDeadline(
    context.judge(plan, shown, call),
    Date.now() + EVIDENCE_WAIT_MS,
  );
  lateness.set(plan.planID, proofs ? 0 : timesLate + 1);
  return proofs;
}

function recentLines({ tasks }: Plan, count: number, proofs: Proofs | undefined): BriefingLine[] {
  return tasks
    .filter(({ status }) => status === 'completed')
    .sort((left, right) => (right.completion?.at ?? '').localeCompare(left.completion?.at ?? ''))
    .slice(0, count)
    .map((task) => {
      const evidence = proofs ? ` (${evidenceOf(task, proofs)})` : '';
      return {
        text: `Completed ${task.id}${evidence} ${nameOf(task).title}`,
        importance: IMPORTANCE.low,
      };
    });
}
