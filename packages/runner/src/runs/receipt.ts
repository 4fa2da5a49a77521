import { jsonBytes, nameSome, preview, type Warning } from '@repohub/core';
import { timeoutOf } from '../catalog/manifest.ts';
import { fingerprintOf } from '../checks/basis.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { Receipt } from './replies.ts';
import type { RunRow } from './run-store.ts';

/** A record's payload may have 64 KiB. */
const MAX_RECEIPT_BYTES = 60 * 1024;
const MAX_WARNINGS = 8;

export function verdictOf(receipt: Receipt): RunRow['verdict'] {
  const { state, is_conclusive, moved_input_count, termination_reason } = receipt;
  const hasPassed = state === 'completed' || state === 'reused';
  if (is_conclusive) return hasPassed ? 'passed' : 'failed';
  if (hasPassed) return moved_input_count ? 'unsteady_pass' : null;
  const hasRun = termination_reason === 'completed' || termination_reason === 'timeout';
  return hasRun ? 'unsteady_failure' : null;
}

export function receiptFor(plan: PreparedRun): Receipt {
  const { entry, basis, argv, relativeFolder, inputs, identity } = plan.resolved;
  const { id, revision, execution, outputs } = entry.manifest;
  const warnings = warningsAbout(plan).slice(0, MAX_WARNINGS);
  return {
    state: 'prepared',
    capability_id: id,
    capability_revision: String(revision),
    caller: plan.caller,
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
    warnings: warnings.length > 0 ? warnings : undefined,
    cache: plan.cache.report,
  };
}

export function warningsAbout({ resolved: { inputs }, preflight }: PreparedRun): Warning[] {
  const warnings = preflight.checks
    .filter((check) => check.status !== 'passed')
    .map(({ id, status, summary }) => ({
      code: `preflight_${status}`,
      message: `${id}: ${summary}`,
    }));
  if (inputs.unmatchedGlobs.length > 0) {
    const message = `No file matches the inputs ${nameSome(inputs.unmatchedGlobs)}.`;
    warnings.push({ code: 'inputs_unmatched', message });
  }
  if (inputs.unseen.length > 0) {
    const message = `A change behind ${nameSome(inputs.unseen)} would go unseen. It is a link out of the project, a folder that the inputs do not cover, or a name that is not UTF-8.`;
    warnings.push({ code: 'inputs_unseen', message });
  }
  return warnings;
}

export function noteProblem(receipt: Receipt, sentence: string): void {
  receipt.problems = [...(receipt.problems ?? []), preview(sentence, 500)].slice(0, 8);
}

/** Leaves out the lists that can be long, least needed first, until it fits in a record. */
export function fitted(receipt: Receipt): Receipt {
  const cuts: Partial<Receipt>[] = [
    { artifact_paths: undefined, output_paths: undefined },
    { arguments: undefined, argv: undefined, command_truncated: true },
    {
      moved_inputs: undefined,
      warnings: undefined,
      cache: { ...receipt.cache, changed_files: undefined },
    },
  ];
  let result = { ...receipt };
  for (const cut of cuts) {
    if (jsonBytes(result) > MAX_RECEIPT_BYTES) result = { ...result, ...cut };
  }
  return result;
}
