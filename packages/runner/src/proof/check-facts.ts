import { type CheckFacts, nameSome } from '@repohub/core';
import { scriptsBehind, withArgumentsInPlace } from '../approvals/entry-scripts.ts';
import type { Resolved } from '../checks/resolve.ts';
import type { RunnerContext } from '../context.ts';
import type { Receipt } from '../runs/replies.ts';
import type { RunRow } from '../runs/run-store.ts';

/** `runId` is the run that decides, if one does. */
export function factsOf(
  context: RunnerContext,
  resolved: Resolved,
  runId: string | undefined,
): CheckFacts {
  const { project, entry, inputs, basis, relativeFolder, argv } = resolved;
  const { manifest } = entry;
  const { tests, coverage } = receiptOf(context, runId ? context.runs.find(runId) : undefined);
  return {
    manifestFile: entry.file,
    isApproved: context.grants.hasApproved(resolved),
    folder: relativeFolder,
    words: withArgumentsInPlace([manifest.execution.executable_ref, ...argv]),
    scripts: scriptsBehind(project.root, manifest, manifest.execution),
    givenArguments: Object.entries(basis.arguments)
      .filter(([name, value]) => String(value) !== manifest.arguments[name]?.default)
      .map(([name]) => name),
    blindSpots: blindSpotsOf(resolved),
    inputs,
    tests: tests && { passed: tests.passed, failed: tests.failed, skipped: tests.skipped },
    hasCoverage: coverage !== undefined,
  };
}

function blindSpotsOf({ inputs: { count, unmatchedGlobs, unseen } }: Resolved): string[] {
  const isEmpty = count === 0 && unmatchedGlobs.length === 0;
  return [
    isEmpty && 'its inputs leave out every file',
    unmatchedGlobs.length > 0 && `no file matches its inputs ${nameSome(unmatchedGlobs)}`,
    unseen.length > 0 && `a change behind ${nameSome(unseen)} would go unseen`,
  ].filter((spot) => spot !== false);
}

/** Empty if there is no such run. */
export function receiptOf({ records }: RunnerContext, row: RunRow | undefined): Partial<Receipt> {
  return (
    (row &&
      records.read([{ id: row.projectId, repositoryId: row.repositoryId }], row.id)?.payload) ??
    {}
  );
}
