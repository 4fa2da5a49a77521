/** What the runner says of a check, and what a plan's evidence rests on. */

import type { Snapshot } from './file-sets/snapshot.ts';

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
  /** The worktree of the pass that decides, where that is another one. */
  ran_in?: string;
  /** A run on the present bytes that has not ended. */
  running?: string;
  /** The hash of the manifest as it is now. */
  declaration: string;
}

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

/** A script behind a check's command. With `key`, it is that one of a package file's scripts. */
export interface CheckScript {
  file: string;
  key?: string;
  hash: string;
}

/** What a plan needs to know of a check in order to doubt its pass. */
export interface CheckFacts {
  manifestFile: string;
  /** A person has approved the manifest as it is now. */
  isApproved: boolean;
  /** Where it runs, and its command line. */
  folder: string;
  words: string[];
  scripts: CheckScript[];
  /** Those that differ from the manifest's defaults. */
  givenArguments: string[];
  /** A sentence for each way in which its inputs miss what they were meant to cover. */
  blindSpots: string[];
  inputs: Pick<Snapshot, 'list' | 'digest'>;
  /** Those of the run that decides. Absent if it gave only an exit status. */
  tests?: TestCounts;
  hasCoverage: boolean;
}

/** `unknown`: the check could not be judged, and `detail` says why. */
export type JudgedProof = { facts?: CheckFacts } & (
  | Proof
  | (Partial<Omit<Proof, 'standing'>> & { standing: 'unknown'; detail: string })
);

/** A test as a runner reported it. */
export interface NamedTest {
  name: string;
  /** Its own name, without its class, group or parameters. */
  title: string;
  file?: string;
  /** It stands for a file or a package that failed outside any test. */
  isWholeSuite: boolean;
}

/** How one run's tests stand against the earlier runs of a plan. Each list is cut at 1,000. */
export interface TracedRun {
  failed: NamedTest[];
  /** They failed when the plan first ran them, and pass in this run. */
  fixed: NamedTest[];
  fixedCount: number;
  /** They have both failed and passed on the bytes of this run. */
  flaky: NamedTest[];
  /** An earlier run of the same check ran them, and this one lacks or skips them. */
  vanished: NamedTest[];
  skipped: NamedTest[];
}

export interface TestHistory {
  /** `isReplaced`: its file now has a new test that passes in its place, as after a rename. */
  stillFailing: (NamedTest & { isReplaced: boolean })[];
  /** The last failure of each test. `failedAt` is its run's end, or 0 if the inputs moved meanwhile. */
  failures: (NamedTest & { runId: string; capabilityId: string; failedAt: number })[];
  /** By the id of each run that was asked about. */
  runs: Record<string, TracedRun>;
}

/** Both lists are ranges of lines, such as `1-4,9`. A line with no code is in neither. */
export interface FileCoverage {
  file: string;
  covered: string;
  missed: string;
}

/** A check that has no pass on the present bytes. */
export interface UnmetCheck {
  check: Check;
  /** The run that failed on them, if one did. */
  failedRun?: string;
}

/** Where a plan began among a worktree's runs. The time serves a restored plan, whose run this hub never saw. */
export interface PlanStart {
  lastRun?: string;
  at: string;
}

/** A check whose last run in a worktree is no pass on the present bytes. */
export interface OutdatedCheck {
  /** As a plan names it, such as `test?filter=auth`. */
  check: string;
  standing: 'outdated' | 'failed';
}

/** The arguments of `run_execute` that run one file of tests. */
export interface TestCall {
  capability_id: string;
  arguments: { target: string };
}
