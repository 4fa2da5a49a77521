/** The dashboard's list of plans, and all that its page for one plan needs. */

import { type ChangedFile, HubError, type Project } from '@repohub/core';
import { claimVenueOf, homeOf, type PlanCall, venueOf } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import type { Change } from '../proof/change.ts';
import { countEvidence } from '../proof/evidence-views.ts';
import type { Reviews } from '../proof/reviews.ts';
import { standingText, testsText } from '../rendering/index.ts';
import type { PlanListing, ReportedConcern, TaskView } from '../replies.ts';
import { reportMarkdown } from '../report/index.ts';
import { type Plan, type PlanStatus, requireTask, type Task } from '../rules/plan.ts';
import { taskViewOf } from '../views.ts';
import { changedPathsOf, diffOf, excerptOf } from './diffs.ts';
import type {
  ClaimReview,
  FileDiff,
  PlanCard,
  PlanReview,
  ReviewedConcern,
  ReviewedTask,
} from './replies.ts';

const MAX_CONCERNS = 100;
const MAX_EXPLANATIONS = 5;

interface CardQuery {
  status?: PlanStatus;
  /** Part of the objective, or an id. */
  text?: string;
  offset: number;
  count: number;
}

/** With `taskID`, it means the worktree in which that task was claimed. */
interface Place {
  planID: string;
  taskID?: string;
  base?: string;
}

export class PlanPages {
  constructor(
    private readonly context: WorkplanContext,
    private readonly reviews: Reviews,
  ) {}

  /** The active plans come first, and then the last updated. Each card on the page is judged. */
  async cards(call: PlanCall<CardQuery>): Promise<{ plans: PlanCard[]; total: number }> {
    const { status, text = '', offset, count } = call.input;
    const scope = call.project ? [call.project] : call.projects;
    const isDone = (listing: PlanListing): number => Number(listing.status !== 'active');
    const fitting = [...new Set(scope.map(({ repositoryId }) => repositoryId))]
      .flatMap((id) => this.context.ledger.store.ofRepository(id))
      .map(({ listing }) => listing)
      .filter((listing) => listing.status === (status ?? listing.status))
      .filter(({ planID, objective }) =>
        `${planID} ${objective}`.toLowerCase().includes(text.toLowerCase()),
      )
      .sort(
        (left, right) =>
          isDone(left) - isDone(right) || right.updatedAt.localeCompare(left.updatedAt),
      );
    const page = fitting.slice(offset, offset + count);
    const plans = await Promise.all(page.map((listing) => this.cardOf(listing, call)));
    return { plans, total: fitting.length };
  }

  async review(given: PlanCall<Place>): Promise<PlanReview> {
    const plan = this.context.attachments.named(given, given.input.planID);
    const call = { ...given, project: worktreeFor(plan, given) };
    const judged = await this.reviews.judgeWhole(call);
    const report = await this.reviews.reportOn(judged, call);
    const { project, judgement } = judged;
    const { tasks } = judgement.plan;
    const change = judgement.findings.scrutiny?.change;
    const changed = new Map(change?.files.map((file) => [file.path, file]));
    const files = change && (await changedPathsOf(change));
    return {
      ...report,
      project: project.alias,
      isOrphaned: project.id !== plan.worktree.id,
      base: call.input.base,
      updatedAt: plan.updatedAt,
      constraints: plan.constraints,
      abandonedBecause: plan.abandonedBecause,
      concerns: report.concerns
        .toSorted((left, right) => Number(!!left.accepted) - Number(!!right.accepted))
        .slice(0, MAX_CONCERNS)
        .map((concern) => reviewedConcern(concern, changed.get(concern.file ?? ''), tasks)),
      concernCount: report.concerns.length,
      tasks: report.tasks.map((view) => reviewedTask(view, judgement.plan)),
      files,
      protectedGlobs: this.context.judge.store.protectedIn(project.repositoryId),
      markdown: reportMarkdown(report),
    };
  }

  async reviewClaim(call: PlanCall<Place & { taskID: string }>): Promise<ClaimReview> {
    const plan = this.context.attachments.named(call, call.input.planID);
    const task = requireTask(plan, call.input.taskID);
    const { project, change } = await this.changeAt(call);
    const venue = task.claim ? claimVenueOf(task.claim, call) : venueOf(plan, call);
    const judgement = await this.context.judge.judge(plan, [task], venue);
    return {
      project: project.alias,
      task: reviewedTask(taskViewOf(task, judgement), plan),
      files: change && (await changedPathsOf(change)),
    };
  }

  async diff(call: PlanCall<Place & { path: string }>): Promise<FileDiff> {
    const { path } = call.input;
    const { change } = await this.changeAt(call);
    const file = change?.files.find((each) => each.path === path);
    if (file) return diffOf(file);
    const omission = change?.unread.includes(path)
      ? 'The change is so large that this file was not read.'
      : 'The file does not differ from the base now.';
    return { hunks: [], omission };
  }

  private async cardOf(listing: PlanListing, call: PlanCall<unknown>): Promise<PlanCard> {
    const { attachments, judge } = this.context;
    const plan = attachments.named(call, listing.planID);
    const card = { ...listing, project: homeOf(plan, call)?.alias };
    if (listing.status === 'abandoned') return card;
    const live = plan.tasks.filter(({ status }) => status !== 'cancelled');
    // Once all of a finished plan has held, later work does not bring it into a list as stale.
    const kept = judge.store.provenAtOf(plan);
    if (kept) {
      const proven = live.filter(
        ({ checks, completion }) => checks.length > 0 && !completion?.author,
      ).length;
      return {
        ...card,
        provenAt: kept,
        evidence: { proven, claimed: live.length - proven, stale: 0 },
      };
    }
    const judgement = await judge.judge(plan, live, venueOf(plan, call));
    return { ...card, provenAt: judge.provenAtOf(judgement), evidence: countEvidence(judgement) };
  }

  private async changeAt(
    call: PlanCall<Place>,
  ): Promise<{ project: Project; change: Change | undefined }> {
    const { attachments, judge } = this.context;
    const { planID, taskID } = call.input;
    const plan = attachments.named(call, planID);
    const claim = taskID ? requireTask(plan, taskID).claim : undefined;
    if (!claim) {
      const { project, judgement } = await this.reviews.judgeWhole({
        ...call,
        project: worktreeFor(plan, call),
      });
      return { project, change: judgement.findings.scrutiny?.change };
    }
    const venue = claimVenueOf(claim, call);
    const { project } = venue;
    if (!project) throw new HubError('source_not_found', 'That worktree is gone.');
    const { findings } = await judge.judge(plan, [], { ...venue, isThorough: true });
    return { project, change: findings.scrutiny?.change };
  }
}

/** A plan whose worktree is gone is judged on the files of another. */
function worktreeFor(plan: Plan, call: PlanCall<unknown>): Project | undefined {
  const isOfRepository = ({ repositoryId }: Project): boolean =>
    repositoryId === plan.worktree.repositoryId;
  return homeOf(plan, call) ?? call.projects.find(isOfRepository);
}

function filesOf({ completion }: Task): string[] | undefined {
  return (completion?.work?.files ?? completion?.changed)?.map(({ path }) => path);
}

function reviewedTask(view: TaskView, plan: Plan): ReviewedTask {
  const task = requireTask(plan, view.id);
  const holder = task.claim?.session ?? plan.owner ?? undefined;
  return {
    ...view,
    holder: task.status === 'in_progress' ? holder : undefined,
    files: filesOf(task),
    checkResults: (view.checkResults ?? []).map((check) => ({
      ...check,
      standingText: standingText(check),
      testsText: testsText(check),
    })),
  };
}

function reviewedConcern(
  concern: ReportedConcern,
  file: ChangedFile | undefined,
  tasks: Task[],
): ReviewedConcern {
  const authors = tasks.filter((task) => file && filesOf(task)?.includes(file.path));
  // An agent may explain a doubt on any task that it falls on, so those follow.
  const doubted = tasks.filter(({ id }) => concern.tasks.includes(id));
  const explanations = [...new Set([...authors, ...doubted])].flatMap((task) => {
    const { id, notes, reason, amendments, completion } = task;
    const summary = authors.includes(task) ? completion?.summary : undefined;
    const texts = [
      notes,
      reason,
      completion?.reason,
      ...amendments.map((each) => each.reason),
      summary,
    ];
    return [...new Set(texts)].flatMap((text) => (text ? { task: id, text } : []));
  });
  return {
    ...concern,
    diff: file && excerptOf(diffOf(file), concern.line),
    explanations: explanations.slice(0, MAX_EXPLANATIONS),
  };
}
