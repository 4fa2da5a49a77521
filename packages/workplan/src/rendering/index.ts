/** The lines that the plan's texts share. A user's text is indented, so it cannot pass for the hub's. */

import { nameSome, plural, preview, printable, renderWarnings } from '@repohub/core';
import { fromAuthor } from '@repohub/core/sync';
import type {
  AcceptedDoubt,
  ChangeReply,
  ChangeView,
  CheckView,
  Doubt,
  EvidenceCounts,
  ListedPlan,
  MissingWork,
  PlanHead,
  PlanSummary,
  ReadReply,
  TaskView,
} from '../replies.ts';
import { mustFail, runCall } from '../rules/check-refs.ts';

const WHOLE = Number.MAX_SAFE_INTEGER;

/** Only counts that are not zero are named, so that no word suggests what is not there. */
export function countsText(counts: Record<string, number>): string {
  const named = Object.entries(counts).filter(([, count]) => count > 0);
  return named.map(([name, count]) => `${count} ${name}`).join(', ');
}

/** A cancelled task is not work to be done, so no count of progress has it. */
export function dueCount({ total, cancelled }: PlanSummary['progress']): number {
  return total - cancelled;
}

/** The plan that a person means who names none. A teammate's is meant only where there is no other. */
export function likeliestOf(listed: ListedPlan[]): ListedPlan | undefined {
  const own = listed.filter(({ foreign }) => !foreign);
  const plans = own.length > 0 ? own : listed;
  return (
    plans.find(({ resumable }) => resumable) ?? plans.find(({ worktree }) => !worktree) ?? plans[0]
  );
}

export function progressLine(plan: PlanSummary & { evidence?: EvidenceCounts }): string {
  const { completed, blocked, cancelled } = plan.progress;
  const held = plan.shared ? plan.progress.in_progress : 0;
  const evidence = countsText(plan.evidence ?? {});
  const done = `${completed} of ${dueCount(plan.progress)} completed${evidence && ` (${evidence})`}`;
  const parts = [done, countsText({ held, blocked, cancelled })].filter(Boolean);
  return `${plan.planID} revision ${plan.revision}, ${plan.shared ? 'shared, ' : ''}${plan.status}: ${parts.join(', ')}${provenanceText(plan)}`;
}

/** Empty for a plan that no other hub has touched. It follows the plan's name. */
export function provenanceText({
  author,
  changedBy,
  otherLines,
}: Pick<PlanSummary, 'author' | 'changedBy' | 'otherLines'>): string {
  const facts = [
    author && `imported ${fromAuthor(author)}`,
    changedBy && `has imported changes ${changedBy.map(fromAuthor).join(', ')}`,
    otherLines && `in conflict with ${nameSome(otherLines)}`,
  ].filter(Boolean);
  return facts.length > 0 ? ` (${facts.join('; ')})` : '';
}

export function standingText({ check, standing }: CheckView): string {
  if (standing === 'missing')
    return mustFail(check) ? 'has not failed on a new test' : 'has no pass';
  return standing === 'passed' && mustFail(check) ? 'failed, as it had to,' : standing;
}

export function checkLine(view: CheckView): string {
  const { check, standing, runID, ranIn, detail, declarationChanged } = view;
  const state = standingText(view);
  const run = runID && standing !== 'outdated' ? ` in ${runID}` : '';
  const place = ranIn ? `, in the worktree ${printable(ranIn)}` : '';
  const note = declarationChanged && 'Its manifest changed after the task was given it.';
  return [`${printable(check)} ${state}${run}${place}.`, testsText(view), detail, note]
    .filter(Boolean)
    .join(' ');
}

export function testsText({
  tests,
  newTestCount,
  fixed,
  fixedCount,
}: CheckView): string | undefined {
  if (!tests) return undefined;
  const { passed, ...others } = tests;
  const counts = [
    `${plural(passed, 'test')} passed${newTestCount ? ` (${newTestCount} new)` : ''}`,
    countsText(others),
  ];
  return `${counts.filter(Boolean).join(', ')}.${fixed ? ` From failing to passing in this plan: ${nameSome(fixed, fixedCount)}.` : ''}`;
}

export function changeLine({ base, fileCount, files, newTestCount }: ChangeView): string {
  const tests = newTestCount > 0 ? `, with ${plural(newTestCount, 'new test')}` : '';
  const names = fileCount > 0 ? `: ${nameSome(files, fileCount, files.length)}` : '';
  return `${plural(fileCount, 'file')} changed since ${base.slice(0, 7)}${tests}${names}`;
}

function doubtLine({ code, detail }: Doubt): string {
  return `Doubt ${code}: ${detail}`;
}

function acceptedLine({ code, detail, by, reason }: AcceptedDoubt): string {
  return `Accepted by ${printable(by)}${reason ? ` (${preview(reason, 200)})` : ''}, ${code}: ${detail}`;
}

/** All that a task's evidence rests on, a line each, for a person. */
export function evidenceLines({
  checkResults = [],
  doubts = [],
  accepted = [],
  facts = [],
}: TaskView): string[] {
  return [
    ...doubts.map(doubtLine),
    ...checkResults.map(checkLine),
    ...accepted.map(acceptedLine),
    ...facts,
  ];
}

/** For an agent, who can mend a doubt or explain it, and cannot clear it. */
export function doubtLines(doubts: Doubt[] = []): string[] {
  if (doubts.length === 0) return [];
  return [
    ...doubts.map((doubt) => `${doubtLine(doubt)}. To clear it: ${doubt.remedy}`),
    "If that is all meant, tell the person why; the task's notes go into their report. Only they can accept a doubt, with repohub plan accept. Do not run that yourself.",
  ];
}

export function provenLine({
  provenAt,
  evidence,
}: Pick<ReadReply, 'provenAt' | 'evidence'>): string[] {
  if (!provenAt) return [];
  return [
    `All its checks held at ${provenAt.replace(/^(\w{12})\w+/, '$1')}.${evidence?.stale || evidence?.doubtful ? ' The evidence here is that of the present files and protections.' : ''}`,
  ];
}

export function staleLine(check: CheckView & { tasks: string[]; taskCount: number }): string {
  const call = check.standing === 'unknown' ? '' : ` Call ${runCall(check.check)}`;
  return `${nameSome(check.tasks, check.taskCount)}: ${checkLine(check)}${call}`;
}

/** `place` names the worktree that lacks it. */
export function missingWorkLines(first: MissingWork[], count: number, place: string): string[] {
  const lines = first.map(
    ({ taskID, worktree, branch, wasCommitted, wasDoubtful, files, fileCount }) => {
      const source = branch
        ? `the branch ${printable(branch)} of ${printable(worktree)}`
        : printable(worktree);
      const states = [!wasCommitted && 'not yet committed', wasDoubtful && 'doubtful'].filter(
        Boolean,
      );
      const then = states.length > 0 ? ` At its completion it was ${states.join(', and ')}.` : '';
      return `The work of ${taskID} is not in ${place} yet (${nameSome(files, fileCount)}). Merge it from ${source}.${then}`;
    },
  );
  const rest = count - first.length;
  return rest > 0 ? [...lines, `Nor is that of ${plural(rest, 'more task')}.`] : lines;
}

export function changeLines(reply: Pick<ReadReply, 'change' | 'provenAt' | 'evidence'>): string[] {
  return [...(reply.change?.fileCount ? [changeLine(reply.change)] : []), ...provenLine(reply)];
}

/** What a reply says of the plan's evidence as a whole. */
export function planEvidenceLines(reply: ChangeReply | ReadReply): string[] {
  const { doubts, doubtfulTasks = [], evidence, missingWork = [], missingWorkCount = 0 } = reply;
  return [
    ...changeLines(reply),
    ...missingWorkLines(missingWork, missingWorkCount, "the plan's worktree"),
    ...(doubts
      ? [`Doubtful: ${nameSome(doubtfulTasks, evidence?.doubtful)}`, ...doubtLines(doubts)]
      : []),
    ...staleLines(reply),
  ];
}

function staleLines(reply: ChangeReply | ReadReply): string[] {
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

/** With `hasDoubts` false, they stand once for the whole plan. */
export function taskLines(task: TaskView, hasDoubts = true): string[] {
  const notes = [
    task.status,
    task.evidence !== 'none' && task.evidence,
    task.ready && 'ready',
    task.claim && `in ${printable(task.claim.worktree)}`,
    task.completedBy && `imported ${fromAuthor(task.completedBy)}`,
    task.missingWork && 'not merged',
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
    ...(hasDoubts ? doubtLines(task.doubts) : []).map((line) => `  ${line}`),
    ...(task.accepted ?? []).map((accepted) => `  ${acceptedLine(accepted)}`),
    ...field('note', task.facts?.join(' ')),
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
