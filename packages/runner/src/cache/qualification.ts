/** Whether the checks that vouch for a cached entry have passed, in this hub, on today's bytes. */
import { isRefusal } from '@repohub/core';
import { proofKeyOf } from '../checks/basis.ts';
import { type Resolved, resolveCheck } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { digestOf, refTo } from '../ids.ts';
import { judgeProof } from '../proof/judge-proof.ts';

export type Qualification = { refs: string[]; digest: string } | { lack: string };

/** `key` is the same wherever the same bytes passed, so that worktrees can share an entry. */
type Voucher = { runId: string; key: string } | { lack: string };

export async function qualify(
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
    const { standing, run_id, detail = '' } = await judgeProof(context, check);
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
  const report = await context.records.passedReport(input, project, deadline);
  const writer = report && context.runs.writerOf(project.id, report.reportHash);
  if (writer) return { runId: writer.id, key: report.reportHash };
  return {
    lack: report
      ? `The report imported for ${checkId} is no output of a run of this hub.`
      : `${checkId} is no catalog entry, no entry lists it in checks, and it has no current report that passed.`,
  };
}
