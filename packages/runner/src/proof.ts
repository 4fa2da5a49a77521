import { checkDeadline, HubError } from '@repohub/core';
import type { RunnerContext } from './context.ts';
import type { Look } from './look.ts';
import { changesSince, checkKeyOf, describeChanges, proofKeyOf } from './plans/basis.ts';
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
  if (deciding) {
    const standing = deciding.verdict === 'passed' ? 'passed' : 'failed';
    const detail =
      inputs.count === 0 ? 'Its inputs match no file, so no edit outdates it.' : undefined;
    return { standing, ...citing(deciding), declaration, detail };
  }

  const lastWith = (verdict: RunRow['verdict']): RunRow | undefined =>
    runs.lastWith(verdict, project.id, checkKeyOf(basis));
  const pass = lastWith('passed');
  const [latest] = [
    lastWith('failed'),
    lastWith('unsteady_failure'),
    pass,
    lastWith('unsteady_pass'),
  ]
    .filter((row) => row !== undefined)
    .sort((left, right) => (right.finishedAt ?? 0) - (left.finishedAt ?? 0));
  const isUnsteadyPass =
    latest?.verdict === 'unsteady_pass' && !describeChanges(latest.basis, basis, []).other_changes;
  const common = {
    last_failure: latest && hasFailed(latest) ? latest.id : undefined,
    unsteady_pass: isUnsteadyPass ? citing(latest) : undefined,
    declaration,
  };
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

export function hasFailed({ verdict }: RunRow): boolean {
  return verdict === 'failed' || verdict === 'unsteady_failure';
}

function citing({ id, finishedAt }: RunRow): Pick<Proof, 'run_id' | 'finished_at'> {
  return { run_id: id, finished_at: new Date(finishedAt ?? 0).toISOString() };
}
