import { isDeepStrictEqual } from 'node:util';
import { nameSome, refTo } from '@repohub/core';
import { checkKeyOf } from '../checks/basis.ts';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { Outputs } from '../runs/outputs.ts';
import type { CacheReport, Receipt } from '../runs/replies.ts';
import { quarantined } from './decide.ts';

/** Stores what a real run gave, or quarantines the entry that it contradicts. */
export function publishResult(
  { cache }: RunnerContext,
  plan: PreparedRun,
  receipt: Receipt,
  outputs: Outputs | undefined,
): CacheReport {
  const { report, slot } = plan.cache;
  if (!slot) return report;
  const reject = (reason: string, detail?: string): CacheReport => {
    const { policy, mode, key } = report;
    return { policy, mode, key, status: 'rejected', eligible: false, reason, detail };
  };
  if (receipt.moved_input_count) return reject('inputs_changed');
  if (!receipt.is_conclusive) return report;

  const { repositoryId } = plan.resolved.project;
  const earlier = cache.find(repositoryId, slot.key);
  const contradict = (reason: string): CacheReport => {
    if (!earlier) return report;
    const entry = { ...earlier, quarantine: earlier.quarantine ?? reason, observedAt: Date.now() };
    cache.save(entry);
    return { ...report, ...quarantined(entry) };
  };
  // Otherwise the next hit would turn this failure back into a pass.
  if (receipt.state !== 'completed') return contradict('outcome_mismatch');
  if (!outputs?.stored) return reject('outputs_not_captured');
  const written = new Set(outputs.written);
  const leftovers = outputs.stored.filter(({ path }) => !written.has(path)).map(({ path }) => path);
  const isSame = isDeepStrictEqual(earlier?.outputs, outputs.stored);
  if (leftovers.length > 0 && !isSame && !earlier?.quarantine) {
    const detail = `This run did not write ${nameSome(leftovers)}. Delete the outputs, and run it again.`;
    return reject('outputs_left_over', detail);
  }
  if (earlier && (!isSame || earlier.quarantine)) return contradict('output_mismatch');
  if (outputs.unmatchedGlobs.length > 0) {
    return reject(
      'declared_output_missing',
      `No file matches ${nameSome(outputs.unmatchedGlobs)}.`,
    );
  }

  cache.save({
    ...slot,
    repositoryId,
    capabilityId: slot.basis.capabilityId,
    checkKey: checkKeyOf(slot.basis),
    quarantine: null,
    sourceRunId: plan.id,
    observedAt: Date.now(),
    outputs: outputs.stored,
  });
  return {
    ...report,
    status: 'observed',
    reason: 'entry_recorded',
    source_run_ref: refTo(plan.id),
  };
}
