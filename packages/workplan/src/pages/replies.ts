/** What the dashboard shows of plans. */
import type {
  CheckView,
  EvidenceCounts,
  PlanListing,
  PlanReport,
  ReportedConcern,
  TaskView,
} from '../replies.ts';

export interface PlanCard extends PlanListing {
  /** Undefined if its worktree is gone. */
  project: string | undefined;
  /** Undefined for a replaced plan, and for one that was proven over a day ago. */
  evidence?: EvidenceCounts;
  provenAt?: string;
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each starts with a space, `+` or `-`. */
  lines: string[];
}

export interface FileDiff {
  hunks: Hunk[];
  /** What is not shown, and why, in a sentence. */
  omission?: string;
}

export interface ChangedPath {
  path: string;
  kind: 'added' | 'removed' | 'changed';
  /** Absent where the lines were not compared. */
  counts?: { added: number; removed: number };
}

export interface Remark {
  task: string;
  text: string;
}

export interface ReviewedConcern extends ReportedConcern {
  diff?: FileDiff;
  /** What the agent wrote on the tasks that caused it. */
  explanations: Remark[];
  /** What it wrote on the first few other tasks that the doubt falls on. */
  otherRemarks: Remark[];
}

export interface ReviewedTask extends TaskView {
  /** The hash of the agent session that holds it. */
  holder?: string;
  /** What it changed. Undefined if its completion did not record that. */
  files?: string[];
  /** The page words a check as the terminal does. */
  checkResults: (CheckView & { standingText: string; testsText: string | undefined })[];
}

export interface PlanReview extends Omit<PlanReport, 'concerns' | 'tasks'> {
  /** The worktree on whose files it was judged. */
  project: string;
  /** Its own worktree is gone, so that is another one. */
  isOrphaned: boolean;
  /** The branch from whose merge base it was judged, if one was named. */
  base?: string;
  updatedAt: string;
  constraints: string[];
  abandonedBecause?: string;
  /** The open ones first, and not all if there are very many. */
  concerns: ReviewedConcern[];
  concernCount: number;
  tasks: ReviewedTask[];
  /** Undefined outside Git. */
  files?: ChangedPath[];
  protectedGlobs: string[];
  markdown: string;
}

/** A task of a shared plan, as it stands in the worktree in which it was claimed. */
export interface ClaimReview {
  project: string;
  task: ReviewedTask;
  files?: ChangedPath[];
}
