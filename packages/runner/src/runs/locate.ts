import { HubError } from '@repohub/core';
import type { Caller } from '@repohub/core/approvals';
import type { RunnerContext } from '../context.ts';
import { idIn } from '../ids.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { Preparer } from '../prepare/preparer.ts';
import type { RunnerProject } from '../settings.ts';
import type { Executor } from './executor.ts';
import { receiptFor } from './receipt.ts';
import type { Receipt } from './replies.ts';
import { isFinished } from './replies.ts';
import type { Run } from './run.ts';
import type { RunRow } from './run-store.ts';

/** A call about a run, whose id says which of the caller's projects it is in. */
export interface RunJob<Input> {
  id: string;
  input: Input;
  projects: RunnerProject[];
  caller: Caller;
  deadline: number;
}

/** With none of `plan`, `run` and `row`, it was restored from an archive. */
export interface Located {
  id: string;
  project: RunnerProject;
  receipt: Receipt;
  plan?: PreparedRun;
  run?: Run;
  row?: RunRow;
}

export class RunLocator {
  constructor(
    private readonly context: RunnerContext,
    private readonly preparer: Preparer,
    private readonly executor: Executor,
  ) {}

  /** Another token's run is as unknown as one that never was. */
  find({
    id: given,
    projects,
    caller,
  }: Omit<RunJob<unknown>, 'input' | 'deadline'>): Located | undefined {
    const id = idIn(given);
    const projectOf = (owner: string, projectId: string): RunnerProject | undefined =>
      owner === caller.owner || caller.isAdmin
        ? projects.find((project) => project.id === projectId)
        : undefined;

    const run = this.executor.active.get(id);
    const plan = run?.plan ?? this.preparer.plans.get(id);
    if (plan) {
      const project = projectOf(plan.owner, plan.resolved.project.id);
      if (!project) return undefined;
      return run
        ? { id, project, receipt: run.receipt, run }
        : { id, project, receipt: receiptFor(plan), plan };
    }

    if (!id.startsWith('run_')) return undefined;
    const row = this.context.runs.find(id);
    // A run that this hub made for one project may have been restored into another.
    const restoredTo = projects.filter((project) => project.id !== row?.projectId);
    const own = row && projectOf(row.owner, row.projectId);
    const among = own ? [own] : restoredTo;
    const kept = this.context.records.read(among, id);
    const project = among.find((candidate) => candidate.id === kept?.projectId);
    return kept && project && { id, project, receipt: settled(kept.payload), row: own && row };
  }

  require(job: RunJob<unknown>): Located {
    const found = this.find(job);
    if (found) return found;
    throw new HubError(
      'record_not_found',
      `This token has no run ${JSON.stringify(job.id)}. A plan that was not executed expires.`,
    );
  }
}

/** A restored payload can hold anything, and one that was exported while it ran will never end. */
function settled(payload: Record<string, unknown>): Receipt {
  const receipt = payload as unknown as Receipt;
  const list = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);
  const hasFailures = Array.isArray(receipt.tests?.failures);
  return {
    ...receipt,
    state: isFinished(receipt.state) ? receipt.state : 'interrupted',
    capability_id: String(receipt.capability_id),
    artifact_refs: list(receipt.artifact_refs),
    moved_inputs: receipt.moved_inputs && list(receipt.moved_inputs),
    problems: receipt.problems && list(receipt.problems),
    tests: hasFailures ? receipt.tests : undefined,
  };
}
