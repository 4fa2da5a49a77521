/** Whether a run may be answered from the cache, or go into it. A refusal never stops the run. */
import { digestOf, isRefusal, nameSome, refTo } from '@repohub/core';
import { type Basis, checkKeyOf, proofKeyOf, withProbes } from '../checks/basis.ts';
import { type Resolved, resolveCheck } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { type Preflight, probeName } from '../prepare/preflight.ts';
import { judgeProof } from '../proof/judge-proof.ts';
import type { CacheReport } from '../runs/replies.ts';
import type { CacheEntry } from './cache-store.ts';
import { conflictsWith } from './conflicts.ts';
import { isolationProblem } from './restore.ts';

export interface CacheDecision {
  report: CacheReport;
  /** Set if the run's result may be stored. */
  slot?: { key: string; basis: Basis; qualification: string };
  /** Set for a hit. */
  entry?: CacheEntry;
}

type Finding = Pick<CacheReport, 'status' | 'reason'> & Partial<CacheReport>;

const QUARANTINE_ADVICE = 'Find the cause, then raise cache.contract_revision.';

type Qualification = { refs: string[]; digest: string } | { lack: string };

/** `key` is the same wherever the same bytes passed, so that worktrees can share an entry. */
type Voucher = { runId: string; key: string } | { lack: string };

export async function decideCache(
  context: RunnerContext,
  view: WorktreeView,
  resolved: Resolved,
  preflight: Preflight,
  mode: CacheReport['mode'],
): Promise<CacheDecision> {
  const { cache_policy: policy, cache } = resolved.entry.manifest;
  const refuse = (reason: string, detail?: string): CacheDecision => {
    const status = cache ? 'rejected' : 'disabled';
    return { report: { policy, mode, status, eligible: false, reason, detail } };
  };
  if (!cache) return refuse('policy_disabled');
  if (!context.settings.isCacheEnabled) {
    return refuse('host_cache_disabled', 'The hub was started without --enable-cache.');
  }
  const unanswered = cache.key_checks.filter((id) => !preflight.probes[probeName(id)]);
  if (!resolved.identity) return refuse('executable_identity_unavailable');
  if (unanswered.length > 0) {
    return refuse('key_identity_unavailable', `No answer from ${nameSome(unanswered)}.`);
  }
  const { unseen } = resolved.inputs;
  if (unseen.length > 0) return refuse('inputs_unseen', `Not read: ${nameSome(unseen)}.`);
  const problem = await isolationProblem(view, resolved);
  if (problem) return refuse('isolated_root_unproven', problem);

  const qualification =
    policy === 'verified' ? await qualify(context, view, resolved) : { refs: [], digest: '' };
  if ('lack' in qualification) return refuse('qualification_not_current', qualification.lack);

  const answers = cache.key_checks.map(probeName).map((name) => [name, preflight.probes[name]]);
  const basis = withProbes(resolved.basis, Object.fromEntries(answers));
  const slot = { key: proofKeyOf(basis), basis, qualification: qualification.digest };
  const entry = context.cache.find(view.project.repositoryId, slot.key);
  let finding: Finding = { status: 'bypassed', reason: 'request_bypass' };
  if (mode === 'auto') {
    finding = entry
      ? await judgeEntry(context, view, resolved, entry, slot.qualification)
      : await explainMiss(context, resolved, basis);
  }
  const common = { policy, mode, eligible: true, key: slot.key };
  const report = { ...common, ...finding, qualification_refs: qualification.refs };
  return { report, slot, entry: finding.status === 'hit' ? entry : undefined };
}

export function quarantined({ quarantine, sourceRunId }: CacheEntry): Finding {
  const reason = quarantine ?? '';
  const cause =
    reason === 'artifact_unavailable'
      ? 'A stored output is missing or damaged.'
      : 'Two runs on these inputs had different results.';
  const detail = `${cause} ${QUARANTINE_ADVICE}`;
  return { status: 'quarantined', reason, detail, source_run_ref: refTo(sourceRunId) };
}

async function judgeEntry(
  context: RunnerContext,
  view: WorktreeView,
  resolved: Resolved,
  entry: CacheEntry,
  qualification: string,
): Promise<Finding> {
  if (entry.quarantine) return quarantined(entry);
  const quarantine = async (reason: string): Promise<Finding> => {
    const { writer, cache } = context;
    await writer.transaction(() => cache.quarantine(entry.repositoryId, entry.key, reason), view);
    return quarantined({ ...entry, quarantine: reason });
  };
  // A run that failed while the cache was not in play could not say so itself.
  const { id, repositoryId } = view.project;
  const last = context.runs
    .onBytes(repositoryId, proofKeyOf(resolved.basis))
    .find((row) => row.projectId === id);
  if (last?.verdict === 'failed') return quarantine('outcome_mismatch');
  if (last?.verdict === 'unsteady_failure') {
    return {
      status: 'miss',
      reason: 'failed_since',
      detail: `${last.id} started on these inputs, and failed.`,
    };
  }
  if (resolved.entry.manifest.cache_policy === 'observe') {
    return { status: 'miss', reason: 'observe_only', detail: 'cache_policy observe never reuses.' };
  }
  if (entry.qualification !== qualification) {
    const detail = 'The qualification checks have passed on other bytes since it was stored.';
    return { status: 'miss', reason: 'qualification_changed', detail };
  }
  for (const { identity } of entry.outputs) {
    if (!(await context.blobs.isIntact(view, identity))) return quarantine('artifact_unavailable');
  }
  const conflicts = await conflictsWith(view, resolved.entry.manifest, entry);
  if (conflicts.length > 0) {
    const detail = `A restore would have to change or remove ${nameSome(conflicts)}, which missing_or_matching forbids.`;
    return { status: 'miss', reason: 'output_conflict', detail };
  }
  return { status: 'hit', reason: 'verified_entry', source_run_ref: refTo(entry.sourceRunId) };
}

async function explainMiss(
  context: RunnerContext,
  resolved: Resolved,
  basis: Basis,
): Promise<Finding> {
  const { project, inputs, entry } = resolved;
  const reason = entry.manifest.cache_policy === 'observe' ? 'observe_only' : 'entry_not_found';
  const nearest = context.cache.nearest(
    project.repositoryId,
    basis.capabilityId,
    checkKeyOf(basis),
  );
  if (!nearest) return { status: 'miss', reason, detail: 'No run of it has been stored.' };
  if (proofKeyOf(nearest.basis) === proofKeyOf(basis)) {
    return { status: 'miss', reason: 'entry_stale', detail: 'Its entry is over 30 days old.' };
  }
  const changes = await context.inputLists.changesSince(nearest.basis, basis, inputs);
  return { status: 'miss', reason, ...changes };
}

/** Whether the checks that vouch for a cached entry have passed, in this hub, on today's bytes. */
async function qualify(
  context: RunnerContext,
  view: WorktreeView,
  resolved: Resolved,
): Promise<Qualification> {
  const { entries } = await view.catalog();
  const vouchers: Voucher[] = [];
  for (const id of resolved.entry.manifest.cache?.qualification_checks ?? []) {
    const listing = [...entries.values()].filter(({ manifest }) => manifest.checks?.includes(id));
    const ids = entries.has(id) ? [id] : listing.map(({ manifest }) => manifest.id);
    for (const checkId of ids) vouchers.push(await byEntry(context, view, resolved, checkId));
    if (ids.length === 0) vouchers.push(await byReport(context, view, resolved, id));
  }

  const unmet = vouchers.find((voucher) => 'lack' in voucher);
  if (unmet) return unmet;
  const met = vouchers.filter((voucher) => 'key' in voucher);
  const digest = digestOf(met.map(({ key }) => key));
  return { refs: met.map(({ runId }) => refTo(runId)), digest };
}

async function byEntry(
  context: RunnerContext,
  view: WorktreeView,
  { basis }: Resolved,
  capabilityId: string,
): Promise<Voucher> {
  try {
    const check = await resolveCheck(view, { capabilityId, configuration: basis.configuration });
    const { standing, run_id, detail = '' } = await judgeProof(context, view, check);
    if (standing === 'passed' && run_id) return { runId: run_id, key: proofKeyOf(check.basis) };
    const state = standing === 'failed' ? 'failed on' : 'has not passed on';
    return { lack: `${capabilityId} ${state} its present inputs; run it first. ${detail}`.trim() };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { lack: `${capabilityId} cannot be judged: ${error.message}` };
  }
}

/** RepoPlane's way, except that a report counts only if a run of this hub wrote it. */
async function byReport(
  context: RunnerContext,
  view: WorktreeView,
  resolved: Resolved,
  checkId: string,
): Promise<Voucher> {
  const { project, deadline } = view;
  const { capabilityId, configuration } = resolved.basis;
  const input = { checkId, capabilityId, configuration };
  const reportHash = await context.records.passedReport(input, project, deadline);
  const writer = reportHash && context.runs.writerOf(project.id, reportHash);
  if (writer) return { runId: writer.id, key: reportHash };
  return {
    lack: reportHash
      ? `The report imported for ${checkId} is no output of a run of this hub.`
      : `${checkId} is no catalog entry, no entry lists it in checks, and it has no current report that passed.`,
  };
}
