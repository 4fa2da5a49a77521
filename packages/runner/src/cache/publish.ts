import { isDeepStrictEqual } from 'node:util';
import { nameSome, refTo } from '@repohub/core';
import { checkKeyOf } from '../checks/basis.ts';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { Outputs } from '../runs/outputs.ts';
import type { CacheReport, Receipt } from '../runs/replies.ts';
import type { CacheEntry } from './cache-store.ts';
import { quarantined } from './decide.ts';
import { hasModeOf } from './output-tree.ts';

const CLEAN_ADVICE = 'Delete the outputs, and run it again.';

type Result = Pick<CacheEntry, 'outputs' | 'folders'>;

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
  const { stored, tree } = outputs ?? {};
  if (!outputs || !stored || !tree || tree.obstacle)
    return reject('outputs_not_captured', tree?.obstacle);
  const now = { outputs: stored, folders: tree.folders };
  const isSame = earlier !== undefined && hasSameContents(earlier, now);
  // What an earlier run made, this one may have found up to date.
  const known = new Set(
    isSame ? [...earlier.outputs, ...(earlier.folders ?? [])].map(({ path }) => path) : [],
  );
  const leftovers = tree.leftovers.filter((path) => !known.has(path));
  if (leftovers.length > 0 && !earlier?.quarantine) {
    return reject(
      'outputs_left_over',
      `This run did not write ${nameSome(leftovers)}. ${CLEAN_ADVICE}`,
    );
  }
  if (earlier && (!isSame || earlier.quarantine)) return contradict('output_mismatch');
  const changedModes = earlier && tree.hasSurvivors ? differingModes(earlier, now) : [];
  if (changedModes.length > 0) {
    return reject(
      'outputs_left_over',
      `${nameSome(changedModes)} may have kept a mode from before this run. ${CLEAN_ADVICE}`,
    );
  }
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
    ...now,
  });
  return {
    ...report,
    status: 'observed',
    reason: 'entry_recorded',
    source_run_ref: refTo(plan.id),
  };
}

/** Folders count only where the earlier entry knows them. */
function hasSameContents(earlier: Result, now: Result): boolean {
  const contentsOf = ({ outputs, folders }: Result): unknown => [
    outputs.map(({ path, identity }) => [path, identity]),
    earlier.folders && folders?.map(({ path }) => path),
  ];
  return isDeepStrictEqual(contentsOf(earlier), contentsOf(now));
}

/** For two results with the same contents, whose lists therefore pair up. */
function differingModes(earlier: Result, now: Result): string[] {
  return [
    ...earlier.outputs.filter((output, at) => !hasModeOf(output, now.outputs[at]?.mode ?? 0)),
    ...(earlier.folders ?? []).filter(
      ({ isOutput, mode }, at) => isOutput && mode !== now.folders?.[at]?.mode,
    ),
  ].map(({ path }) => path);
}
