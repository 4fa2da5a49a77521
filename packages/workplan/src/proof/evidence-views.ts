/** Why a task is believed or doubted, as replies show it. */

import { isTestPath, nameSome, plural, preview } from '@repohub/core';
import type {
  AcceptedDoubt,
  ChangeView,
  CheckView,
  EvidenceCounts,
  MissingWork,
  ReadReply,
  TaskView,
} from '../replies.ts';
import { mustFail } from '../rules/check-refs.ts';
import type { TaskCheck } from '../rules/events.ts';
import { type Amendment, hasBase, type Task } from '../rules/plan.ts';
import { type Concern, doubtsFrom } from './doubts.ts';
import type { Judgement } from './judgement.ts';
import type { Scrutiny } from './scrutiny.ts';
import { hasOnlyTests } from './task-concerns.ts';

const MAX_NAMED = 5;
const MAX_AMENDED = 10;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|scala|rb|php|cs|swift|[ch](?:c|pp|xx)?|sh|sql)$/i;

type TaskEvidence = Pick<
  TaskView,
  'evidence' | 'checkResults' | 'amendments' | 'doubts' | 'accepted' | 'facts' | 'missingWork'
>;

export function taskEvidence(task: Task, judgement: Judgement): TaskEvidence {
  const evidence = judgement.evidenceOf(task);
  const judged = task.checks.filter(({ ref }) => judgement.findings.proofs.has(ref));
  const holds = evidence === 'proven' || evidence === 'doubtful';
  // An open task shows its doubts too, while there is time to mend them.
  const concerns = evidence === 'stale' ? [] : judgement.concernsOf(task);
  return {
    evidence,
    checkResults: filled(judged.map((check) => checkViewOf(task, check, judgement))),
    amendments: filled(amendmentsOf(task, judgement)),
    doubts: filled(doubtsFrom(concerns.filter((each) => !judgement.acceptanceOf(each)))),
    accepted: filled(acceptedAmong(concerns, judgement)),
    missingWork: judgement.findings.missingWork?.get(task.id),
    facts: holds ? filled(factsAbout([task], judgement)) : undefined,
  };
}

export function checkViewOf(task: Task, check: TaskCheck, judgement: Judgement): CheckView {
  const { standing, run_id, detail, last_failure, ran_in, facts } = judgement.proofOf(
    task,
    check.ref,
  );
  const failure = last_failure && `Its last run failed: ${last_failure}.`;
  const isPass = standing === 'passed' && !mustFail(check.ref);
  const grounds = isPass ? judgement.scrutinyFor(task)?.byCheck.get(check.ref) : undefined;
  const fixed = grounds?.traced?.fixed ?? [];
  return {
    check: check.ref,
    standing,
    runID: run_id,
    failedRunID: last_failure,
    ranIn: ran_in,
    detail: preview([detail, failure].filter(Boolean).join(' '), 400) || undefined,
    tests: facts?.tests,
    fixed: filled(fixed.slice(0, MAX_NAMED).map(({ name }) => preview(name, 160))),
    fixedCount: grounds?.traced?.fixedCount || undefined,
    newTestCount: grounds?.newTestCount || undefined,
    declarationChanged: isRedeclared(task, check, judgement) || undefined,
  };
}

/** A manifest that a person approved is as good as the one that the task was given. */
function isRedeclared(task: Task, { ref, declaration }: TaskCheck, judgement: Judgement): boolean {
  const proof = judgement.findings.proofs.get(ref);
  if (hasBase(judgement.plan, task) && proof?.facts?.isApproved) return false;
  return (proof?.declaration ?? declaration) !== declaration;
}

function amendmentsOf(task: Task, judgement: Judgement): Amendment[] {
  const isSettled = ({ kind, check }: Amendment): boolean =>
    kind === 'declaration_changed' &&
    hasBase(judgement.plan, task) &&
    judgement.findings.proofs.get(check)?.facts?.isApproved === true;
  return task.amendments.filter((amendment) => !isSettled(amendment));
}

function acceptedAmong(concerns: Concern[], judgement: Judgement): AcceptedDoubt[] {
  const byOccasion = new Map<string, Concern[]>();
  for (const each of concerns) {
    const at = judgement.acceptanceOf(each)?.acceptedAt;
    if (at && !byOccasion.get(at)?.push(each)) byOccasion.set(at, [each]);
  }
  return [...byOccasion.values()].flatMap((accepted) => {
    const {
      acceptedBy: by = '',
      acceptedAt: at = '',
      reason,
    } = judgement.acceptanceOf(accepted[0] as Concern) ?? {};
    return doubtsFrom(accepted).map(({ remedy: _remedy, ...doubt }) => ({
      ...doubt,
      by,
      at,
      reason: reason ?? undefined,
    }));
  });
}

/** What is no doubt, and yet bounds what these tasks' passes mean. */
export function factsAbout(tasks: Task[], judgement: Judgement): string[] {
  const { scrutiny, proofs } = judgement.findings;
  const refs = [
    ...new Set(
      tasks
        .filter((task) => hasBase(judgement.plan, task))
        .flatMap(({ checks }) => checks.map(({ ref }) => ref)),
    ),
  ];
  if (!scrutiny || refs.length === 0) return [];
  const ofChecks = refs
    .filter((ref) => !mustFail(ref))
    .flatMap((ref) => {
      const { standing, facts } = proofs.get(ref) ?? {};
      if (standing !== 'passed' || !facts) return [];
      const { tests, givenArguments } = facts;
      const unrun = scrutiny.byCheck.get(ref)?.unrunLines ?? [];
      return [
        !tests && `${ref} gives an exit status only.`,
        tests?.passed === 0 && `${ref} ran no test, and the project seems to have none.`,
        givenArguments.length > 0 && `${ref} has arguments, so it may run only some of the tests.`,
        unrun.length > 0 &&
          `Changed lines that never ran in ${ref}: ${nameSome(unrun.map((lines) => preview(lines, 120)))}.`,
      ];
    });
  return [
    ...caveatsAbout(tasks, judgement),
    ...factsAboutChange(scrutiny, refs, judgement),
    ...ofChecks,
  ].filter((fact) => fact !== false);
}

/** The facts that show the work itself to be missing. A report has them beside its verdict. */
export function caveatsAbout(tasks: Task[], { findings: { scrutiny } }: Judgement): string[] {
  const { change, stillFailing = [] } = scrutiny ?? {};
  const expectsFailures = tasks.every(({ checks }) => checks.every(({ ref }) => mustFail(ref)));
  return [
    change?.files.length === 0 &&
      change.unread.length === 0 &&
      'No file has changed since the base.',
    !expectsFailures &&
      change !== undefined &&
      hasOnlyTests(change) &&
      'Only tests have changed since the base.',
    expectsFailures &&
      stillFailing.length > 0 &&
      `Still failing: ${plural(stillFailing.length, 'test')}.`,
  ].filter((caveat) => caveat !== false);
}

function factsAboutChange(
  { change, byCheck }: Scrutiny,
  refs: string[],
  { plan }: Judgement,
): (string | false)[] {
  if (!change)
    return [
      plan.base?.commit === null &&
        'The plan has no base in Git, so doubts come from its runs alone.',
    ];
  const outside = change.files
    .filter(({ path, after }) => after !== undefined && isSource(path))
    .map(({ path }) => path)
    .filter((path) => !refs.some((ref) => byCheck.get(ref)?.covered.has(path)));
  return [
    outside.length > 0 &&
      `Changed, and outside the inputs of ${refs.length > 1 ? 'every check' : refs[0]}: ${nameSome(outside)}.`,
  ];
}

export function changeViewOf(
  { findings, plan }: Judgement,
  most = MAX_NAMED,
): ChangeView | undefined {
  const { change, added = [] } = findings.scrutiny ?? {};
  if (!change) return undefined;
  const paths = [...change.files.map(({ path }) => path), ...change.unread];
  return {
    base: (findings.claim ?? plan).base?.commit ?? '',
    fileCount: paths.length,
    files: paths.slice(0, most),
    newTestCount: added.length,
    broughtInCount: change.broughtIn.size || undefined,
  };
}

export function countEvidence(judgement: Judgement): EvidenceCounts {
  const counts = { none: 0, proven: 0, doubtful: 0, claimed: 0, stale: 0 };
  for (const task of judgement.plan.tasks) counts[judgement.evidenceOf(task)]++;
  const { proven, doubtful, claimed, stale } = counts;
  return { proven, ...(doubtful > 0 && { doubtful }), claimed, stale };
}

type Warnings = Pick<
  ReadReply,
  | 'staleChecks'
  | 'staleCheckCount'
  | 'doubts'
  | 'doubtfulTasks'
  | 'amended'
  | 'amendedCount'
  | 'missingWork'
  | 'missingWorkCount'
>;

/** What a reader of the summary must not miss. */
export function warningsAbout(judgement: Judgement): Warnings {
  const reliant = new Map<string, { view: CheckView; ids: string[] }>();
  const amended: string[] = [];
  const doubtful: Task[] = [];
  const { missingWork: missing = new Map<string, MissingWork>() } = judgement.findings;
  for (const task of judgement.plan.tasks) {
    if (task.status === 'cancelled') continue;
    const isAmended =
      amendmentsOf(task, judgement).length > 0 ||
      task.checks.some((check) => isRedeclared(task, check, judgement));
    if (isAmended) amended.push(task.id);
    const evidence = judgement.evidenceOf(task);
    if (evidence === 'doubtful') doubtful.push(task);
    // A run proves nothing of work that is not here.
    const needsRun = evidence === 'stale' && !missing.has(task.id);
    for (const check of needsRun ? task.checks : []) {
      if (judgement.proofOf(task, check.ref).standing === 'passed') continue;
      const entry = reliant.get(check.ref) ?? {
        view: checkViewOf(task, check, judgement),
        ids: [],
      };
      reliant.set(check.ref, entry);
      entry.ids.push(task.id);
    }
  }
  const staleChecks = [...reliant.values()]
    .slice(0, MAX_NAMED)
    .map(({ view, ids }) => ({ ...view, tasks: ids.slice(0, MAX_NAMED), taskCount: ids.length }));
  return {
    ...(missing.size > 0 && {
      missingWork: [...missing.values()].slice(0, MAX_NAMED),
      missingWorkCount: missing.size,
    }),
    ...(reliant.size > 0 && { staleChecks, staleCheckCount: reliant.size }),
    ...(doubtful.length > 0 && {
      doubts: doubtsFrom(
        concernsOfAll(doubtful, judgement).filter((each) => !judgement.acceptanceOf(each)),
      ),
      doubtfulTasks: doubtful.slice(0, MAX_NAMED).map(({ id }) => id),
    }),
    ...(amended.length > 0 && {
      amended: amended.slice(0, MAX_AMENDED),
      amendedCount: amended.length,
    }),
  };
}

/** Each once, though many tasks share it. */
export function concernsOfAll(tasks: Task[], judgement: Judgement): Concern[] {
  const lists = new Set(tasks.map((task) => judgement.concernsOf(task)));
  return [...new Map([...lists].flat().map((each) => [each.key, each])).values()];
}

export function isSource(path: string): boolean {
  return SOURCE.test(path) || isTestPath(path);
}

export function filled<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
}
