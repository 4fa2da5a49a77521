/** What the tools about runs answer. Field names are RepoPlane's where it has them. */

import type { Changes, FileCoverage, Proof, TestCounts, Warning } from '@repohub/core';
import type { Authority, CallerName, Refusal } from '@repohub/core/approvals';
import type { Manifest } from '../catalog/manifest.ts';
import type { ArgumentValues } from '../checks/command-line.ts';
import type { TestResult } from '../results/test-result.ts';

const UNFINISHED = ['prepared', 'queued', 'running', 'materializing'] as const;

export type RunState =
  | (typeof UNFINISHED)[number]
  | 'completed'
  | 'failed'
  | 'timed_out'
  | 'cancelled'
  | 'interrupted'
  | 'reused';

export function isFinished(state: RunState): boolean {
  return !(UNFINISHED as readonly string[]).includes(state);
}

export interface PreflightResult {
  id: string;
  kind: string;
  requirement: 'required' | 'recommended' | 'informational';
  status: 'passed' | 'failed' | 'missing' | 'unknown';
  summary: string;
  identity?: string;
}

export interface CacheReport extends Partial<Changes> {
  policy: Manifest['cache_policy'];
  mode: 'auto' | 'bypass';
  status:
    | 'disabled'
    | 'rejected'
    | 'bypassed'
    | 'miss'
    | 'hit'
    | 'quarantined'
    | 'observed'
    | 'reused';
  eligible: boolean;
  reason: string;
  key?: string;
  source_run_ref?: string;
  qualification_refs?: string[];
}

export interface PrepareReply {
  status: 'ok' | 'partial';
  plan: {
    id: string;
    capability_id: string;
    capability_revision: string;
    configuration: string;
    executable_ref: string;
    argv: string[];
    cwd: string;
    executable_identity?: string;
    execution_fingerprint: string;
    input_count: number;
    output_paths: string[];
    preflight_record_ref?: string;
    ready: boolean;
    approval: Authority | 'required' | 'refused';
    refusal?: Refusal;
    timeout_sec: number;
    prepared_at: string;
    expires_at: string;
    cache: CacheReport;
    proof: Proof;
  };
  checks: PreflightResult[];
  warnings: Warning[];
}

export interface RunReply {
  status: 'ok';
  run_id: string;
  capability_id: string;
  state: RunState;
  /** The check was already running on these bytes, so the call started no second run. */
  joined?: true;
  exit_code?: number | null;
  termination_reason?: string;
  duration_ms?: number;
  stdout_tail?: string;
  stderr_tail?: string;
  /** Where both streams had output: the end of both, in the order that it came. */
  output_tail?: string;
  tests?: TestSummary;
  /** For a command that ran and gave no test results. */
  judged_by?: 'exit status only';
  coverage?: Receipt['coverage'];
  cache?: CacheReport;
  artifacts?: { ref: string; path?: string }[];
  /** For a run that had ended before the call: how its check stands now. */
  proof?: Proof;
  warnings: Warning[];
}

export interface ListedRun
  extends Pick<
    Receipt,
    | 'state'
    | 'capability_id'
    | 'caller'
    | 'prepared_at'
    | 'started_at'
    | 'finished_at'
    | 'exit_code'
  > {
  run_id: string;
  project: string;
}

export interface StreamPage {
  ref: string;
  file_ref?: string;
  size_bytes: number;
  offset: number;
  next_offset: number;
  text?: string;
  bytes_base64?: string;
  eof: boolean;
  truncated: boolean;
  availability: string;
}

export interface InspectReply extends RunReply {
  run: Partial<Receipt> & { run_id: string; receipt_ref?: string };
  stream?: StreamPage;
  /** For the actions `tests` and `coverage`. */
  results?: ResultsPage;
}

export interface ResultsPage {
  items: (TestResult | FileCoverage)[];
  total: number;
  /** Absent on the last page. */
  next_offset?: number;
}

export interface TestFailure {
  name: string;
  /** This and `location` are left out where they repeat those of the cause's first test. */
  message?: string;
  /** `path:line` in the project, or only the test's file. */
  location?: string;
  /** A number that the failures with one cause share. One that stands alone has none. */
  cause?: number;
  /** On the first test of a cause that has several: how many it has. */
  cause_count?: number;
}

export interface SomeTests {
  count: number;
  first: string[];
}

export interface TestSummary extends TestCounts {
  /** The first few, by cause. */
  failures: TestFailure[];
  failures_omitted?: number;
  causes_omitted?: number;
  /** Where a runner's program stopped early. The counts lack the tests that were still to come. */
  aborted_at?: SomeTests;
  /** Named only where very few tests ran, and none failed. */
  passes?: string[];
  /** Against what each test did when the entry last ran it in this worktree. */
  newly_failing?: SomeTests;
  newly_passing?: SomeTests;
}

/** The payload of a run's record. */
export interface Receipt {
  state: RunState;
  capability_id: string;
  capability_revision: string;
  /** Who prepared it. A receipt of 0.1.0 does not say. */
  caller?: CallerName;
  configuration: string;
  arguments?: ArgumentValues;
  argv?: string[];
  /** The command was too long to keep whole. */
  command_truncated?: true;
  cwd: string;
  executable_ref: string;
  executable_identity?: string;
  declaration: string;
  execution_fingerprint: string;
  /** Absent for a run that never started, and where the files could not be read again. */
  fingerprint_after?: string;
  input_count: number;
  /** The first few inputs that were written during the run. */
  moved_inputs?: string[];
  moved_input_count?: number;
  /** Whether the run says if the check passes on those inputs. */
  is_conclusive?: boolean;
  output_paths?: string[];
  preflight_record_ref?: string;
  ready: boolean;
  approval?: Authority;
  sandbox?: true;
  timeout_sec: number;
  artifact_mode: string;
  prepared_at: string;
  started_at: string | null;
  finished_at: string | null;
  exit_code: number | null;
  signal?: string;
  termination_reason?:
    | 'completed'
    | 'timeout'
    | 'cancelled'
    | 'start_failed'
    | 'plan_stale'
    | 'server_restart'
    | 'cache_hit'
    | 'cache_materialization_failed';
  /** What went wrong around the command, each in a sentence. */
  problems?: string[];
  stdout_bytes: number;
  stderr_bytes: number;
  stdout_truncated: boolean;
  stderr_truncated: boolean;
  stdout_omitted_bytes?: number;
  stderr_omitted_bytes?: number;
  streams_retained: boolean;
  observation_partial: boolean;
  artifact_refs: string[];
  artifact_paths?: string[];
  tests?: TestSummary;
  coverage?: { covered_lines: number; total_lines: number };
  /** What was doubtful about its inputs and preflight before it started. */
  warnings?: Warning[];
  cache: CacheReport;
}
