import { nameSome, printable } from '@repohub/core';
import type { CheckView, EvidenceCounts, PlanHead } from '../replies.ts';
import { prepareCall } from '../rules/check-refs.ts';

/** Only counts that are not zero are named, so that no word suggests what is not there. */
export function countsText(counts: Record<string, number>): string {
  const named = Object.entries(counts).filter(([, count]) => count > 0);
  return named.map(([name, count]) => `${count} ${name}`).join(', ');
}

export function progressLine(
  plan: Pick<PlanHead, 'planID' | 'revision' | 'status' | 'progress'> & {
    evidence?: EvidenceCounts;
  },
): string {
  const { total, completed, blocked, cancelled } = plan.progress;
  const evidence = countsText(plan.evidence ?? {});
  const done = `${completed} of ${total} completed${evidence && ` (${evidence})`}`;
  const parts = [done, countsText({ blocked, cancelled })].filter(Boolean);
  return `${plan.planID} revision ${plan.revision}, ${plan.status}: ${parts.join(', ')}`;
}

export function checkLine({
  check,
  standing,
  runID,
  detail,
  declarationChanged,
}: CheckView): string {
  const state = `${printable(check)} ${standing === 'missing' ? 'has no pass' : standing}`;
  const note = declarationChanged && 'Its manifest changed after the task was given it.';
  return [`${state}${runID && standing !== 'outdated' ? ` in ${runID}` : ''}.`, detail, note]
    .filter(Boolean)
    .join(' ');
}

export function staleLine(check: CheckView & { tasks: string[]; taskCount: number }): string {
  const call = check.standing === 'unknown' ? '' : ` Call ${prepareCall(check.check)}`;
  return `${nameSome(check.tasks, check.taskCount)}: ${checkLine(check)}${call}`;
}
