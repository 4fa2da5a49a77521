import {
  type BriefingPart,
  type BriefingSection,
  IMPORTANCE,
  type JudgedProof,
  nameSome,
  plural,
  preview,
} from '@repohub/core';
import { isRunnable } from '../catalog/manifest.ts';
import { nameOfCheck } from '../checks/basis.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import { judgeProofs } from '../proof/judge-proof.ts';
import type { Executor } from './executor.ts';
import { isFinished } from './replies.ts';
import { hasFailed } from './run-store.ts';

const MAX_LISTED = 5;
const MAX_NAMED_CHECKS = 20;

/** The checks whose last run failed, unless they have passed on the present files, and the runs still going. */
export async function briefRuns(
  context: RunnerContext,
  executor: Executor,
  view: WorktreeView,
): Promise<BriefingPart> {
  const projectId = view.project.id;
  const failed = context.runs.lastOfRecentChecks(projectId).filter(hasFailed);
  const listed = failed.slice(0, MAX_LISTED);
  const proofs = await judgeProofs(
    context,
    view,
    listed.map((row) => row.basis),
  );
  const failing = listed.flatMap(({ id, basis }, at) => {
    const { standing } = proofs[at] as JudgedProof;
    const files = standing === 'failed' ? 'on the present files' : 'before the latest edits';
    const text = `${nameOfCheck(basis)} failed in its last run, ${id}, ${files}.`;
    return standing === 'passed' ? [] : [{ text, importance: IMPORTANCE.urgent }];
  });
  const going = [...executor.active.values()]
    .filter(
      ({ plan, receipt }) => plan.resolved.project.id === projectId && !isFinished(receipt.state),
    )
    .slice(0, MAX_LISTED)
    .map(({ id, plan, receipt }) => ({
      text: `${nameOfCheck(plan.resolved.basis)} is ${receipt.state}: ${id}.`,
      importance: IMPORTANCE.normal,
    }));
  return {
    sections: [
      { name: 'failing', lines: failing, omitted: failed.length - listed.length },
      { name: 'project', lines: going },
    ],
  };
}

/** The catalog's entries that can be run. Those that run tests come first. */
export async function briefChecks(view: WorktreeView): Promise<BriefingSection> {
  const { entries, issues } = await view.catalog();
  const all = [...entries.values()].filter(isRunnable).map(({ manifest }) => manifest);
  const runsTests = ({ execution }: (typeof all)[number]): number =>
    Number(Boolean(execution.test_runner));
  const checks = all.sort((left, right) => runsTests(right) - runsTests(left));
  const ids = checks.map(({ id }) => id);
  const heading = [
    ids.length > 0
      ? `run_execute runs these, by capability_id: ${nameSome(ids, ids.length, MAX_NAMED_CHECKS)}.`
      : 'The catalog has no entry that can be run.',
    issues.length > 0 && `catalog_query with mode audit shows ${plural(issues.length, 'issue')}.`,
  ];
  const details = checks.slice(0, MAX_LISTED).map((check) => {
    const names = Object.keys(check.arguments);
    const takes = names.length > 0 ? ` (arguments: ${nameSome(names)})` : '';
    return {
      text: `${check.id}${takes}: ${preview(check.summary, 100)}`,
      importance: IMPORTANCE.background,
    };
  });
  const first = { text: heading.filter(Boolean).join(' '), importance: IMPORTANCE.normal };
  return { name: 'checks', lines: [first, ...details] };
}
