/** The plan's part of a briefing. */
import {
  type BriefingHints,
  type BriefingLine,
  type BriefingPart,
  type BriefingSection,
  hashOfSession,
  IMPORTANCE,
  nameSome,
  preview,
  printable,
  untilDeadline,
} from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { claimVenueOf, otherWorktreeWarnings, type PlanCall, venueOf } from './call.ts';
import type { WorkplanContext } from './context.ts';
import { constraintLines, offeredPlans, offerLines } from './offers.ts';
import {
  changeViewOf,
  checkViewOf,
  countEvidence,
  factsAbout,
  warningsAbout,
} from './proof/evidence-views.ts';
import type { Venue } from './proof/judge.ts';
import type { Judgement } from './proof/judgement.ts';
import {
  changeLine,
  checkLine,
  doubtLines,
  missingWorkLines,
  progressLine,
  provenLine,
  staleLine,
} from './rendering/index.ts';
import { lossNotice } from './rules/claims.ts';
import { claimCall } from './rules/decide.ts';
import {
  type ClaimedTask,
  currentTask,
  isClosed,
  isHeld,
  isReady,
  type Plan,
  statusOf,
  type Task,
  tasksHeldBy,
} from './rules/plan.ts';
import { dependencyWarnings } from './shared/dependencies.ts';
import { headOf, nameOf } from './views.ts';

const MAX_LISTED = 8;
const MAX_CHECKS = 3;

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
  isShared?: true;
}

export function hintsOf(context: WorkplanContext, call: Call): BriefingHints {
  const listed = call.project ? context.attachments.listed(call, call.project) : [];
  const endedPlans = listed
    .filter(({ status, worktree, foreign }) => status !== 'active' && !worktree && !foreign)
    .slice(0, MAX_LISTED)
    .map(({ planID, createdAt, updatedAt }) => ({ planID, from: createdAt, to: updatedAt }));
  const attached = context.attachments.attached(call);
  const hasPlan = attached !== undefined && statusOf(attached) === 'active';
  // A new session needs the memos of the plan that it is likely to take up.
  const [plan] = hasPlan ? [attached] : offeredPlans(context, call).plans;
  return { hasPlan, topic: plan && topicOf(plan, call), endedPlans };
}

/** What the agent is working on, in words that memos can be searched for. */
function topicOf(plan: Plan, call: Call): string {
  const task =
    currentTask(plan) ?? heldTaskOf(plan, call) ?? plan.tasks.find((each) => isReady(plan, each));
  return task ? `${task.title} ${task.description} ${plan.objective}` : plan.objective;
}

function heldTaskOf(plan: Plan, { session }: Call): ClaimedTask | undefined {
  return plan.shared && session ? tasksHeldBy(plan, hashOfSession(session))[0] : undefined;
}

/** A claimant is shown its own task. The evidence of a shared plan as a whole concerns only those in its worktree. */
function toJudge(
  plan: Plan,
  call: Call,
  isShown: (task: Task) => boolean,
): { tasks: Task[]; venue: Venue } | undefined {
  const held = heldTaskOf(plan, call);
  if (held) return { tasks: [held], venue: claimVenueOf(held.claim, call) };
  if (plan.shared && call.project && call.project.id !== plan.worktree.id) return undefined;
  return { tasks: plan.tasks.filter(isShown), venue: venueOf(plan, call) };
}

export async function briefPlan(context: WorkplanContext, call: Call): Promise<BriefingPart> {
  const { attachments, judge, overlaps, ledger } = context;
  const plan = attachments.attached(call);
  if (!plan) {
    const text = `${attachments.isSubagent(call) ? 'The main agent' : 'This session'} has no plan.${ledger.recoveryAdvice()}`;
    const lines = [{ text, importance: IMPORTANCE.high }, ...offerLines(context, call)];
    return { sections: [{ name: 'plan', lines }] };
  }
  const job = toJudge(plan, call, ({ status }) => status !== 'cancelled');
  const held = heldTaskOf(plan, call);
  const [judgement, ...warnings] = await Promise.all([
    job && judge.judge(plan, job.tasks, { ...job.venue, wantsChange: true }),
    held ? dependencyWarnings(judge, plan, held, call) : [],
    held ? overlaps.ofTask(call, plan, held) : [],
  ]);
  const part = describePlan(context, call, plan, judgement);
  const lines = warnings
    .flat()
    .map(({ message }) => ({ text: message, importance: IMPORTANCE.urgent }));
  return { ...part, sections: [...part.sections, { name: 'plan', lines }] };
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
  const held = heldTaskOf(plan, call);
  const whole = provenAt || held ? undefined : judgement;
  const evidence = whole && countEvidence(whole);
  const current = held ?? currentTask(plan);
  const ready = (held ? [] : head.ready)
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
    ...(plan.shared ? [] : otherWorktreeWarnings(plan, call)).map(({ message }) => ({
      text: message,
      importance: IMPORTANCE.essential,
    })),
    { text: `Objective: ${preview(plan.objective, 300)}`, importance: IMPORTANCE.high },
    ...constraintLines(plan),
    ...provenLine({ provenAt }).map((text) => ({ text, importance: IMPORTANCE.high })),
    ...(current ? currentLines(current, judgement) : []),
    ...(judgement && !provenAt ? groundLines(judgement) : []),
    ...(plan.shared && head.status === 'active' ? sharedLines(plan, call, held) : []),
    ...listed('Ready', ready),
    ...listed('Blocked', blocked),
    ...(head.status === 'active' ? [] : offerLines(context, call)),
  ];
  const omitted =
    (held ? 0 : head.readyCount - ready.length) + Math.max(0, blocked.length - MAX_LISTED);
  return {
    facts: { planID: plan.planID, revision: plan.revision },
    sections: [{ name: 'plan', lines, omitted }, ...(whole ? warningSections(whole) : [])],
  };
}

function sharedLines(plan: Plan, { session }: Call, own: Task | undefined): BriefingLine[] {
  const hash = session && hashOfSession(session);
  const lost = plan.tasks.filter((task) => hash && !isClosed(task) && task.lostBy?.includes(hash));
  const others = plan.tasks.filter(isHeld).filter((task) => task !== own);
  const next = !own && plan.tasks.some((task) => isReady(plan, task));
  return [
    ...lost
      .slice(0, MAX_LISTED)
      .map((task) => ({ text: lossNotice(plan, task), importance: IMPORTANCE.urgent })),
    ...(next
      ? [{ text: `To take the next task: ${claimCall(plan)}`, importance: IMPORTANCE.high }]
      : []),
    ...others.slice(0, MAX_LISTED).map((task) => ({
      text: `Held in ${printable(task.claim.worktree.alias)}: ${task.id} ${nameOf(task).title}`,
      importance: IMPORTANCE.low,
    })),
  ];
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
  const believed = (judgement.findings.claim ? [] : judgement.plan.tasks).filter((task) =>
    ['proven', 'doubtful'].includes(judgement.evidenceOf(task)),
  );
  const byRef = new Map(
    believed.flatMap((task) => task.checks.map((check) => [check.ref, { task, check }])),
  );
  const change = changeViewOf(judgement);
  const texts = [
    ...[...byRef.values()]
      .slice(0, MAX_CHECKS)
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
    missingWork = [],
    missingWorkCount = 0,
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
      lines: ranked([
        ...missingWorkLines(missingWork, missingWorkCount, 'this worktree'),
        ...staleChecks.map(staleLine),
      ]),
      omitted: staleCheckCount - staleChecks.length,
    },
  ];
}

/** The plan as a host shows it to its model before each step. */
export async function remind(
  context: WorkplanContext,
  call: PlanCall<ReminderInput>,
): Promise<Reminder | undefined> {
  const plan = context.attachments.attached(call);
  if (!plan) {
    const lines = offerLines(context, call);
    if (lines.length === 0) return undefined;
    const none = { text: 'This session has no plan.', importance: IMPORTANCE.high };
    return { part: { sections: [{ name: 'plan', lines: [none, ...lines] }] }, isActive: false };
  }

  const current = currentTask(plan);
  const job = toJudge(plan, call, (task) => task === current || task.status === 'completed');
  const judgement = job && (await judgeQuickly(context, plan, job));
  const part = describePlan(context, call, plan, judgement);
  const isOfWhole = judgement && !judgement.findings.claim && !context.judge.provenAtOf(judgement);
  const lines = [
    ...recentLines(plan, call.input.recentCompleted, isOfWhole ? judgement : undefined),
    ...(job && !judgement ? [UNJUDGED] : []),
  ];
  part.sections.push({ name: 'plan', lines });
  return { part, isActive: statusOf(plan) === 'active', isShared: plan.shared };
}

async function judgeQuickly(
  context: WorkplanContext,
  plan: Plan,
  { tasks, venue }: { tasks: Task[]; venue: Venue },
): Promise<Judgement | undefined> {
  const key = `${plan.planID} ${venue.project?.id}`;
  const timesLate = lateness.get(key) ?? 0;
  if (timesLate >= MAX_TIMES_LATE) return undefined;
  const judging = context.judge.judge(plan, tasks, venue);
  const judgement = await untilDeadline(judging, Date.now() + EVIDENCE_WAIT_MS);
  lateness.set(key, judgement ? 0 : timesLate + 1);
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
