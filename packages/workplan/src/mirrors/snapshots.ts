/** The two mirrors that show a plan's present state. */
import { provenanceText } from '../rendering/index.ts';
import { plain } from '../rendering/markdown.ts';
import { isHeld, type Plan, progressOf, statusOf, type Task } from '../rules/plan.ts';
import { STATE_FILE, TASKS_FILE } from './mirror-files.ts';

export interface SnapshotFormat {
  name: string;
  render(plan: Plan): string;
  /** Finds the revision in such a text. */
  revision: RegExp;
}

export const SNAPSHOT_FORMATS: SnapshotFormat[] = [
  { name: STATE_FILE, render: stateJson, revision: /^ {2}"revision": (\d+),$/m },
  { name: TASKS_FILE, render: tasksMarkdown, revision: /, revision (\d+), updated / },
];

function stateJson(plan: Plan): string {
  const { tasks, ...rest } = plan;
  return `${JSON.stringify({ ...rest, status: statusOf(plan), tasks }, null, 2)}\n`;
}

function tasksMarkdown(plan: Plan): string {
  const { completed, total } = progressOf(plan);
  return [
    `# ${plan.planID}`,
    '',
    `${statusOf(plan)}, ${completed} of ${total} completed, revision ${plan.revision}, updated ${plan.updatedAt}.`,
    'Edits to this file are undone. `repohub plan` says which passes still hold.',
    '',
    `Objective: ${plain(plan.objective + provenanceText(plan))}`,
    '',
    ...plan.constraints.map((constraint) => `- Constraint: ${plain(constraint)}`),
    '',
    '## Tasks',
    '',
    ...plan.tasks.flatMap(taskLines),
    '',
  ].join('\n');
}

function taskLines(task: Task): string[] {
  const { completion, checks } = task;
  const passes = completion?.passes.map(
    ({ ref, runID, wasOutdated }) => `${ref} in ${runID}${wasOutdated ? ', already outdated' : ''}`,
  );
  const details: [string, string | undefined][] = [
    ['Description', task.description],
    ['Reason', task.reason ?? completion?.reason],
    ['Worktree', isHeld(task) || completion ? task.claim?.worktree.alias : undefined],
    ['Depends on', task.dependsOn.join(', ')],
    ['To verify', task.verification.join('; ')],
    ['Checks', checks.map((check) => check.ref).join(', ')],
    ['Passed then', completion?.grounds ? undefined : passes?.join('; ')],
    ...groundsOf(completion?.grounds ?? []),
    ['Evidence', completion && checks.length === 0 ? 'claimed' : undefined],
    ...task.amendments.map(({ kind, check, reason }): [string, string] => [
      kind === 'check_removed' ? 'Check removed' : 'Declaration changed',
      reason ? `${check}: ${reason}` : check,
    ]),
    ['Imported from', completion?.author],
    ['Summary', completion?.summary],
    ['Notes', task.notes],
  ];
  const checkbox = task.status === 'completed' ? '[x]' : '[ ]';
  return [
    `- ${checkbox} **${task.id}** (${task.status.replace('_', ' ')}) ${plain(task.title)}`,
    ...details.flatMap(([label, text]) => (text ? [`  - ${label}: ${plain(text)}`] : [])),
  ];
}

function groundsOf([evidence, ...lines]: string[]): [string, string | undefined][] {
  return [['Evidence then', evidence], ...lines.map((line): [string, string] => ['Then', line])];
}
