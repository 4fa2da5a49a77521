import { HubError, hashOfSession, jsonBytes, preview } from '@repohub/core';
import { undecided } from '../attachments.ts';
import { homeOf, otherWorktreeWarnings, type PlanCall, venueFor, venueOf } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import { changeViewOf, countEvidence, filled, warningsAbout } from '../proof/evidence-views.ts';
import type { Judgement } from '../proof/judgement.ts';
import type { PlansReply, ReadReply, TaskView, View } from '../replies.ts';
import type { PlanEvent } from '../rules/events.ts';
import { isClosed, isHeld, type Plan, requireTask, type Task, tasksHeldBy } from '../rules/plan.ts';
import type { ListInput, ReadInput } from '../tool-arguments.ts';
import { claimViewOf, eventViewOf, headOf, nameOf, shortened, taskViewOf } from '../views.ts';
import {
  type Cursor,
  DEFAULT_PAGE_BYTES,
  fitting,
  formatCursor,
  parseCursor,
  tooSmall,
} from './pages.ts';

const MAX_NAMED = 5;
const MAX_NAMED_CLAIMS = 20;
const MAX_PAGE_ITEMS = 500;
const DEFAULT_HISTORY_EVENTS = 50;
const WHOLE_TASK_BYTES = 1_048_576;
const PAGED_VIEWS = ['active', 'full', 'history'];

export class Reads {
  constructor(private readonly context: WorkplanContext) {}

  async read(call: PlanCall<ReadInput>): Promise<ReadReply> {
    const { cursor, planID, taskID } = call.input;
    const from = cursor === undefined ? undefined : parseCursor(cursor, call.owner, PAGED_VIEWS);
    const plan = this.context.attachments.forReading(call, from?.subject ?? planID);
    const view =
      (from?.view as View | undefined) ?? call.input.view ?? (taskID ? 'task' : 'summary');
    const head: ReadReply = {
      ...headOf(plan, otherWorktreeWarnings(plan, call)),
      view,
      project: homeOf(plan, call)?.alias,
      updatedAt: plan.updatedAt,
      abandonedBecause: plan.abandonedBecause && preview(plan.abandonedBecause, 200),
    };
    // No watch guards a finished plan's mirrors.
    if (head.status !== 'active') this.context.ledger.mirrors.verifySoon(plan.planID);

    if (view === 'history') return this.history(call, plan, head, from);
    if (view === 'task') return this.task(call, plan, head);
    if (view !== 'summary' && from) return this.tasks(call, plan, head, from.position);
    const live = plan.tasks.filter(({ status }) => status !== 'cancelled');
    const { judge } = this.context;
    const judgement = await judge.judge(plan, live, venueOf(plan, call));
    const summary = { ...head, ...summaryOf(head, judgement, judge.provenAtOf(judgement)) };
    const limit = call.input.byte_limit || DEFAULT_PAGE_BYTES;
    if (view === 'summary') return within(limit, summary);
    // The tasks themselves follow, and should have most of the page.
    const short = cutDown(limit / 2, {
      ...summary,
      next: undefined,
      blocked: undefined,
      claimed: undefined,
    });
    return this.tasks(call, plan, short, 0, judgement);
  }

  list(call: PlanCall<ListInput>): PlansReply {
    const { attachments } = this.context;
    const { cursor } = call.input;
    attachments.refuseSubagent(call, 'SUBAGENT_RESUME_FORBIDDEN');
    const from = cursor === undefined ? undefined : parseCursor(cursor, call.owner, ['list']);
    const project = call.projects.find(({ id }) => id === from?.subject) ?? call.project;
    if (!project) throw undecided(call);

    const all = attachments.listed(call, project);
    const start = from?.position ?? 0;
    const message = this.context.ledger.recoveryAdvice().trim();
    const warnings = message ? [{ code: 'plans_lost', message }] : undefined;
    const reply = {
      project: project.alias,
      plans: [],
      total: all.length,
      next_cursor: null,
      warnings,
    };
    const plans = fitting(all.slice(start), reply, DEFAULT_PAGE_BYTES);
    const next = { subject: project.id, view: 'list', position: start + plans.length };
    return {
      ...reply,
      plans,
      next_cursor: next.position < all.length ? formatCursor(next, call.owner) : null,
    };
  }

  private async task(call: PlanCall<ReadInput>, plan: Plan, head: ReadReply): Promise<ReadReply> {
    const session = call.session && hashOfSession(call.session);
    const id = call.input.taskID ?? (head.current ?? tasksHeldBy(plan, session)[0])?.id;
    if (!id)
      throw new HubError('invalid_argument', 'taskID is required, since no task is in progress.');
    const task = requireTask(plan, id);
    const venue = venueFor(plan, task, call);
    const judgement = await this.context.judge.judge(plan, [task], venue);
    const { objective, constraints } = plan;
    const reply = {
      ...head,
      ...(venue.claim && { warnings: [], project: venue.claim.worktree.alias }),
      ...(venue.claim ? {} : { missingWork: warningsAbout(judgement).missingWork }),
      objective,
      constraints,
      task: taskViewOf(task, judgement),
      change: changeViewOf(judgement),
    };
    // A subagent starts from this view, so it is whole or refused.
    const needed = jsonBytes(reply);
    if (needed > (call.input.byte_limit || WHOLE_TASK_BYTES)) throw tooSmall(needed);
    return reply;
  }

  private async tasks(
    call: PlanCall<ReadInput>,
    plan: Plan,
    head: ReadReply,
    start: number,
    known?: Judgement,
  ): Promise<ReadReply> {
    const isShown = (task: Task): boolean => head.view === 'full' || !isClosed(task);
    const remaining = plan.tasks.slice(start).filter(isShown);
    const candidates = remaining.slice(0, MAX_PAGE_ITEMS);
    const live = candidates.filter(({ status }) => status !== 'cancelled');
    const judgement = known ?? (await this.context.judge.judge(plan, live, venueOf(plan, call)));
    function* views(): Generator<TaskView> {
      for (const task of candidates) yield taskViewOf(task, judgement);
    }
    const limit = call.input.byte_limit || DEFAULT_PAGE_BYTES;
    const tasks = fitting(views(), { ...head, tasks: [] }, limit, shortened);
    const next = remaining[tasks.length];
    const following = next && {
      subject: plan.planID,
      view: head.view,
      position: plan.tasks.indexOf(next),
    };
    return { ...head, tasks, next_cursor: following ? formatCursor(following, call.owner) : null };
  }

  /** Lists events, the newest first. */
  private history(
    call: PlanCall<ReadInput>,
    plan: Plan,
    head: ReadReply,
    from: Cursor | undefined,
  ): ReadReply {
    const { planID, revision } = plan;
    const { byte_limit: limit, taskID: given } = call.input;
    const taskID = from ? from.taskID : given && requireTask(plan, given).id;
    const count = limit ? MAX_PAGE_ITEMS : DEFAULT_HISTORY_EVENTS;
    const lines = this.context.ledger.store.linesDownFrom(
      planID,
      from?.position ?? revision,
      count + 1,
      taskID,
    );
    const views = lines.slice(0, count).map((line) => eventViewOf(JSON.parse(line) as PlanEvent));
    const events = fitting(views, { ...head, events: [] }, limit || DEFAULT_PAGE_BYTES);
    const following = {
      subject: planID,
      view: 'history',
      position: (events.at(-1)?.revision ?? 1) - 1,
      taskID,
    };
    return {
      ...head,
      events,
      next_cursor: lines.length > events.length ? formatCursor(following, call.owner) : null,
    };
  }
}

function summaryOf(
  { ready }: ReadReply,
  judgement: Judgement,
  provenAt: string | undefined,
): Partial<ReadReply> {
  const { plan } = judgement;
  const blocked = plan.tasks.filter((task) => task.status === 'blocked');
  return {
    objective: plan.objective,
    constraints: plan.constraints,
    evidence: countEvidence(judgement),
    provenAt,
    change: changeViewOf(judgement),
    next: ready.slice(0, MAX_NAMED).map((id) => nameOf(requireTask(plan, id))),
    blocked: blocked.slice(0, MAX_NAMED).map(nameOf),
    claimed: filled(
      plan.tasks
        .filter(isHeld)
        .slice(0, MAX_NAMED_CLAIMS)
        .map((task) => ({ ...nameOf(task), ...claimViewOf(task.claim) })),
    ),
    ...warningsAbout(judgement),
  };
}

function within(limit: number, summary: ReadReply): ReadReply {
  const reply = cutDown(limit, summary);
  if (jsonBytes(reply) > limit) throw tooSmall(jsonBytes(reply));
  return reply;
}

/** Drops texts and names until the reply fits, the least needed first. The counts always stay. */
function cutDown(limit: number, summary: ReadReply): ReadReply {
  const { objective = '', constraints = [], staleChecks, doubts } = summary;
  const cuts: Partial<ReadReply>[] = [
    {
      objective: preview(objective, 500),
      constraints: constraints.slice(0, 10).map((text) => preview(text, 200)),
    },
    {
      next: undefined,
      blocked: undefined,
      claimed: undefined,
      missingWork: summary.missingWork?.slice(0, 1),
      change: undefined,
      staleChecks: staleChecks?.slice(0, 1),
      doubts: doubts?.slice(0, 1),
    },
    {
      objective: preview(objective, 80),
      constraints: undefined,
      staleChecks: undefined,
      doubts: undefined,
    },
  ];
  const message = 'Texts were cut to fit. Raise byte_limit.';
  let reply = summary;
  for (const cut of cuts) {
    if (jsonBytes(reply) > limit)
      reply = {
        ...reply,
        ...cut,
        warnings: [...summary.warnings, { code: 'summary_cut', message }],
      };
  }
  return reply;
}
