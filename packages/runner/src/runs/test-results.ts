/** Gathers what a run may have reported its tests in, and has the results thread read it. */

import { existsSync, linkSync, mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { filesAt } from '@repohub/core/contents';
import type { StampedFiles } from '@repohub/core/file-sets';
import { checkKeyOf } from '../checks/basis.ts';
import type { WorktreeView } from '../checks/worktree-view.ts';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import { secretsIn } from '../processes/environment.ts';
import { WHOLE_STDOUT } from '../processes/messages.ts';
import { receiptOf } from '../proof/check-facts.ts';
import type { EarlierRun } from '../results/compare-runs.ts';
import { printsTests } from '../results/printed-tests.ts';
import type { Reports } from '../results/report-reader.ts';
import { sampleOf } from '../results/sample.ts';
import { RESULT_KINDS, resultsFile } from '../results/stored-results.ts';
import { reportsFolderOf } from './hub-folders.ts';
import { noteProblem } from './receipt.ts';
import type { Receipt } from './replies.ts';
import type { Run } from './run.ts';

/** Other outputs are what a build made, and are not looked into. */
const REPORT_NAME =
  /\.(?:xml|trx|tap|(?:nd)?jsonl?|txt|log|info|out|cov)$|(?:test|cover|report|result|lcov)[^/.]*$/i;
const MAX_COMPARED_RUNS = 20;

/** The reports that the entry's test runner keeps in the worktree. */
export function listRunnerReports(view: WorktreeView, plan: PreparedRun): Promise<StampedFiles> {
  const { test, relativeFolder } = plan.resolved;
  const globs = (test?.runner.reportGlobs ?? []).map((glob) => posix.join(relativeFolder, glob));
  const others = globs.length > 0 ? ['!**/node_modules'] : [];
  return view.stampsOf({
    root: view.project.root,
    globs: [...globs, ...others],
    followsLinks: false,
  });
}

/** Adds the tests and the coverage to the receipt. Both lists are of files that this run wrote. */
export async function readResults(
  context: RunnerContext,
  run: Run,
  written: { outputs: string[]; runnerReports: string[] },
  deadline: number,
): Promise<void> {
  const { id, plan, receipt } = run;
  const { project, relativeFolder: folder, inputs, env, test } = plan.resolved;
  const [root, runFolder, reportsFolder] = [
    project.root,
    context.folderOf(id),
    reportsFolderOf(context, id),
  ];
  const reports: Reports = {
    requested: [
      { root: reportsFolder, paths: test ? filesAt(reportsFolder, '', deadline).sort() : [] },
      { root, paths: written.runnerReports },
    ],
    outputs: { root, paths: written.outputs.filter((path) => REPORT_NAME.test(path)) },
    streams: { root: runFolder, paths: printedReports(runFolder, receipt) },
  };
  const places = [...reports.requested, reports.outputs, reports.streams];
  if (places.some(({ paths }) => paths.length > 0)) {
    const earlier = earlierRuns(context, plan);
    const job = {
      root,
      folder,
      inputs: inputs.list,
      runFolder,
      reports,
      earlier,
      secrets: secretsIn(env),
    };
    const { problems, uncovered, ...results } = await context.results.run(
      'readResults',
      job,
      deadline,
    );
    for (const problem of problems) noteProblem(receipt, problem);
    Object.assign(receipt, results);
    run.uncoveredTests = uncovered;
  }
  // A runner that was asked for a report, and ended well without one, was never let at its tests.
  if (test && receipt.exit_code === 0 && !receipt.problems) {
    receipt.tests ??= { passed: 0, failed: 0, skipped: 0, failures: [] };
  }
}

function printedReports(runFolder: string, receipt: Receipt): string[] {
  const stdout = existsSync(`${runFolder}/${WHOLE_STDOUT}`) ? WHOLE_STDOUT : 'stdout.log';
  if (receipt.stdout_bytes === 0 || !printsTests(sampleOf(`${runFolder}/${stdout}`))) return [];
  if (stdout !== WHOLE_STDOUT && receipt.stdout_truncated) {
    noteProblem(receipt, 'Its output was not read for tests, since only part of it is kept.');
    return [];
  }
  return receipt.stderr_bytes > 0 ? [stdout, 'stderr.log'] : [stdout];
}

function earlierRuns(context: RunnerContext, { resolved }: PreparedRun): EarlierRun[] {
  const { project, basis } = resolved;
  const everyTest = { ...basis, arguments: { ...basis.arguments } };
  for (const name of ['target', 'filter']) delete everyTest.arguments[name];
  const covering = [checkKeyOf(basis), checkKeyOf(everyTest)];
  return context.runs
    .lastOfEntry(project.id, basis.capabilityId, MAX_COMPARED_RUNS)
    .filter((row) => row.basis.configuration === basis.configuration)
    .map((row) => ({
      folder: context.folderOf(row.id),
      coversAll: covering.includes(row.checkKey),
    }));
}

/** A cache hit stands for the run that was stored, so it has that one's results. */
export function reuseResults(context: RunnerContext, { id, receipt }: Run, sourceId: string): void {
  const { tests, coverage } = receiptOf(context, context.runs.find(sourceId));
  receipt.tests = tests && { ...tests, newly_failing: undefined, newly_passing: undefined };
  receipt.coverage = coverage;
  for (const kind of RESULT_KINDS) {
    const stored = resultsFile(context.folderOf(sourceId), kind);
    if (!existsSync(stored)) continue;
    mkdirSync(context.folderOf(id), { recursive: true, mode: 0o700 });
    linkSync(stored, resultsFile(context.folderOf(id), kind));
  }
}
