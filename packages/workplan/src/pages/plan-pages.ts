/** The dashboard's list of plans, and all that its page for one plan needs. */

import { HubError, type Project } from '@repohub/core';
import { Pacer } from '@repohub/core/files';
import { claimVenueOf, homeOf, type PlanCall, venueOf } from '../call.ts';
import type { WorkplanContext } from '../context.ts';
import type { Change } from '../proof/change.ts';
import { countEvidence } from '../proof/evidence-views.ts';
import type { Reviews } from '../proof/reviews.ts';
import { inOrderOfCompletion, taskThatRaised } from '../proof/task-changes.ts';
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
  Remark,
  ReviewedConcern,
  ReviewedTask,
} from './replies.ts';

const MAX_CONCERNS = 100;
const MAX_REMARKS = 10;
/** Judging an old plan would read all that has changed since. */
const JUDGED_AFTER_PROOF_MS = 24 * 3_600_000;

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

  /** The active plans come first, and then the last updated. */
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
    const change = judgement.findings.scrutiny?.change;
    const changed = new Map(change?.files.map((file) => [file.path, file]));
    const filesByTask = filesOfTasks(plan);
    const openFirst = report.concerns.toSorted(
      (left, right) => Number(!!left.accepted) - Number(!!right.accepted),
    );
    const concerns: ReviewedConcern[] = [];
    const pacer = new Pacer();
    for (const concern of openFirst.slice(0, MAX_CONCERNS)) {
      const file = changed.get(concern.file ?? '');
      const diff = file && excerptOf(diffOf(file, project), concern);
      concerns.push({ ...concern, diff, ...remarksOn(concern, plan, filesByTask) });
      if (pacer.isDue()) await pacer.rest();
    }
    return {
      ...report,
      project: project.alias,
      isOrphaned: project.id !== plan.worktree.id,
      base: call.input.base,
      updatedAt: plan.updatedAt,
      constraints: plan.constraints,
      abandonedBecause: plan.abandonedBecause,
      concerns,
      concernCount: report.concerns.length,
      tasks: report.tasks.map((view) => ({
        ...reviewedTask(view, plan),
        files: filesByTask.get(view.id),
      })),
      files: change && (await changedPathsOf(change, project)),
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
      files: change && (await changedPathsOf(change, project)),
    };
  }

  async diff(call: PlanCall<Place & { path: string }>): Promise<FileDiff> {
    const { path } = call.input;
    const { project, change } = await this.changeAt(call);
    if (!change)
      return { hunks: [], omission: 'The change is not known, since Git could not give it.' };
    const file = change.files.find((each) => each.path === path);
    if (file) return diffOf(file, project);
    const omission = change.unread.includes(path)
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
    const kept = judge.store.provenAtOf(plan);
    if (kept && Date.now() - Date.parse(plan.updatedAt) > JUDGED_AFTER_PROOF_MS)
      return { ...card, provenAt: kept };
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

/** By task id. A task that follows a completion with no record would be credited with that one's files. */
function filesOfTasks(plan: Plan): Map<string, string[]> {
  const inOrder = inOrderOfCompletion(plan);
  return new Map(
    inOrder.flatMap(({ id, completion: { work, changed } }, at) => {
      const isKnown = at === 0 || inOrder[at - 1]?.completion.changed;
      const files = plan.shared ? work?.files : isKnown && changed;
      return files ? [[id, files.map(({ path }) => path)]] : [];
    }),
  );
}

function reviewedTask(view: TaskView, plan: Plan): ReviewedTask {
  const task = requireTask(plan, view.id);
  const holder = task.claim?.session ?? plan.owner ?? undefined;
  return {
    ...view,
    holder: task.status === 'in_progress' ? holder : undefined,
    checkResults: (view.checkResults ?? []).map((check) => ({
      ...check,
      standingText: standingText(check),
      testsText: testsText(check),
    })),
  };
}

/** What explains one edit must not pass for the explanation of another, so only the causing tasks speak for a doubt. */
function remarksOn(
  concern: ReportedConcern,
  plan: Plan,
  filesByTask: Map<string, string[]>,
): Pick<ReviewedConcern, 'explanations' | 'otherRemarks'> {
  const first = taskThatRaised(concern.key, plan);
  const doubted = plan.tasks.filter(({ id }) => concern.tasks.includes(id));
  const changers = plan.tasks.filter(
    ({ id }) => plan.shared && filesByTask.get(id)?.includes(concern.file ?? ''),
  );
  const ongoing = doubted.filter(({ status }) => doubted.length === 1 || status === 'in_progress');
  const causes = first ? [first] : changers.length > 0 ? changers : ongoing;
  return {
    explanations: causes.flatMap(remarksOf).slice(0, MAX_REMARKS),
    otherRemarks: doubted
      .filter((task) => !causes.includes(task))
      .flatMap(remarksOf)
      .slice(0, MAX_REMARKS),
  };
}

function remarksOf({ id, notes, reason, amendments, completion }: Task): Remark[] {
  const reasons = [reason, completion?.reason, ...amendments.map((each) => each.reason)];
  const text = [...new Set([notes, ...reasons, completion?.summary])].filter(Boolean).join('\n');
  return text ? [{ task: id, text }] : [];
}
