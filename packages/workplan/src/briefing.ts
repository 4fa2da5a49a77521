/** The plan's part of a briefing. */
import { type BriefingLine, type BriefingPart, IMPORTANCE, nameSome, preview } from '@repohub/core';
import type { PlanCall } from './call.ts';
import type { WorkplanContext } from './context.ts';
import { checkLine, progressLine } from './rendering/lines.ts';
import { prepareCall } from './rules/check-refs.ts';
import { resumeCall } from './rules/decide.ts';
import { currentTask, isReady, type Plan, statusOf, type Task } from './rules/plan.ts';
import { checkViewOf, countEvidence, doubtsAbout, type Judgements } from './views/evidence.ts';
import { headOf, nameOf } from './views/listing.ts';

const MAX_LISTED = 8;
const MAX_OFFERED = 3;

type Call = PlanCall<null>;

/** What the agent is working on, in words that memos can be searched for. */
export function topicOf({ attachments }: WorkplanContext, call: Call): string | undefined {
  const plan = attachments.attached(call);
  if (!plan || statusOf(plan) !== 'active') return undefined;
  const task = currentTask(plan) ?? plan.tasks.find((candidate) => isReady(plan, candidate));
  return task ? `${task.title} ${task.description}` : plan.objective;
}

export async function briefPlan(context: WorkplanContext, call: Call): Promise<BriefingPart> {
  const plan = context.attachments.attached(call);
  if (!plan) return { sections: [{ name: 'plan', lines: offers(context, call, true) }] };

  const judgements = await context.judge(
    plan,
    plan.tasks.filter(({ status }) => status !== 'cancelled'),
    call,
  );
  const head = headOf(plan);
  const current = currentTask(plan);
  const ready = head.ready
    .slice(0, MAX_LISTED)
    .map((id) => plan.tasks.find((task) => task.id === id) as Task);
  const blocked = plan.tasks.filter((task) => task.status === 'blocked');
  const listed = (label: string, tasks: Task[]): BriefingLine[] =>
    tasks
      .slice(0, MAX_LISTED)
      .map(nameOf)
      .map(({ id, title, reason }, at) => ({
        text: `${label} ${id} ${title}${reason ? `: ${reason}` : ''}`,
        importance: at === 0 ? IMPORTANCE.high : IMPORTANCE.low,
      }));

  const lines: BriefingLine[] = [
    {
      text: progressLine({ ...head, evidence: countEvidence(plan, judgements) }),
      importance: IMPORTANCE.essential,
    },
    { text: `Objective: ${preview(plan.objective, 300)}`, importance: IMPORTANCE.high },
    ...plan.constraints.map((text) => ({
      text: `Constraint: ${preview(text, 200)}`,
      importance: IMPORTANCE.normal,
    })),
    ...(current ? currentLines(current, judgements) : []),
    ...listed('Ready', ready),
    ...listed('Blocked', blocked),
    ...(head.status === 'active' ? [] : offers(context, call, false)),
  ];
  const omitted = head.readyCount - ready.length + Math.max(0, blocked.length - MAX_LISTED);
  return {
    facts: { planID: plan.planID, revision: plan.revision },
    sections: [
      { name: 'plan', lines, omitted },
      { name: 'stale', lines: doubtLines(plan, judgements) },
    ],
  };
}

function currentLines(task: Task, judgements: Judgements): BriefingLine[] {
  const detail = (label: string, text: string): BriefingLine[] =>
    text
      ? [{ text: `${task.id} ${label}: ${preview(text, 400)}`, importance: IMPORTANCE.normal }]
      : [];
  return [
    { text: `Current ${task.id} ${nameOf(task).title}`, importance: IMPORTANCE.essential },
    ...detail('is', task.description),
    ...detail('notes', task.notes),
    ...detail('must verify', task.verification.join('; ')),
    ...task.checks.flatMap((check) => detail('check', checkLine(checkViewOf(check, judgements)))),
  ];
}

function doubtLines(plan: Plan, judgements: Judgements): BriefingLine[] {
  const { staleChecks = [], amended, amendedCount } = doubtsAbout(plan, judgements);
  const lines = staleChecks.map(
    (check) =>
      `${nameSome(check.tasks, check.taskCount)}: ${checkLine(check)} Call ${prepareCall(check.check)}`,
  );
  if (amended)
    lines.push(`${nameSome(amended, amendedCount)}: a check was removed, or its manifest changed.`);
  return lines.map((text) => ({ text, importance: IMPORTANCE.high }));
}

function offers(context: WorkplanContext, call: Call, saysNone: boolean): BriefingLine[] {
  const isSubagent = context.attachments.isSubagent(call);
  const plans = call.project && !isSubagent ? context.attachments.listed(call, call.project) : [];
  const resumable = plans.filter((plan) => plan.resumable);
  const lines = resumable.slice(0, MAX_OFFERED).map((plan, at) => ({
    text: `To go on with ${JSON.stringify(preview(plan.objective, 100))} (${plan.progress.completed} of ${plan.progress.total} completed): ${resumeCall(plan)}`,
    importance: at === 0 ? IMPORTANCE.essential : IMPORTANCE.normal,
  }));
  if (resumable.length > MAX_OFFERED) {
    lines.push({
      text: `workplan_list has ${resumable.length - MAX_OFFERED} more.`,
      importance: IMPORTANCE.normal,
    });
  }
  const none = isSubagent ? 'The main agent has no plan.' : 'This session has no plan.';
  return saysNone ? [{ text: none, importance: IMPORTANCE.high }, ...lines] : lines;
}
