/** What the runner says of a check, and what a plan's evidence rests on. */

/** Hosts give up on a call after a minute. */
export const MAX_CHECK_WAIT_MS = 50_000;

/** A catalog entry with its arguments. */
export interface Check {
  capabilityId: string;
  arguments?: Record<string, unknown>;
  configuration?: string;
}

/** What differs from an earlier run. */
export interface Changes {
  /** The first few. Absent if the earlier run's list of files is no longer kept. */
  changed_files?: string[];
  changed_file_count?: number;
  /** The declaration, arguments and tools. */
  other_changes?: string[];
  /** All of it in one sentence. */
  detail: string;
}

/** Whether a check has passed on its inputs as they are now. */
export interface Proof extends Partial<Changes> {
  /** `outdated`: it has passed, but on other bytes. `missing`: it never has. */
  standing: 'passed' | 'failed' | 'outdated' | 'missing';
  /** The run that decides, or the last pass. */
  run_id?: string;
  finished_at?: string;
  /** For `outdated` and `missing`: its latest run, if that failed. */
  last_failure?: string;
  /** Likewise, if it passed while its inputs were being written, which proves nothing. */
  unsteady_pass?: Pick<Proof, 'run_id' | 'finished_at'>;
  /** A run on the present bytes that has not ended. */
  running?: string;
  /** The hash of the manifest as it is now. */
  declaration: string;
}

/** `unknown`: the check could not be judged, and `detail` says why. */
export type JudgedProof =
  Proof | (Partial<Omit<Proof, 'standing'>> & { standing: 'unknown'; detail: string });

/** A check that has no pass on the present bytes. */
export interface UnmetCheck {
  check: Check;
  /** The run that failed on them, if one did. */
  failedRun?: string;
}
