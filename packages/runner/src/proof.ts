import type { RunnerContext } from './context.ts';
import { changesSince, checkKeyOf, proofKeyOf } from './plans/basis.ts';
import type { Resolved } from './plans/resolve.ts';
import type { Proof } from './replies.ts';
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

  const pass = runs.lastPass(project.id, checkKeyOf(basis));
  if (!pass) return { standing: 'missing', declaration };
  const changes = await changesSince(pass.basis, basis, inputs, inputLists);
  return { standing: 'outdated', ...citing(pass), ...changes, declaration };
}

function citing({ id, finishedAt }: RunRow): Pick<Proof, 'run_id' | 'finished_at'> {
  return { run_id: id, finished_at: new Date(finishedAt ?? 0).toISOString() };
}
