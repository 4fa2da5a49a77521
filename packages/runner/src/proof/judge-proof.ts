import { type Check, checkDeadline, HubError, type JudgedProof, type Proof } from '@repohub/core';
import { checkKeyOf, describeChanges, proofKeyOf } from '../checks/basis.ts';
import { type Resolved, resolveCheck } from '../checks/resolve.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { hasFailed, newestFirst, type RunRow } from '../runs/run-store.ts';
import { changedSurroundings } from './surroundings.ts';

/**
 * Whether a check has passed on its inputs as they are now. The worktree's last run on those bytes
 * decides, and without one, a pass in another worktree does. Only runs that this hub started have a
 * row, so a restored receipt proves nothing.
 */
export async function judgeProof(
  context: RunnerContext,
  view: WorktreeView,
  resolved: Resolved,
): Promise<Proof> {
  const { project, basis, inputs } = resolved;
  const decidedBy = (row: RunRow): Proof => ({
    standing: row.verdict === 'passed' ? 'passed' : 'failed',
    ...citing(row),
    ran_in: row.projectId === project.id ? undefined : (row.worktree ?? 'another worktree'),
    declaration: basis.declaration,
    detail: inputs.count === 0 ? 'Its inputs match no file, so no edit outdates it.' : undefined,
  });

  const rows = context.runs.onBytes(project.repositoryId, proofKeyOf(basis));
  const own = rows.filter((row) => row.projectId === project.id);
  let displaced: { pass: RunRow; changed: string[] } | undefined;
  for (const row of own) {
    const changed = await changedSurroundings(view, resolved, row.surroundings ?? {});
    if (changed.length === 0) return decidedBy(row);
    if (row.verdict === 'passed') displaced ??= { pass: row, changed };
  }
  if (own.length === 0 && rows[0]?.verdict === 'passed') return decidedBy(rows[0]);
  return withoutVerdict(context, resolved, displaced);
}

/** `displaced` is a pass on the present bytes whose surroundings have changed. */
async function withoutVerdict(
  { runs, inputLists }: RunnerContext,
  { project, basis, inputs }: Resolved,
  displaced: { pass: RunRow; changed: string[] } | undefined,
): Promise<Proof> {
  const lastWith = (verdict: RunRow['verdict']): RunRow | undefined =>
    runs.lastWith(verdict, project.id, checkKeyOf(basis));
  const pass = displaced?.pass ?? lastWith('passed');
  const [latest] = [
    lastWith('failed'),
    lastWith('unsteady_failure'),
    pass,
    lastWith('unsteady_pass'),
  ]
    .filter((row) => row !== undefined)
    .sort(newestFirst);
  const isUnsteadyPass =
    latest?.verdict === 'unsteady_pass' && !describeChanges(latest.basis, basis, []).other_changes;
  const common = {
    last_failure: latest && hasFailed(latest) ? latest.id : undefined,
    unsteady_pass: isUnsteadyPass ? citing(latest) : undefined,
    declaration: basis.declaration,
  };
  if (!pass) return { standing: 'missing', ...common };
  const changes = displaced
    ? describeChanges(basis, basis, [], displaced.changed)
    : await inputLists.changesSince(pass.basis, basis, inputs);
  return { standing: 'outdated', ...citing(pass), ...changes, ...common };
}

/** Each check's proof, or why it cannot be judged. They share one view of the files. */
export async function judgeProofs(
  context: RunnerContext,
  view: WorktreeView,
  checks: Check[],
  moreOf?: (check: Resolved, proof: Proof) => Pick<JudgedProof, 'running' | 'facts'>,
): Promise<JudgedProof[]> {
  const proofs: JudgedProof[] = [];
  for (const check of checks) {
    try {
      checkDeadline(view.deadline);
      const resolved = await resolveCheck(view, check);
      const proof = await judgeProof(context, view, resolved);
      proofs.push({ ...proof, ...moreOf?.(resolved, proof) });
    } catch (error) {
      if (!(error instanceof HubError)) throw error;
      proofs.push({ standing: 'unknown', detail: error.message });
    }
  }
  return proofs;
}

function citing({ id, finishedAt }: RunRow): Pick<Proof, 'run_id' | 'finished_at'> {
  return { run_id: id, finished_at: new Date(finishedAt ?? 0).toISOString() };
}
