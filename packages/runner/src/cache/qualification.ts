/** Whether the checks that vouch for a cached entry have passed, in this hub, on today's bytes. */
import { isRefusal } from '@repohub/core';
import type { RunnerContext } from '../context.ts';
import { digestOf, refTo } from '../ids.ts';
import type { Look } from '../look.ts';
import { proofKeyOf } from '../plans/basis.ts';
import { type Resolved, resolveCheck } from '../plans/resolve.ts';
import { judgeProof } from '../proof.ts';

export type Qualification = { refs: string[]; digest: string } | { lack: string };

/** `key` is the same wherever the same bytes passed, so that worktrees can share an entry. */
type Voucher = { runId: string; key: string } | { lack: string };

export async function qualify(
  context: RunnerContext,
  look: Look,
  resolved: Resolved,
): Promise<Qualification> {
  const { entries } = await look.catalog();
  const vouchers: Voucher[] = [];
  for (const id of resolved.entry.manifest.cache?.qualification_checks ?? []) {
    const listing = [...entries.values()].filter(({ manifest }) => manifest.checks?.includes(id));
    const ids = entries.has(id) ? [id] : listing.map(({ manifest }) => manifest.id);
    for (const checkId of ids) vouchers.push(await byEntry(context, look, resolved, checkId));
    if (ids.length === 0) vouchers.push(await byReport(context, look, resolved, id));
  }

  const unmet = vouchers.find((voucher) => 'lack' in voucher);
  if (unmet) return unmet;
  const met = vouchers.filter((voucher) => 'key' in voucher);
  const digest = digestOf(met.map(({ key }) => key));
  return { refs: met.map(({ runId }) => refTo(runId)), digest };
}

async function byEntry(
  context: RunnerContext,
  look: Look,
  { basis }: Resolved,
  capabilityId: string,
): Promise<Voucher> {
  try {
    const check = await resolveCheck(look, { capabilityId, configuration: basis.configuration });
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
  look: Look,
  resolved: Resolved,
  checkId: string,
): Promise<Voucher> {
  const { project, deadline } = look;
  const { capabilityId, configuration } = resolved.basis;
  const input = { checkId, capabilityId, configuration };
  const report = await context.host('passedReport', { input, project, deadline });
  const writer = report && context.runs.writerOf(project.id, report.reportHash);
  if (writer) return { runId: writer.id, key: report.reportHash };
  return {
    lack: report
      ? `The report imported for ${checkId} is no output of a run of this hub.`
      : `${checkId} is no catalog entry, no entry lists it in checks, and it has no current report that passed.`,
  };
}
