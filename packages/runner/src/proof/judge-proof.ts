import { type Check, checkDeadline, HubError, type JudgedProof, type Proof } from '@repohub/core';
import { checkKeyOf, describeChanges, proofKeyOf } from '../checks/basis.ts';
import { type Resolved, resolveCheck } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import type { RunRow } from '../runs/run-store.ts';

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
  const changes = await inputLists.changesSince(pass.basis, basis, inputs);
  return { standing: 'outdated', ...citing(pass), ...changes, ...common };
}

/** Each check's proof, or why it cannot be judged. They share one view of the files. */
export async function judgeProofs(
  context: RunnerContext,
  view: WorktreeView,
  checks: Check[],
  runningOn?: (check: Resolved) => string | undefined,
): Promise<JudgedProof[]> {
  const proofs: JudgedProof[] = [];
  for (const check of checks) {
    try {
      checkDeadline(view.deadline);
      const resolved = await resolveCheck(view, check);
      proofs.push({ ...(await judgeProof(context, resolved)), running: runningOn?.(resolved) });
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      proofs.push({ standing: 'unknown', detail: error.message });
    }
  }
  return proofs;
}

export function hasFailed({ verdict }: RunRow): boolean {
  return verdict === 'failed' || verdict === 'unsteady_failure';
}

function citing({ id, finishedAt }: RunRow): Pick<Proof, 'run_id' | 'finished_at'> {
  return { run_id: id, finished_at: new Date(finishedAt ?? 0).toISOString() };
}
