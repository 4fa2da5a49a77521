import { checkDeadline, HubError } from '@repohub/core';
import type { RunnerContext } from './context.ts';
import type { Look } from './look.ts';
import { changesSince, checkKeyOf, proofKeyOf } from './plans/basis.ts';
import { type Check, type Resolved, resolveCheck } from './plans/resolve.ts';
import type { Proof, Standing } from './replies.ts';
import type { RunRow } from './store/run-store.ts';

/**
 * Whether a check has passed on its inputs as they are now. The last run on those bytes decides.
 * Only runs that this hub started have a row, so a restored receipt proves nothing.
 */
export async function judgeProof(
  { runs, inputLists }: RunnerContext,
  { project, basis, inputs }: Resolved,
): Promise<Proof> {
  const { declaration } = basis;
  const deciding = runs.lastVerdict(project.id, proofKeyOf(basis));
  if (deciding?.verdict) return { standing: deciding.verdict, ...citing(deciding), declaration };

  const pass = runs.lastWith('passed', project.id, checkKeyOf(basis));
  const failure = runs.lastWith('failed', project.id, checkKeyOf(basis));
  const hasFailedSince = failure && (failure.finishedAt ?? 0) >= (pass?.finishedAt ?? 0);
  const common = { last_failure: hasFailedSince ? failure.id : undefined, declaration };
  if (!pass) return { standing: 'missing', ...common };
  const changes = await changesSince(pass.basis, basis, inputs, inputLists);
  return { standing: 'outdated', ...citing(pass), ...changes, ...common };
}

/** Each check's proof, or why it cannot be judged. They share one look at the files. */
export async function proveAll(
  context: RunnerContext,
  look: Look,
  checks: Check[],
): Promise<Standing[]> {
  const standings: Standing[] = [];
  for (const check of checks) {
    try {
      checkDeadline(look.deadline);
      standings.push(await judgeProof(context, await resolveCheck(look, check)));
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      standings.push({ standing: 'unknown', detail: error.message });
    }
  }
  return standings;
}

function citing({ id, finishedAt }: RunRow): Pick<Proof, 'run_id' | 'finished_at'> {
  return { run_id: id, finished_at: new Date(finishedAt ?? 0).toISOString() };
}
