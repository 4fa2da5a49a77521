/** A plan's report as Markdown for a pull request: the verdict, then doubts, then what the proof rests on. */

import { preview } from '@repohub/core';
import { changeLine, checkLine, countsText, dueCount, provenanceText } from '../rendering/index.ts';
import { plain } from '../rendering/markdown.ts';
import type { PlanReport, ReportedConcern, TaskView } from '../replies.ts';

const MAX_CONCERNS = 20;
const MAX_TASKS = 40;
const MAX_TEXT = 400;

export function reportMarkdown(report: PlanReport): string {
  const {
    planID,
    objective,
    isProven,
    obstacles,
    progress,
    evidence,
    concerns,
    claims,
    change,
    facts,
    caveats,
    provenAt,
  } = report;
  const counts = countsText({ ...evidence, cancelled: progress.cancelled });
  const verdict = isProven
    ? `**Proven${claims.length > 0 ? ', but for claims that a person accepted' : ''}.**`
    : `**Not proven.** ${obstacles.map((line) => text(line)).join(' ')}`;
  const origin = provenanceText(report);
  const open = concerns.filter(({ accepted }) => !accepted);
  const doubted = report.tasks.filter(
    ({ id, doubts }) => doubts && (report.explainers?.includes(id) ?? true),
  );
  const brought =
    change?.broughtInCount &&
    `Left out: what pulls, merges and rebases changed in ${change.broughtInCount} of the files.`;
  return [
    `## ${text(objective)}`,
    '',
    [
      `${verdict} ${progress.completed} of ${dueCount(progress)} tasks completed${counts && `: ${counts}`}.`,
      ...caveats,
    ].join(' '),
    ...section('Doubts', [
      ...some(open.map(concernLine), MAX_CONCERNS),
      ...doubted.flatMap(explanationOf).slice(0, MAX_CONCERNS),
    ]),
    ...section(
      'Accepted doubts',
      some(concerns.filter(({ accepted }) => accepted).map(concernLine), MAX_CONCERNS),
    ),
    ...section(
      'Accepted claims',
      some(
        claims.flatMap(({ task, accepted }) =>
          accepted ? `- ${task}${acceptanceText(accepted)}` : [],
        ),
        MAX_CONCERNS,
      ),
    ),
    ...section('Tasks', some(tasksByNeed(report.tasks).map(taskItem), MAX_TASKS)),
    ...section(
      'Change',
      [change && changeLine(change), brought, ...facts.filter((fact) => !caveats.includes(fact))]
        .filter(Boolean)
        .map((line) => `- ${text(String(line), 2000)}`),
    ),
    '',
    `${planID}${origin && ` ${text(origin, 2000)}`}${provenAt ? `, whose checks all held at ${provenAt}` : ''}. Made by \`repohub plan report\`.`,
  ].join('\n');
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', `### ${title}`, '', ...lines] : [];
}

function some(items: string[], most: number): string[] {
  return items.length > most
    ? [...items.slice(0, most), `- and ${items.length - most} more, which \`--json\` has`]
    : items;
}

function concernLine({ code, text: what, accepted }: ReportedConcern): string {
  return `- \`${code}\`: ${text(what)}${accepted ? acceptanceText(accepted) : ''}`;
}

function acceptanceText({ by, reason }: NonNullable<ReportedConcern['accepted']>): string {
  return `. Accepted by ${text(by)}${reason ? `: ${text(reason)}` : '.'}`;
}

function explanationOf({ id, reason, notes, amendments = [] }: TaskView): string[] {
  const words = [reason, notes, ...amendments.map((amendment) => amendment.reason)].filter(Boolean);
  return words.length > 0
    ? [`- The agent says, of ${id}: ${text([...new Set(words)].join(' / '))}`]
    : [];
}

/** A long plan is cut, so there the tasks that are not proven come first. */
function tasksByNeed(tasks: TaskView[]): TaskView[] {
  const isSettled = ({ evidence, status }: TaskView): number =>
    Number(evidence === 'proven' || status === 'cancelled');
  return tasks.length > MAX_TASKS
    ? tasks.toSorted((left, right) => isSettled(left) - isSettled(right))
    : tasks;
}

function taskItem({
  id,
  title,
  status,
  evidence,
  reason,
  checkResults = [],
  verification,
  completedBy,
}: TaskView): string {
  const state = status === 'completed' ? evidence : status.replace('_', ' ');
  const details = [
    completedBy ? `Completed on another hub, by the word of ${completedBy}.` : '',
    ...(status === 'completed' ? checkResults.map(checkLine) : [reason ?? '']),
    status === 'completed' && verification.length > 0
      ? `On the agent's word: ${verification.join('; ')}`
      : '',
  ];
  const head = `- [${evidence === 'proven' ? 'x' : ' '}] ${id}, **${state}**: ${text(title)}`;
  return [head, ...details.filter(Boolean).map((line) => `  - ${text(line, 1000)}`)].join('\n');
}

/** A forge finds `@name` and `#12` even behind a backslash, so an invisible joiner parts them. */
function text(words: string, length = MAX_TEXT): string {
  return plain(preview(words, length))
    .replace(/[@#](?=\w)/g, '$&\u2060')
    .replace(/^(?:[#+=-]|\d+(?=[.)]))/, (start) =>
      /\d/.test(start) ? `${start}\\` : `\\${start}`,
    );
}
