import { type BriefingPart, IMPORTANCE, preview } from '@repohub/core';
import type { RunnerContext } from '../context.ts';
import type { Basis } from '../plans/basis.ts';
import type { Executor } from './executor.ts';
import { isFinished } from './states.ts';

const MAX_LISTED = 5;

/** The checks whose last run failed, and the runs that are still going. */
export function briefRuns(
  context: RunnerContext,
  executor: Executor,
  projectId: string,
): BriefingPart {
  const failed = context.runs
    .lastOfRecentChecks(projectId)
    .filter((row) => row.verdict === 'failed');
  const failing = failed.slice(0, MAX_LISTED).map(({ id, basis, finishedAt }) => ({
    text: `${nameOf(basis)} failed in its last run, ${id}, at ${new Date(finishedAt ?? 0).toISOString()}.`,
    importance: IMPORTANCE.high,
  }));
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
      { name: 'failing', lines: failing, omitted: failed.length - failing.length },
      { name: 'project', lines: going },
    ],
  };
}

function nameOf({ capabilityId, arguments: values, configuration }: Basis): string {
  const named = Object.entries(configuration === 'default' ? values : { ...values, configuration });
  const query = named.map(([name, value]) => `${name}=${value}`).join('&');
  return preview(query ? `${capabilityId}?${query}` : capabilityId, 160);
}
