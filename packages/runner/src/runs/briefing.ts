import { type BriefingPart, IMPORTANCE, type JudgedProof, preview } from '@repohub/core';
import type { Basis } from '../checks/basis.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { judgeProofs } from '../proof/judge-proof.ts';
import type { Executor } from './executor.ts';
import { isFinished } from './replies.ts';
import { hasFailed } from './run-store.ts';

const MAX_LISTED = 5;

/** The checks whose last run failed, unless they have passed on the present files, and the runs still going. */
export async function briefRuns(
  context: RunnerContext,
  executor: Executor,
  view: WorktreeView,
): Promise<BriefingPart> {
  const projectId = view.project.id;
  const failed = context.runs.lastOfRecentChecks(projectId).filter(hasFailed);
  const listed = failed.slice(0, MAX_LISTED);
  const proofs = await judgeProofs(
    context,
    view,
    listed.map((row) => row.basis),
  );
  const failing = listed.flatMap(({ id, basis }, at) => {
    const { standing } = proofs[at] as JudgedProof;
    const files = standing === 'failed' ? 'on the present files' : 'before the latest edits';
    const text = `${nameOf(basis)} failed in its last run, ${id}, ${files}.`;
    return standing === 'passed' ? [] : [{ text, importance: IMPORTANCE.urgent }];
  });
  const going = [...executor.active.values()]
    .filter(
      ({ plan, receipt }) => plan.resolved.project.id === projectId && !isFinished(receipt.state),
    )
    .slice(0, MAX_LISTED)
    .map(({ id, plan, receipt }) => ({
      text: `${nameOf(plan.resolved.basis)} is ${receipt.state}: ${id}.`,
      importance: IMPORTANCE.normal,
    }));
  return {
    sections: [
      { name: 'failing', lines: failing, omitted: failed.length - listed.length },
      { name: 'project', lines: going },
    ],
  };
}

function nameOf({ capabilityId, arguments: values, configuration }: Basis): string {
  const named = Object.entries(configuration === 'default' ? values : { ...values, configuration });
  const query = named.map(([name, value]) => `${name}=${value}`).join('&');
  return preview(query ? `${capabilityId}?${query}` : capabilityId, 160);
}
