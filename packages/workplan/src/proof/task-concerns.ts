/** What is amiss with the checks that one task has, against those that it was given. */

import { type CheckFacts, digestOf, isTestPath, type WrittenTest } from '@repohub/core';
import { covers } from '../rules/check-refs.ts';
import type { FailingTest, TaskCheck } from '../rules/events.ts';
import type { Plan, Task } from '../rules/plan.ts';
import type { Change } from './change.ts';
import { type Concern, concern } from './doubts.ts';

export function scriptName({ file, key }: CheckFacts['scripts'][number]): string {
  return key === undefined ? file : `${file}#${key}`;
}

/** The checks that were given up with a cancelled task or a replaced plan, and that no task has whole. */
export function droppedChecks({ tasks, base }: Plan): string[] {
  const refsOf = (some: Task[]): string[] => [
    ...new Set(some.flatMap(({ checks }) => checks.map(({ ref }) => ref))),
  ];
  const dropped = [
    ...(base?.earlierChecks ?? []),
    ...refsOf(tasks.filter(({ status }) => status === 'cancelled')),
  ];
  const kept =
    dropped.length > 0 ? refsOf(tasks.filter(({ status }) => status !== 'cancelled')) : [];
  return [...new Set(dropped)].filter((ref) => !kept.some((other) => covers(other, ref)));
}

export function lostChecks({ id, checks, amendments }: Task, dropped: string[]): Concern[] {
  const refs = checks.map(({ ref }) => ref);
  const removed = amendments
    .filter(
      ({ kind, check }) => kind === 'check_removed' && !refs.some((ref) => covers(ref, check)),
    )
    .map(({ check }) => `${id} lost the check ${check}`);
  const narrowed = dropped.flatMap((wide) =>
    refs
      .filter((ref) => covers(wide, ref) || covers(`fails:${wide}`, ref))
      .map((ref) => `${id} has ${ref}, where a task that was given up had ${wide}`),
  );
  return [...removed, ...narrowed].map((why) =>
    concern({ code: 'check_removed', why, content: [why, refs] }),
  );
}

export function changedCheck(
  given: TaskCheck,
  declaration: string,
  { manifestFile, isApproved, scripts }: CheckFacts,
  change: Change | undefined,
): Concern[] {
  const changed = (file: string) => change?.files.find(({ path }) => path === file);
  const isEdited = given.declaration !== declaration || changed(manifestFile)?.before !== undefined;
  const why = 'the manifest changed, and no person has approved it';
  const ofManifest = concern({
    code: 'check_changed',
    file: manifestFile,
    why,
    content: declaration,
  });

  // A script that the base has is compared with the base, by what it means.
  const ofScripts = scripts
    .filter(({ file }) => !change || (changed(file) && changed(file)?.before === undefined))
    .filter((script) => (given.scripts?.[scriptName(script)] ?? script.hash) !== script.hash)
    .map(({ file, key, hash }) => {
      const why = `${key ? `its script ${key}` : 'the script'} changed after the task was given the check`;
      return concern({ code: 'check_changed', file, why, content: [key, hash] });
    });
  return isEdited && !isApproved ? [ofManifest, ...ofScripts] : ofScripts;
}

/** A new test that was seen to fail may gain assertions, and anything after its last step. */
export function weakenedSinceFailing(failing: FailingTest[], added: WrittenTest[]): Concern[] {
  const keeps =
    ({ steps }: FailingTest) =>
    (now: WrittenTest) => {
      const kept = now.steps.filter(
        (step) => steps.includes(step) || !now.assertions.includes(step),
      );
      return steps.every((step, at) => kept[at] === step);
    };
  return failing
    .filter((test) => !added.some(keeps(test)))
    .map(({ file, name }) => {
      const now = added.find((test) => test.file === file && test.name === name);
      return concern({
        code: now ? 'tests_changed' : 'tests_removed',
        file,
        test: name,
        line: now?.line,
        why: `${now ? 'changed' : 'gone'} since it was seen to fail`,
        remedy:
          'Put those tests back as they were when they failed, or reopen the task that saw them fail, and let them fail again.',
        content: digestOf(now?.steps),
      });
    });
}

export function hasOnlyTests({ files, unread }: Change): boolean {
  return files.length > 0 && [...files.map(({ path }) => path), ...unread].every(isTestPath);
}

export function passingWithoutWork(failing: FailingTest[], change: Change): Concern[] {
  const why = 'failed first, and passes though only tests differ from the base';
  const remedy = 'Make those tests pass by changing the code that they test.';
  return (hasOnlyTests(change) ? failing : []).map(({ file, name, steps }) =>
    concern({ code: 'tests_changed', file, test: name, why, remedy, content: [why, steps] }),
  );
}
