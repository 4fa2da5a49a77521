import { styleText } from 'node:util';
import { preview } from '@repohub/core';
import type { ReadReply, TaskView } from '@repohub/workplan';
import {
  changeLines,
  checkLine,
  countsText,
  dueCount,
  evidenceLines,
  missingWorkLines,
  provenanceText,
} from '@repohub/workplan/rendering';

const BAR_WIDTH = 24;
type Colour = Parameters<typeof styleText>[0];

const LOOKS: Record<string, [mark: string, colour: Colour]> = {
  proven: ['✓', 'green'],
  claimed: ['✓', 'yellow'],
  doubtful: ['?', 'yellow'],
  stale: ['!', 'red'],
  'in progress': ['▶', 'cyan'],
  ready: ['○', 'reset'],
  pending: ['·', 'dim'],
  blocked: ['✗', 'red'],
  cancelled: ['-', 'dim'],
};

export interface Screen {
  hasColour: boolean;
  columns: number;
  rows: number;
}

/** Shows a plan to a person. If it does not fit the screen, settled tasks are dropped first. */
export function displayPlan(plan: ReadReply, { hasColour, columns, rows }: Screen): string {
  const { planID, revision, status, progress, evidence, objective = '', tasks = [] } = plan;
  const paint = (colour: Colour, text: string): string =>
    hasColour ? styleText(colour, text) : text;
  const cut = (text: string, used: number): string =>
    preview(text, Math.max(10, Math.min(columns - used, 10_000)));
  const due = dueCount(progress);
  const filled = due === 0 ? 0 : Math.floor((progress.completed / due) * BAR_WIDTH);
  const counts = countsText({
    ...evidence,
    blocked: progress.blocked,
    cancelled: progress.cancelled,
  });
  const bar = '█'.repeat(filled).padEnd(BAR_WIDTH, '░');
  const head = [
    paint('bold', cut(objective, 0)),
    `${planID}, ${status}, revision ${revision}${provenanceText(plan)}`,
    `${bar} ${progress.completed}/${due} ${counts}`.trimEnd(),
    ...changeLines(plan).map((line) => cut(line, 0)),
    '',
  ];

  const linesOf = (task: TaskView): string[] => {
    const label = labelOf(task);
    const [mark, colour] = LOOKS[label] as [string, Colour];
    const start = `${mark} ${task.id} ${label.padEnd(11)} `;
    return [
      `${paint(colour, start)}${cut(task.title, start.length)}`,
      ...notesOn(task).map((note) => `    ${cut(note, 4)}`),
    ];
  };
  const room = rows - head.length - 2;
  const all = tasks.flatMap(linesOf);
  if (all.length <= room) return [...head, ...all].join('\n');
  const open = tasks
    .filter((task) => !['proven', 'claimed', 'cancelled'].includes(labelOf(task)))
    .flatMap(linesOf);
  const shown = open.slice(0, Math.max(0, room));
  return [
    ...head,
    ...shown,
    `${all.length - shown.length} more lines; without --watch, all are shown.`,
  ].join('\n');
}

function labelOf({ status, evidence, ready }: TaskView): string {
  if (status === 'completed') return evidence;
  return ready ? 'ready' : status.replace('_', ' ');
}

function notesOn(task: TaskView): string[] {
  const {
    status,
    reason,
    waitingFor,
    claim,
    missingWork,
    checkResults = [],
    amendments = [],
  } = task;
  const redeclared = checkResults.filter(({ declarationChanged }) => declarationChanged);
  const isWorkedOn = status === 'in_progress' || status === 'completed';
  return [
    ...(reason ? [reason] : []),
    ...(task.completedBy ? [`completed on another hub, by ${task.completedBy}`] : []),
    ...(claim && status === 'in_progress' ? [`held in ${claim.worktree}`] : []),
    ...missingWorkLines(missingWork ? [missingWork] : [], 0, "the plan's worktree"),
    ...(waitingFor ? [`waits for ${waitingFor.join(', ')}`] : []),
    ...(isWorkedOn ? evidenceLines(task) : redeclared.map(checkLine)),
    ...amendments.map(
      ({ kind, check, reason }) =>
        `${kind.replace('_', ' ')}: ${check}${reason ? ` (${reason})` : ''}`,
    ),
  ];
}
