/** What the plan's tools answer. */
import type { Finding, FittingMemo, JudgedProof, TestCounts, Warning } from '@repohub/core';
import type { VerificationResult } from './rules/events.ts';
import type { Amendment, Plan, PlanStatus, Progress, TaskStatus } from './rules/plan.ts';

/**
 * `claimed` rests on the agent's word, and `proven` on passes that hold for the files as they are.
 * A `doubtful` task has such passes too, but something may have made them easier.
 */
export type Evidence = 'none' | 'claimed' | 'proven' | 'doubtful' | 'stale';
export type DoubtCode =
  Finding['code'] | 'check_removed' | 'still_failing' | 'flaky' | 'inputs_blind' | 'work_undone';

export interface Doubt {
  code: DoubtCode;
  /** How many tests, files or checks it is about. The lists have the first few. */
  count: number;
  tests?: string[];
  files?: string[];
  detail: string;
  /** What would clear it. */
  remedy: string;
}

export interface AcceptedDoubt extends Omit<Doubt, 'remedy'> {
  by: string;
  at: string;
  reason?: string;
}

/** All that differs from the plan's base. */
export interface ChangeView {
  base: string;
  fileCount: number;
  /** The first few. */
  files: string[];
  newTestCount: number;
  /** The files in which pulls, merges and rebases brought changes that do not count. */
  broughtInCount?: number;
}

/** The work of a completed task that a worktree lacks. */
export interface MissingWork {
  taskID: string;
  /** Where it was done. */
  worktree: string;
  branch?: string;
  /** These two are as of its completion. */
  wasCommitted: boolean;
  wasDoubtful?: true;
  /** The first few of the files that lack it. */
  files: string[];
  fileCount: number;
}

export interface ClaimView {
  worktree: string;
  since: string;
}

export type View = 'summary' | 'active' | 'task' | 'full' | 'history';

export interface TaskName {
  id: string;
  title: string;
  /** Why it is blocked. */
  reason?: string;
}

export interface CheckView {
  check: string;
  standing: JudgedProof['standing'];
  runID?: string;
  /** Its latest run, where that failed on other bytes than are there now. */
  failedRunID?: string;
  /** The worktree of its pass, where that is another one. */
  ranIn?: string;
  tests?: TestCounts;
  /** The first few tests that failed during the plan, and pass now. */
  fixed?: string[];
  fixedCount?: number;
  /** How many of the tests that passed are not in the base. */
  newTestCount?: number;
  /** What has changed since its last pass, or why it cannot be judged. */
  detail?: string;
  /** Its manifest is not the one that the task was given. */
  declarationChanged?: true;
}

export interface TaskView {
  id: string;
  title: string;
  status: TaskStatus;
  evidence: Evidence;
  /** It is pending, and waits for nothing. */
  ready?: boolean;
  waitingFor?: string[];
  /** In a shared plan: where it is held, or was completed. */
  claim?: ClaimView;
  missingWork?: MissingWork;
  description?: string;
  dependsOn: string[];
  verification: string[];
  checks: string[];
  checkResults?: CheckView[];
  amendments?: Amendment[];
  doubts?: Doubt[];
  accepted?: AcceptedDoubt[];
  /** What is no doubt, and yet bounds what its passes mean. */
  facts?: string[];
  reason?: string;
  notes?: string;
  completedAt?: string;
  /** Who completed it on another hub. */
  completedBy?: string;
  summary?: string;
  results?: VerificationResult[];
  /** It was cut to fit the page. View `task` has it whole. */
  truncated?: true;
}

export interface EventView {
  revision: number;
  at: string;
  type: string;
  taskID?: string;
  change: string;
  author?: string;
  reason?: string;
}

export interface PlanSummary extends Pick<Plan, 'author' | 'changedBy' | 'otherLines'> {
  planID: string;
  revision: number;
  status: PlanStatus;
  shared?: true;
  progress: Progress;
  current?: TaskName;
}

/** What every reply about one plan has. */
export interface PlanHead extends PlanSummary {
  /** The ids of the first few ready tasks. */
  ready: string[];
  readyCount: number;
  warnings: Warning[];
}

export interface ChangeReply
  extends PlanHead,
    Pick<
      ReadReply,
      | 'staleChecks'
      | 'staleCheckCount'
      | 'doubts'
      | 'doubtfulTasks'
      | 'change'
      | 'provenAt'
      | 'missingWork'
      | 'missingWorkCount'
    > {
  /** The first few of the tasks that the call made, whose ids follow each other. */
  added?: TaskName[];
  addedCount?: number;
  task?: TaskView;
  /** After a completion or a takeover: the task in progress, or else the first that is ready. */
  nextTask?: TaskView;
  /** This and the stale checks are given once no task is open. */
  evidence?: EvidenceCounts;
}

/** What a task that another waits for has reported. */
export interface DependencyView
  extends Pick<TaskView, 'id' | 'title' | 'status' | 'summary' | 'notes'> {
  results?: string;
  /** The first few that it changed. */
  files: string[];
  fileCount: number;
}

/** Without `task`, none is ready. */
export interface ClaimReply
  extends PlanHead,
    Pick<ReadReply, 'objective' | 'constraints' | 'task'> {
  dependencies?: DependencyView[];
  memos?: FittingMemo[];
}

export type EvidenceCounts = Record<'proven' | 'claimed' | 'stale', number> & { doubtful?: number };

export interface ReadReply extends PlanHead {
  view: View;
  project?: string;
  objective?: string;
  constraints?: string[];
  updatedAt: string;
  /** Why another plan replaced it. */
  abandonedBecause?: string;
  evidence?: EvidenceCounts;
  /** These lists have the first few. */
  next?: TaskName[];
  blocked?: TaskName[];
  claimed?: (TaskName & ClaimView)[];
  missingWork?: MissingWork[];
  missingWorkCount?: number;
  staleChecks?: (CheckView & { tasks: string[]; taskCount: number })[];
  staleCheckCount?: number;
  doubts?: Doubt[];
  doubtfulTasks?: string[];
  change?: ChangeView;
  /** For a finished plan: the commit, or the uncommitted state, on which all of its checks held. */
  provenAt?: string;
  /** Tasks that lost a check, or whose check's manifest changed. */
  amended?: string[];
  amendedCount?: number;
  task?: TaskView;
  tasks?: TaskView[];
  events?: EventView[];
  next_cursor?: string | null;
}

export interface PlanListing extends PlanSummary {
  objective: string;
  resumable: boolean;
  /** It came from another hub, and no session here has resumed it. */
  foreign?: true;
  createdAt: string;
  updatedAt: string;
}

export interface ListedPlan extends PlanListing {
  /** The calling session has it. */
  attached?: true;
  /** Its own worktree is gone or not registered, so it can be resumed here. */
  orphaned?: true;
  /** For a shared plan of another worktree. */
  worktree?: string;
}

export interface PlansReply {
  project: string;
  plans: ListedPlan[];
  total: number;
  next_cursor: string | null;
  warnings?: Warning[];
}

/** One thing that a doubt is about, as a person reads and accepts it. */
export interface ReportedConcern {
  key: string;
  code: DoubtCode;
  text: string;
  file?: string;
  line?: number;
  test?: string;
  tasks: string[];
  accepted?: Pick<AcceptedDoubt, 'by' | 'at' | 'reason'>;
  /** It is about a protected file. */
  cannotBeAccepted?: true;
}

/** A task that is completed on the agent's word, which a person may take. */
export interface ReportedClaim extends Pick<ReportedConcern, 'key' | 'text' | 'accepted'> {
  task: string;
}

/** A plan as its reviewer sees it. */
export interface PlanReport extends PlanSummary, Pick<ReadReply, 'change' | 'provenAt'> {
  objective: string;
  /** Every task that was not cancelled is proven or accepted, and nothing else stands in the way. */
  isProven: boolean;
  /** Each reason why it is not, in a sentence. */
  obstacles: string[];
  evidence: EvidenceCounts;
  doubts: Doubt[];
  concerns: ReportedConcern[];
  claims: ReportedClaim[];
  facts: string[];
  /** In a shared plan: the tasks whose notes may explain a doubt, since they changed its file. */
  explainers?: string[];
  /** Those of the facts that show the work itself to be missing. */
  caveats: string[];
  tasks: TaskView[];
}
