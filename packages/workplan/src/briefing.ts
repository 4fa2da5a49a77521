/** The plan's part of a briefing. */
import {
  type BriefingHints,
  type BriefingLine,
  type BriefingPart,
  type BriefingSection,
  IMPORTANCE,
  nameSome,
  preview,
  untilDeadline,
} from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { transferNotice } from './attachments.ts';
import { otherWorktreeWarnings, type PlanCall, venueOf } from './call.ts';
import type { WorkplanContext } from './context.ts';
import {
  changeViewOf,
  checkViewOf,
  countEvidence,
  factsAbout,
  warningsAbout,
} from './proof/evidence-views.ts';
import type { Judgement } from './proof/judgement.ts';
import {
  changeLine,
  checkLine,
  doubtLines,
  dueCount,
  progressLine,
  provenLine,
  staleLine,
} from './rendering/index.ts';
import { resumeCall } from './rules/decide.ts';
import { currentTask, isReady, type Plan, statusOf, type Task } from './rules/plan.ts';
import { headOf, nameOf } from './views.ts';

const MAX_LISTED = 8;
const MAX_OFFERED = 3;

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

type Call = PlanCall<unknown>;

export interface ReminderInput {
  recentCompleted: number;
}

export interface Reminder {
  part: BriefingPart;
  isActive: boolean;
}

export function hintsOf(context: WorkplanContext, call: Call): BriefingHints {
  const listed = call.project ? context.attachments.listed(call, call.project) : [];
  const endedPlans = listed
    .filter(({ resumable }) => !resumable)
    .slice(0, MAX_LISTED)
    .map(({ planID, createdAt, updatedAt }) => ({ planID, from: createdAt, to: updatedAt }));
  const topic = topicOf(context, call);
  return { hasPlan: topic !== undefined, topic, endedPlans };
}

/** What the agent is working on, in words that memos can be searched for. */
function topicOf({ attachments }: WorkplanContext, call: Call): string | undefined {
  const plan = attachments.attached(call);
  if (!plan || statusOf(plan) !== 'active') return undefined;
  const task = currentTask(plan) ?? plan.tasks.find((candidate) => isReady(plan, candidate));
  return task ? `${task.title} ${task.description}` : plan.objective;
}

export async function briefPlan(context: WorkplanContext, call: Call): Promise<BriefingPart> {
  const plan = context.attachments.attached(call);
  if (!plan) return { sections: [{ name: 'plan', lines: offers(context, call, true) }] };
  const live = plan.tasks.filter(({ status }) => status !== 'cancelled');
  return describePlan(
    context,
    call,
    plan,
    await context.judge.judge(plan, live, { ...venueOf(plan, call), wantsChange: true }),
  );
}

/** Without a judgement, it says nothing of evidence. */
function describePlan(
  context: WorkplanContext,
  call: Call,
  plan: Plan,
  judgement: Judgement | undefined,
): BriefingPart {
  const head = headOf(plan);
  const provenAt = judgement && context.judge.provenAtOf(judgement);
  // Once all of a finished plan has held, later work is not its concern.
  const evidence = judgement && !provenAt ? countEvidence(judgement) : undefined;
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
      text: progressLine({ ...head, evidence }),
      importance: IMPORTANCE.essential,
    },
    ...otherWorktreeWarnings(plan, call).map(({ message }) => ({
      text: message,
      importance: IMPORTANCE.essential,
    })),
    { text: `Objective: ${preview(plan.objective, 300)}`, importance: IMPORTANCE.high },
    ...plan.constraints.map((text) => ({
      text: `Constraint: ${preview(text, 200)}`,
      importance: IMPORTANCE.normal,
    })),
    ...provenLine({ provenAt }).map((text) => ({ text, importance: IMPORTANCE.high })),
    ...(current ? currentLines(current, judgement) : []),
    ...(judgement && !provenAt ? groundLines(judgement) : []),
    ...listed('Ready', ready),
    ...listed('Blocked', blocked),
    ...(head.status === 'active' ? [] : offers(context, call, false)),
  ];
  const omitted = head.readyCount - ready.length + Math.max(0, blocked.length - MAX_LISTED);
  return {
    facts: { planID: plan.planID, revision: plan.revision },
    sections: [
      { name: 'plan', lines, omitted },
      ...(judgement && !provenAt ? warningSections(judgement) : []),
    ],
  };
}

function currentLines(task: Task, judgement: Judgement | undefined): BriefingLine[] {
  const detail = (label: string, text: string): BriefingLine[] =>
    text
      ? [{ text: `${task.id} ${label}: ${preview(text, 400)}`, importance: IMPORTANCE.normal }]
      : [];
  return [
    { text: `Current ${task.id} ${nameOf(task).title}`, importance: IMPORTANCE.essential },
    ...detail('is', task.description),
    ...detail('notes', task.notes),
    ...detail('must verify', task.verification.join('; ')),
    ...task.checks.flatMap((check) =>
      detail('check', judgement ? checkLine(checkViewOf(task, check, judgement)) : check.ref),
    ),
  ];
}

/** Why the completed tasks are believed: each check once, and the change. */
function groundLines(judgement: Judgement): BriefingLine[] {
  const believed = judgement.plan.tasks.filter((task) =>
    ['proven', 'doubtful'].includes(judgement.evidenceOf(task)),
  );
  const byRef = new Map(
    believed.flatMap((task) => task.checks.map((check) => [check.ref, { task, check }])),
  );
  const change = changeViewOf(judgement);
  const texts = [
    ...[...byRef.values()]
      .slice(0, MAX_OFFERED)
      .map(({ task, check }) => checkLine(checkViewOf(task, check, judgement))),
    ...(change?.fileCount ? [changeLine(change)] : []),
    ...factsAbout(believed, judgement).slice(0, MAX_LISTED),
  ];
  return texts.map((text) => ({ text: preview(text, 400), importance: IMPORTANCE.low }));
}

function warningSections(judgement: Judgement): BriefingSection[] {
  const warnings = warningsAbout(judgement);
  const {
    staleChecks = [],
    staleCheckCount = 0,
    doubts,
    doubtfulTasks = [],
    amended,
    amendedCount,
  } = warnings;
  const ranked = (texts: string[]): BriefingLine[] =>
    texts.map((text, at) => ({ text, importance: at === 0 ? IMPORTANCE.urgent : IMPORTANCE.high }));
  const [first, ...others] = doubtLines(doubts);
  const doubtTexts = [
    ...(first
      ? [`${nameSome(doubtfulTasks, countEvidence(judgement).doubtful)}: ${first}`, ...others]
      : []),
    ...(amended
      ? [`${nameSome(amended, amendedCount)}: a check was removed, or its manifest changed.`]
      : []),
  ];
  return [
    { name: 'doubts', lines: ranked(doubtTexts) },
    {
      name: 'stale',
      lines: ranked(staleChecks.map(staleLine)),
      omitted: staleCheckCount - staleChecks.length,
    },
  ];
}

function offers(context: WorkplanContext, call: Call, saysNone: boolean): BriefingLine[] {
  const isSubagent = context.attachments.isSubagent(call);
  const plans = call.project && !isSubagent ? context.attachments.listed(call, call.project) : [];
  const resumable = plans.filter((plan) => plan.resumable);
  const taken = context.attachments.takenFrom(call);
  const offered = resumable.filter((plan) => plan.planID !== taken?.planID);
  const lines = offered.slice(0, MAX_OFFERED).map((plan, at) => ({
    text: `To go on with ${JSON.stringify(preview(plan.objective, 100))} (${plan.progress.completed} of ${dueCount(plan.progress)} completed): ${resumeCall(plan)}`,
    importance: at === 0 ? IMPORTANCE.essential : IMPORTANCE.normal,
  }));
  if (offered.length > MAX_OFFERED) {
    lines.push({
      text: `workplan_list has ${offered.length - MAX_OFFERED} more.`,
      importance: IMPORTANCE.normal,
    });
  }
  if (taken) lines.unshift({ text: transferNotice(taken), importance: IMPORTANCE.essential });
  const none = `${isSubagent ? 'The main agent' : 'This session'} has no plan.${context.ledger.recoveryAdvice()}`;
  return saysNone ? [{ text: none, importance: IMPORTANCE.high }, ...lines] : lines;
}

/** The plan as a host shows it to its model before each step. */
export async function remind(
  context: WorkplanContext,
  call: PlanCall<ReminderInput>,
): Promise<Reminder | undefined> {
  const plan = context.attachments.attached(call);
  if (!plan) {
    const lines = offers(context, call, false);
    if (lines.length === 0) return undefined;
    const none = { text: 'This session has no plan.', importance: IMPORTANCE.high };
    return { part: { sections: [{ name: 'plan', lines: [none, ...lines] }] }, isActive: false };
  }

  const judgement = await judgeQuickly(context, plan, call);
  const part = describePlan(context, call, plan, judgement);
  const isSettled = judgement && context.judge.provenAtOf(judgement);
  const lines = [
    ...recentLines(plan, call.input.recentCompleted, isSettled ? undefined : judgement),
    ...(judgement ? [] : [UNJUDGED]),
  ];
  part.sections.push({ name: 'plan', lines });
  return { part, isActive: statusOf(plan) === 'active' };
}

async function judgeQuickly(
  context: WorkplanContext,
  plan: Plan,
  call: Call,
): Promise<Judgement | undefined> {
  const timesLate = lateness.get(plan.planID) ?? 0;
  if (timesLate >= MAX_TIMES_LATE) return undefined;
  const current = currentTask(plan);
  const shown = plan.tasks.filter((task) => task === current || task.status === 'completed');
  const judgement = await untilDeadline(
    context.judge.judge(plan, shown, venueOf(plan, call)),
    Date.now() + EVIDENCE_WAIT_MS,
  );
  lateness.set(plan.planID, judgement ? 0 : timesLate + 1);
  return judgement;
}

function recentLines(
  { tasks }: Plan,
  count: number,
  judgement: Judgement | undefined,
): BriefingLine[] {
  return tasks
    .filter(({ status }) => status === 'completed')
    .sort((left, right) => (right.completion?.at ?? '').localeCompare(left.completion?.at ?? ''))
    .slice(0, count)
    .map((task) => {
      const evidence = judgement ? ` (${judgement.evidenceOf(task)})` : '';
      return {
        text: `Completed ${task.id}${evidence} ${nameOf(task).title}`,
        importance: IMPORTANCE.low,
      };
    });
}
