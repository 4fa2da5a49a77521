/** What the runner's tools answer. Field names are RepoPlane's where it has them. */
import type { ListReply, Warning } from '@repohub/core';
import type { Manifest } from './catalog/manifest.ts';
import type { IssueCode } from './catalog/sources.ts';
import type { Receipt, TestSummary } from './runs/receipt.ts';
import type { RunState } from './runs/states.ts';

/** Why a run may start: the operator trusts the project, or a person allowed it for this long. */
export type Authority = 'operator' | Duration;
export type Duration = 'once' | 'session' | 'until_changed';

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
  /** The hash of the manifest as it is now. */
  declaration: string;
}

export type Standing = Proof | { standing: 'unknown'; detail: string };

export interface CatalogItem {
  kind: 'catalog_item' | 'issue' | 'status';
  execution_available: boolean;
  id?: string;
  revision?: string;
  summary?: string;
  match_reason?: 'exact_id' | 'lexical' | 'list';
  source_ref?: string;
  approval?: Authority | 'required';
  /** Their names; one that is required ends in `*`. */
  arguments?: string[];
  manifest?: Manifest;
  proof?: Proof;
  issue_code?: IssueCode;
  detail?: Record<string, string>;
  generation_id?: string;
  source_fingerprint?: string;
  issue_count?: number;
}

export type CatalogMode = 'search' | 'get' | 'list' | 'audit' | 'status';
export type CatalogReply = ListReply<CatalogItem, { mode: CatalogMode; project: string }>;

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
    approval: Authority | 'required';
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
  exit_code?: number | null;
  termination_reason?: string;
  duration_ms?: number;
  stdout_tail?: string;
  stderr_tail?: string;
  tests?: TestSummary;
  cache?: CacheReport;
  artifacts?: { ref: string; path?: string }[];
  /** For a run that had ended before the call: how its check stands now. */
  proof?: Proof;
  warnings: Warning[];
}

export interface ListedRun
  extends Pick<
    Receipt,
    'state' | 'capability_id' | 'prepared_at' | 'started_at' | 'finished_at' | 'exit_code'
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
}

export interface Grant {
  id: string;
  kind: string;
  revocable: boolean;
  capability_id?: string;
  path?: string;
  duration?: Authority;
  granted_at?: string;
  /** The manifest is no longer the one that was approved. */
  outdated?: true;
}

/** A run, or the reading of a file, that waits for a person's decision. */
export interface ApprovalRequest {
  id: string;
  /** For a file, `project` is empty and `capability_id` is `read_path`. */
  project: string;
  capability_id: string;
  path?: string;
  /** The token's name. Absent where the person asks for themselves. */
  requested_by?: string;
  requested_at: string;
  /** All that the person needs in order to decide. */
  prompt: string;
  /** The prompt's labelled rows, for a page to lay out. */
  facts: [label: string, value: string][];
  /** The manifest against the one last approved, as the lines of a diff. Absent if there was none. */
  diff?: string[];
  durations: Duration[];
}

export interface AccessReply {
  status: 'ok' | 'granted' | 'revoked';
  grants: Grant[];
  requests?: Pick<ApprovalRequest, 'id' | 'capability_id' | 'path'>[];
}
