import type { Project } from '@repohub/core';

/** A catalog entry with its arguments. */
export interface Check {
  capabilityId: string;
  arguments?: Record<string, unknown>;
  configuration?: string;
}

/** How a check stands on the files as they are now. */
export interface Judgement {
  /** `unknown`: it could not be judged, and `detail` says why. */
  standing: 'passed' | 'failed' | 'outdated' | 'missing' | 'unknown';
  /** The run that decides, or the last pass. */
  run_id?: string;
  finished_at?: string;
  /** Its latest run, if that failed on other bytes. */
  last_failure?: string;
  /** Its latest run, if that passed while its inputs were being written. */
  unsteady_pass?: Pick<Judgement, 'run_id' | 'finished_at'>;
  declaration?: string;
  changed_files?: string[];
  other_changes?: string[];
  detail?: string;
}

interface CheckQuery {
  project: Project;
  checks: Check[];
  deadline: number;
}

/** What a plan needs from whoever runs checks. Answers are in the order of the questions. */
export type CheckJudge = {
  /** The hash of each one's manifest. It refuses a check that could never run. */
  declarationsOf(query: CheckQuery): Promise<string[]>;
  judge(query: CheckQuery): Promise<Judgement[]>;
};
