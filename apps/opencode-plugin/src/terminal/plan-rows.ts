/** The sidebar and the overlay as rows of text. A plan's own words are each on one line, without control characters. */
import { preview } from '@repohub/core';
import type { ReadReply, TaskView } from '@repohub/workplan';
import {
  changeLines,
  countsText,
  dueCount,
  evidenceLines,
  provenanceText,
} from '@repohub/workplan/rendering';
import type { PlanNews } from './plan-feed.ts';

const BAR_WIDTH = 12;
const MAX_TEXT = 400;

export type Tone = 'heading' | 'plain' | 'muted' | 'good' | 'doubtful' | 'bad';

export interface Row {
  text: string;
  tone: Tone;
  indent?: number;
}

const MARKS: Record<string, string> = {
  in_progress: '▶',
  blocked: '✗',
  pending: '○',
  doubtful: '?',
  stale: '!',
};
const EVIDENCE_TONES: Record<string, Tone> = {
  proven: 'good',
  claimed: 'doubtful',
  doubtful: 'doubtful',
  stale: 'bad',
};

/** Nothing for a session without a plan. */
export function sidebarRows({ plan, trouble }: PlanNews): Row[] {
  const heading: Row = { text: 'Workplan', tone: 'heading' };
  if (!plan) return trouble ? [heading, { text: preview(trouble, 120), tone: 'muted' }] : [];
  const { current, progress } = plan;
  const rows: Row[] = [heading, progressRow(plan)];
  if (current) rows.push({ text: `▶ ${current.id} ${preview(current.title, 60)}`, tone: 'plain' });
  if (progress.blocked > 0) rows.push({ text: `✗ ${progress.blocked} blocked`, tone: 'bad' });
  for (const [kind, count] of Object.entries(plan.evidence ?? {})) {
    if (count > 0)
      rows.push({ text: `${markOf(kind)} ${count} ${kind}`, tone: EVIDENCE_TONES[kind] as Tone });
  }
  return rows;
}

export function overlayRows({ plan, trouble }: PlanNews, recentLimit: number): Row[] {
  if (!plan)
    return [{ text: preview(trouble ?? 'This session has no plan.', MAX_TEXT), tone: 'muted' }];
  const { planID, revision, status, updatedAt, objective = '', tasks = [], progress } = plan;
  const having = (wanted: string): TaskView[] => tasks.filter((task) => task.status === wanted);
  const completed = having('completed').sort((left, right) =>
    (right.completedAt ?? '').localeCompare(left.completedAt ?? ''),
  );
  const withEvidence = (...wanted: string[]): TaskView[] =>
    completed.filter((task) => wanted.includes(task.evidence));
  const counts = countsText({
    ...plan.evidence,
    blocked: progress.blocked,
    cancelled: progress.cancelled,
  });
  const unshown = progress.total - tasks.length;
  return [
    { text: preview(objective, MAX_TEXT), tone: 'plain' },
    { ...progressRow(plan), text: `${progressRow(plan).text}  ${counts}` },
    {
      text: `${planID}, ${status}, revision ${revision}, updated ${localTime(updatedAt)}${provenanceText(plan)}`,
      tone: 'muted',
    },
    ...changeLines(plan).map((line): Row => ({ text: preview(line, MAX_TEXT), tone: 'muted' })),
    ...section('Current', having('in_progress')),
    ...section('Blocked', having('blocked')),
    ...section('Completed, but doubtful', withEvidence('doubtful')),
    ...section('Completed, but stale', withEvidence('stale')),
    ...section('Pending', having('pending')),
    ...section('Completed last', withEvidence('proven', 'claimed').slice(0, recentLimit)),
    ...(unshown > 0
      ? [{ text: `${unshown} more tasks; repohub plan shows all.`, tone: 'muted' as const }]
      : []),
  ];
}

function progressRow({ progress }: ReadReply): Row {
  const due = dueCount(progress);
  const share = due === 0 ? 0 : progress.completed / due;
  const filled = Math.floor(share * BAR_WIDTH);
  const bar = '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
  return { text: `${bar} ${progress.completed}/${due} ${Math.floor(share * 100)}%`, tone: 'plain' };
}

function section(title: string, tasks: TaskView[]): Row[] {
  if (tasks.length === 0) return [];
  return [
    { text: ' ', tone: 'plain' },
    { text: title, tone: 'heading' },
    ...tasks.flatMap(taskRows),
  ];
}

function taskRows(task: TaskView): Row[] {
  const { id, title, status, evidence, reason, waitingFor } = task;
  const isDone = status === 'completed';
  const notes = [
    ...(reason ? [reason] : []),
    ...(waitingFor ? [`waits for ${waitingFor.join(', ')}`] : []),
    ...(isDone || status === 'in_progress' ? evidenceLines(task) : []),
  ];
  const mark = markOf(isDone ? evidence : status);
  const basis = isDone ? ` (${evidence})` : '';
  const text = `${mark} ${id} ${preview(title, MAX_TEXT)}${basis}`;
  return [
    { text, tone: status === 'blocked' ? 'bad' : (EVIDENCE_TONES[evidence] ?? 'plain') },
    ...notes.map((note): Row => ({ text: preview(note, MAX_TEXT), tone: 'muted', indent: 2 })),
  ];
}

function markOf(state: string): string {
  return MARKS[state] ?? '✓';
}

function localTime(timestamp: string): string {
  return new Date(timestamp).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' });
}
