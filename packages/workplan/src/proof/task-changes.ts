/** What each task did, in a plan whose tasks follow each other in one worktree. A shared plan has `Work` instead. */

import { hexOf, isTestPath } from '@repohub/core';
import type { Completion, WorkFile } from '../rules/events.ts';
import type { Plan, Task } from '../rules/plan.ts';
import { versionId } from '../shared/work.ts';
import type { Change } from './change.ts';
import { presentText } from './changed-files.ts';
import { filled, isSource } from './evidence-views.ts';
import type { Judgement } from './judgement.ts';

const MAX_FILES = 200;
const MAX_RAISED = 100;
const KEY_LENGTH = 12;
const MAX_UNDONE_FILES = 3;

type CompletedTask = Task & Required<Pick<Task, 'completion'>>;

export function inOrderOfCompletion({ tasks }: Plan): CompletedTask[] {
  return tasks
    .filter((task): task is CompletedTask => task.completion !== undefined)
    .sort((left, right) => left.completion.at.localeCompare(right.completion.at));
}

/** Undefined if too many files changed. A file that was put back has the same version before and after. */
export function changedSinceLastTask({ files, head }: Change, plan: Plan): Completion['changed'] {
  const recorded = lastVersions(plan);
  const now = new Map([...recorded].map(([path, file]) => [path, { ...file, after: file.before }]));
  for (const { path, before, after } of files)
    now.set(path, { path, before: versionId(before, head), after: versionId(after, head) });
  const changed = [...now.values()].filter(
    ({ path, after }) => !recorded.has(path) || recorded.get(path)?.after !== after,
  );
  return changed.length <= MAX_FILES ? changed : undefined;
}

export function raisedBy(task: Task, judgement: Judgement): Completion['raised'] {
  const earlier = new Set(
    judgement.plan.tasks.flatMap(({ completion }) => completion?.raised ?? []),
  );
  const keys = judgement.concernsOf(task).map(({ key }) => shortKey(key));
  return filled(keys.filter((key) => !earlier.has(key)).slice(0, MAX_RAISED));
}

/** The task at whose completion the hub first saw a concern. */
export function taskThatRaised(key: string, { tasks }: Plan): Task | undefined {
  const short = shortKey(key);
  return tasks.find(({ completion }) => completion?.raised?.includes(short));
}

/**
 * By task id. Checks can pass on files that have none of the plan's work, as when another branch is
 * checked out. While any working code differs, the work may only have taken another form.
 */
export function undoneWorkOf(plan: Plan, root: string, change: Change): Map<string, WorkFile[]> {
  const undone = new Map<string, WorkFile[]>();
  if (change.unread.length > 0 || change.files.some(({ path }) => isWorkingCode(path)))
    return undone;
  const work = [...lastVersions(plan).values()].filter(
    ({ path, before, after }) => isWorkingCode(path) && before !== after,
  );
  // Work that was merged is no part of the change from a later base, and yet it is there.
  if (work.some(({ path, before }) => versionId(presentText(root, path), change.head) !== before))
    return undone;
  const lost = new Set(work.map(({ path }) => path));
  for (const { id, completion } of plan.tasks) {
    const files = completion?.changed?.filter(({ path }) => lost.has(path)) ?? [];
    if (files.length > 0) undone.set(id, files.slice(0, MAX_UNDONE_FILES));
  }
  return undone;
}

/** By path: what the last completion that changed each file left. */
function lastVersions(plan: Plan): Map<string, WorkFile> {
  const files = inOrderOfCompletion(plan).flatMap(({ completion }) => completion.changed ?? []);
  return new Map(files.map((file) => [file.path, file]));
}

function isWorkingCode(path: string): boolean {
  return isSource(path) && !isTestPath(path);
}

function shortKey(key: string): string {
  return hexOf(key).slice(0, KEY_LENGTH);
}
