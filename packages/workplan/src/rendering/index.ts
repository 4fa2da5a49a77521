/** The lines that the plan's texts share. A user's text is indented, so it cannot pass for the hub's. */

import { nameSome, preview, printable, renderWarnings } from '@repohub/core';
import type {
  ChangeReply,
  CheckView,
  EvidenceCounts,
  PlanHead,
  PlanSummary,
  ReadReply,
  TaskView,
} from '../replies.ts';
import { runCall } from '../rules/check-refs.ts';

const WHOLE = Number.MAX_SAFE_INTEGER;

/** Only counts that are not zero are named, so that no word suggests what is not there. */
export function countsText(counts: Record<string, number>): string {
  const named = Object.entries(counts).filter(([, count]) => count > 0);
  return named.map(([name, count]) => `${count} ${name}`).join(', ');
}

export function progressLine(plan: PlanSummary & { evidence?: EvidenceCounts }): string {
  const { total, completed, blocked, cancelled } = plan.progress;
  const evidence = countsText(plan.evidence ?? {});
  const done = `${completed} of ${total} completed${evidence && ` (${evidence})`}`;
  const parts = [done, countsText({ blocked, cancelled })].filter(Boolean);
  return `${plan.planID} revision ${plan.revision}, ${plan.status}: ${parts.join(', ')}`;
}

export function checkLine(view: CheckView): string {
  const { check, standing, runID, detail, declarationChanged } = view;
  const state = `${printable(check)} ${standing === 'missing' ? 'has no pass' : standing}`;
  const note = declarationChanged && 'Its manifest changed after the task was given it.';
  return [`${state}${runID && standing !== 'outdated' ? ` in ${runID}` : ''}.`, detail, note]
    .filter(Boolean)
    .join(' ');
}

export function staleLine(check: CheckView & { tasks: string[]; taskCount: number }): string {
  const call = check.standing === 'unknown' ? '' : ` Call ${runCall(check.check)}`;
  return `${nameSome(check.tasks, check.taskCount)}: ${checkLine(check)}${call}`;
}

export function staleLines(reply: ChangeReply | ReadReply): string[] {
  const { staleChecks = [], staleCheckCount = 0 } = reply;
  const lines = staleChecks.map((check) => `Stale ${staleLine(check)}`);
  const omitted = staleCheckCount - staleChecks.length;
  if (omitted > 0) lines.push(`Stale checks not shown: ${omitted}. View full has them.`);
  return lines;
}

export function nextLines(
  { current, ready, readyCount, warnings }: PlanHead,
  named: ReadReply['next'] = [],
): string[] {
  const unnamed = ready.slice(named.length);
  return [
    ...(current ? [`Current ${current.id} ${current.title}`] : []),
    ...named.map(({ id, title }) => `Ready ${id} ${title}`),
    ...(unnamed.length > 0
      ? [`Ready ${nameSome(unnamed, readyCount - named.length, unnamed.length)}`]
      : []),
    ...renderWarnings(warnings),
  ];
}

export function taskLines(task: TaskView): string[] {
  const notes = [
    task.status,
    task.evidence !== 'none' && task.evidence,
    task.ready && 'ready',
    task.truncated && 'cut; use view task',
  ];
  const waiting = new Set(task.waitingFor);
  const dependencies = task.dependsOn.map((id) => (waiting.has(id) ? `${id} (open)` : id));
  const checks = task.checkResults?.map(checkLine) ?? task.checks.map(printable);
  const resultOf = (requirement: string): string | undefined =>
    task.results?.find((result) => result.requirement === requirement)?.result;
  return [
    `${task.id} [${notes.filter(Boolean).join(', ')}] ${preview(task.title, WHOLE)}`,
    ...field('description', task.description),
    ...field('reason', task.reason),
    ...field('depends on', dependencies.join(', ')),
    ...task.verification.flatMap((text) => [
      `  verify: ${JSON.stringify(text)}`,
      ...field('result', resultOf(text)),
    ]),
    ...checks.map((line) => `  check: ${line}`),
    ...(task.amendments ?? []).flatMap(({ kind, check, revision, reason }) =>
      field(kind, `${check}, at revision ${revision}${reason ? `: ${reason}` : ''}`),
    ),
    ...field('summary', task.summary),
    ...field('notes', task.notes),
  ];
}

export function field(label: string, text: string | undefined, indent = '  '): string[] {
  if (!text) return [];
  const lines = text.trim().split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/);
  return [`${indent}${label}: ${lines.join('\n      ')}`];
}
