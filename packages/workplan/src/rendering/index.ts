/** The text of the plan's replies. Users' text is on one line, or indented, so it forges no line. */
import { nameSome, preview, printable, renderWarnings } from '@repohub/core';
import type {
  ChangeReply,
  EventView,
  ListedPlan,
  PlanHead,
  PlansReply,
  ReadReply,
  TaskView,
} from '../replies.ts';
import { checkLine, progressLine, staleLine } from './lines.ts';

export { checkLine, countsText } from './lines.ts';

const WHOLE = Number.MAX_SAFE_INTEGER;

export function renderChange(reply: ChangeReply): string {
  const { added = [], addedCount = 0, progress, current, task, nextTask } = reply;
  const shown = [task, nextTask].filter((each) => each !== undefined);
  const isCurrentShown = [...added, ...shown].some(({ id }) => id === current?.id);
  const ready = nextTask?.ready && reply.readyCount === 1 ? [] : reply.ready;
  const more =
    addedCount > added.length
      ? [
          `… and ${addedCount - added.length} more, up to T-${String(progress.total).padStart(3, '0')}`,
        ]
      : [];
  return [
    progressLine(reply),
    ...added.map(({ id, title }) => `${id} ${id === current?.id ? '[in_progress] ' : ''}${title}`),
    ...more,
    ...shown.flatMap(taskLines),
    ...staleLines(reply),
    ...nextLines({ ...reply, current: isCurrentShown ? undefined : current, ready }),
  ].join('\n');
}

function staleLines({ staleChecks = [], staleCheckCount = 0 }: ChangeReply | ReadReply): string[] {
  const lines = staleChecks.map((check) => `Stale ${staleLine(check)}`);
  const omitted = staleCheckCount - staleChecks.length;
  if (omitted > 0) lines.push(`Stale checks not shown: ${omitted}. View full has them.`);
  return lines;
}

export function renderRead(reply: ReadReply): string {
  const { objective, constraints = [], task, tasks = [], events = [], next_cursor } = reply;
  const doubts = staleLines(reply);
  if (reply.amended)
    doubts.push(`Checks removed or redeclared: ${nameSome(reply.amended, reply.amendedCount, 10)}`);
  return [
    progressLine(reply),
    ...field('Objective', objective, ''),
    ...field('Replaced', reply.abandonedBecause, ''),
    ...constraints.flatMap((constraint) => field('Constraint', constraint, '')),
    ...(task ? [task] : tasks).flatMap(taskLines),
    ...events.map(eventLine),
    ...(reply.blocked ?? []).map(({ id, title, reason }) => `Blocked ${id} ${title}: ${reason}`),
    ...doubts,
    ...nextLines(reply, reply.next),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

export function renderPlans({ project, plans, next_cursor, warnings = [] }: PlansReply): string {
  return [
    ...(plans.length === 0 ? [`${project} has no plans.`] : []),
    ...renderWarnings(warnings),
    ...plans.flatMap(planLines),
    ...(next_cursor ? [`More: cursor=${next_cursor}`] : []),
  ].join('\n');
}

function planLines(plan: ListedPlan): string[] {
  const notes = [
    plan.attached ? "this session's" : plan.resumable && 'resumable',
    plan.orphaned && 'its worktree is gone or not registered',
    `updated ${plan.updatedAt}`,
  ];
  return [
    `${progressLine(plan)}; ${notes.filter(Boolean).join('; ')}`,
    `  ${plan.objective}`,
    ...(plan.current ? [`  Current ${plan.current.id} ${plan.current.title}`] : []),
  ];
}

function nextLines(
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

function taskLines(task: TaskView): string[] {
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

function field(label: string, text: string | undefined, indent = '  '): string[] {
  if (!text) return [];
  return [
    `${indent}${label}: ${text
      .trim()
      .split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/)
      .join('\n      ')}`,
  ];
}

function eventLine({ revision, at, type, taskID, change, reason }: EventView): string {
  return `${revision} ${at} ${taskID ?? type} ${change}${reason ? ` (reason: ${reason})` : ''}`;
}
