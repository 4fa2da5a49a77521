import { HubError, type JudgedProof, nameSome, preview, printable } from '@repohub/core';
import type { CompleteInput } from '../tool-arguments.ts';
import { mustFail, runCall } from './check-refs.ts';
import { headerAfter, requireReason } from './decide.ts';
import type { Completion, EventOf, FailingTest, VerificationResult } from './events.ts';
import { hasBase, type Plan, requireDependenciesMet, requireTask, type Task } from './plan.ts';

type Complete = Omit<CompleteInput, 'expectedRevision'> &
  Pick<Completion, 'grounds' | 'work' | 'changed' | 'raised'>;

/** A check's proof as one task needs it. */
export type TaskProof = JudgedProof & {
  /** Why the run that decides is not what the task asks for, and what to do. */
  shortfall?: string;
  failingTests?: FailingTest[];
};

export function taskToComplete(plan: Plan, taskID: string): Task {
  const task = requireTask(plan, taskID);
  if (task.status !== 'pending' && task.status !== 'in_progress') {
    const advice =
      task.status === 'completed' ? '' : ' Give it status pending first, with workplan_update.';
    throw new HubError('invalid_transition', `${task.id} is ${task.status}.${advice}`);
  }
  requireDependenciesMet(plan, task.id, task.dependsOn);
  return task;
}

/** `proofs` has each of the task's checks, by its ref. */
export function completeTask(
  plan: Plan,
  command: Complete,
  proofs: ReadonlyMap<string, TaskProof>,
  at: string,
): EventOf<'task.completed'> {
  const { results = [], summary, allowStale, reason, grounds, work, changed, raised } = command;
  const task = taskToComplete(plan, command.taskID);
  const judged = task.checks.map(({ ref }) => ({ ref, ...(proofs.get(ref) as TaskProof) }));
  const unmet = judged.filter((check) => isUnmet(task, check, allowStale));
  const faults = [
    ...resultFaults(task, results),
    ...unmet.map((check) => checkFault(task, check.ref, check)),
    ...(!command.run && unmet.some(isRunnable)
      ? ['Or repeat this call with run: true, which runs what is missing.']
      : []),
  ];
  if (faults.length > 0) {
    const checks = unmet.map(({ ref, standing, changed_files, running }) => ({
      check: ref,
      standing,
      changed_files,
      running,
    }));
    const message = [`${task.id} is not complete.`, ...faults].join(' ');
    throw new HubError(
      'VERIFICATION_REQUIRED',
      message,
      checks.length > 0 ? { checks } : undefined,
    );
  }

  const passes = judged.map((proof) => ({
    ref: proof.ref,
    declaration: proof.declaration ?? '',
    runID: proof.unsteady_pass?.run_id ?? proof.run_id ?? '',
    wasOutdated: proof.standing !== 'passed',
    isApproved: (hasBase(plan, task) && proof.facts?.isApproved) || undefined,
    failingTests: proof.failingTests,
  }));
  if (passes.some((pass) => pass.wasOutdated)) requireReason(reason, 'With allowStale');
  const completion = { summary, results, passes, grounds, work, changed, raised, reason };
  return { ...headerAfter(plan, at), type: 'task.completed', taskID: task.id, completion };
}

export function isUnmet(task: Task, proof: JudgedProof, allowStale = false): boolean {
  return proof.standing !== 'passed' && !(allowStale && mayBeStale(task, proof));
}

function isRunnable({ standing, running, shortfall }: TaskProof): boolean {
  return (standing === 'missing' || standing === 'outdated') && !running && !shortfall;
}

/** It passed during the task, has not failed since, and only files have changed. */
function mayBeStale(task: Task, proof: JudgedProof): boolean {
  const { standing, unsteady_pass, last_failure, other_changes } = proof;
  const { finished_at = '' } = unsteady_pass ?? proof;
  if (finished_at < (task.startedAt ?? task.openedAt) || last_failure) return false;
  return unsteady_pass !== undefined || (standing === 'outdated' && !other_changes);
}

function resultFaults({ verification }: Task, results: VerificationResult[]): string[] {
  const given = results.map((result) => result.requirement);
  const list = (texts: string[]): string => texts.map((text) => JSON.stringify(text)).join(', ');
  const some = (texts: string[]): string =>
    nameSome([...new Set(texts)].map((text) => JSON.stringify(preview(text, 100))));
  const missing = verification.filter((text) => !given.includes(text));
  const unknown = given.filter((text) => !verification.includes(text));
  const repeated = given.filter((text, index) => given.indexOf(text) < index);
  const failed = results.filter((result) => !result.passed).map((result) => result.requirement);
  return [
    missing.length > 0 &&
      `Verify ${list(missing)}, and give each in results, in those very words: {"requirement":"…","passed":true,"result":"what you saw"}.`,
    unknown.length > 0 && `It has no requirement ${some(unknown)}; leave that out of results.`,
    repeated.length > 0 && `results has ${some(repeated)} more than once.`,
    failed.length > 0 && `${some(failed)} did not pass.`,
  ].filter((fault) => fault !== false);
}

function checkFault(task: Task, ref: string, proof: TaskProof): string {
  const { standing, run_id, detail = '', last_failure, unsteady_pass } = proof;
  const name = `The check ${printable(ref)}`;
  const run = runCall(ref);
  if (standing === 'unknown') return `${name} cannot be judged: ${detail}`;
  if (proof.running) {
    return `${name} is already running on the present files (${proof.running}). Wait for it, and start no other: repeat this call with run: true, or call run_inspect with wait_ms.`;
  }
  if (proof.shortfall) return `${name} ${proof.shortfall}`;
  if (standing === 'failed')
    return `${name} failed on the present files (${run_id}). Fix the cause, and call ${run}. If your change is not the cause, leave the test as it is: block the task with workplan_update and a reason, and tell the person.`;
  if (last_failure)
    return `${name} failed last (${last_failure}), and is missing a run on the present files. Call ${run}.`;
  const way = mayBeStale(task, proof)
    ? " If another agent's edits keep outdating it, pass allowStale with a reason."
    : '';
  if (unsteady_pass)
    return `${name} passed in ${unsteady_pass.run_id}, but its inputs were written meanwhile. Call ${run}.${way}`;
  if (standing === 'missing')
    return `${name} ${mustFail(ref) ? 'has not failed on a new test yet' : 'is missing a pass'}. Call ${run}.`;
  return `${name} is outdated. ${detail} Call ${run}.${way}`;
}
