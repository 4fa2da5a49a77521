import { jsonBytes, preview } from '@repohub/core';
import { timeoutOf } from '../catalog/manifest.ts';
import type { ArgumentValues } from '../plans/argument-values.ts';
import { fingerprintOf } from '../plans/basis.ts';
import type { Plan } from '../plans/plan.ts';
import type { Authority, CacheReport } from '../replies.ts';
import type { RunRow } from '../store/run-store.ts';
import type { RunState } from './states.ts';

/** A record's payload may have 64 KiB. */
const MAX_RECEIPT_BYTES = 60 * 1024;

export interface TestSummary {
  passed: number;
  failed: number;
  skipped: number;
  /** The first few. */
  failures: { name: string; message?: string }[];
}

/** The payload of a run's record. */
export interface Receipt {
  state: RunState;
  capability_id: string;
  capability_revision: string;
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
  cache: CacheReport;
}

export function verdictOf({ state, is_conclusive, moved_input_count }: Receipt): RunRow['verdict'] {
  const hasPassed = state === 'completed' || state === 'reused';
  if (is_conclusive) return hasPassed ? 'passed' : 'failed';
  if (!moved_input_count || state === 'cancelled' || state === 'interrupted') return null;
  return hasPassed ? 'unsteady_pass' : 'unsteady_failure';
}

export function receiptFor(plan: Plan): Receipt {
  const { entry, basis, argv, relativeFolder, inputs, identity } = plan.resolved;
  const { id, revision, execution, outputs } = entry.manifest;
  return {
    state: 'prepared',
    capability_id: id,
    capability_revision: String(revision),
    configuration: basis.configuration,
    arguments: basis.arguments,
    argv,
    cwd: relativeFolder,
    executable_ref: execution.executable_ref,
    executable_identity: identity,
    declaration: entry.declaration,
    execution_fingerprint: fingerprintOf(basis, plan.preflight.probes),
    input_count: inputs.count,
    output_paths: outputs,
    preflight_record_ref: plan.preflightRef,
    ready: plan.preflight.isReady,
    sandbox: execution.sandbox || undefined,
    timeout_sec: timeoutOf(execution),
    artifact_mode: execution.artifact_mode,
    prepared_at: new Date(plan.preparedAt).toISOString(),
    started_at: null,
    finished_at: null,
    exit_code: null,
    stdout_bytes: 0,
    stderr_bytes: 0,
    stdout_truncated: false,
    stderr_truncated: false,
    streams_retained: false,
    observation_partial: false,
    artifact_refs: [],
    cache: plan.cache.report,
  };
}

export function noteProblem(receipt: Receipt, sentence: string): void {
  receipt.problems = [...(receipt.problems ?? []), preview(sentence, 500)].slice(0, 8);
}

/** Leaves out the lists that can be long, least needed first, until it fits in a record. */
export function fitted(receipt: Receipt): Receipt {
  const cuts: Partial<Receipt>[] = [
    { artifact_paths: undefined, output_paths: undefined },
    { arguments: undefined, argv: undefined, command_truncated: true },
    { moved_inputs: undefined, cache: { ...receipt.cache, changed_files: undefined } },
  ];
  let result = { ...receipt };
  for (const cut of cuts) {
    if (jsonBytes(result) > MAX_RECEIPT_BYTES) result = { ...result, ...cut };
  }
  return result;
}
