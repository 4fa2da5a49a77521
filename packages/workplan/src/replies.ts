/** What the plan's tools answer. */
import type { JudgedProof, Warning } from '@repohub/core';
import type { VerificationResult } from './rules/events.ts';
import type { Amendment, PlanStatus, Progress, TaskStatus } from './rules/plan.ts';

/** `claimed` rests on the agent's word, and `proven` on passes that hold for the files as they are. */
export type Evidence = 'none' | 'claimed' | 'proven' | 'stale';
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
  description?: string;
  dependsOn: string[];
  verification: string[];
  checks: string[];
  checkResults?: CheckView[];
  amendments?: Amendment[];
  reason?: string;
  notes?: string;
  completedAt?: string;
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
  reason?: string;
}

export interface PlanSummary {
  planID: string;
  revision: number;
  status: PlanStatus;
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

export interface ChangeReply extends PlanHead, Pick<ReadReply, 'staleChecks' | 'staleCheckCount'> {
  /** The first few of the tasks that the call made, whose ids follow each other. */
  added?: TaskName[];
  addedCount?: number;
  task?: TaskView;
  /** After a completion or a takeover: the task in progress, or else the first that is ready. */
  nextTask?: TaskView;
  /** This and the stale checks are given once no task is open. */
  evidence?: EvidenceCounts;
}

export type EvidenceCounts = Record<Exclude<Evidence, 'none'>, number>;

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
  staleChecks?: (CheckView & { tasks: string[]; taskCount: number })[];
  staleCheckCount?: number;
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
  createdAt: string;
  updatedAt: string;
}

export interface ListedPlan extends PlanListing {
  /** The calling session has it. */
  attached?: true;
  /** Its own worktree is gone or not registered, so it can be resumed here. */
  orphaned?: true;
}

export interface PlansReply {
  project: string;
  plans: ListedPlan[];
  total: number;
  next_cursor: string | null;
  warnings?: Warning[];
}
