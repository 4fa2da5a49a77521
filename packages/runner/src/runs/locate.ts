import { HubError, idIn } from '@repohub/core';
import type { Caller } from '@repohub/core/approvals';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { RunnerContext } from '../context.ts';
import type { PreparedRun } from '../prepare/prepared-run.ts';
import type { Preparer } from '../prepare/preparer.ts';
import type { RunnerProject } from '../settings.ts';
import type { Executor } from './executor.ts';
import { receiptFor } from './receipt.ts';
import { isFinished, type ListedRun, type Receipt } from './replies.ts';
import type { Run } from './run.ts';
import type { RunRow } from './run-store.ts';

const MAX_LISTED = 100;
const ANYONE = { owner: '', tokenName: '', session: undefined, isAdmin: true };

const count = z.number().optional();
const someTests = z.object({ count: z.number(), first: z.array(z.string()) }).optional();
const text = z.string().optional();
const testsSchema = z.object({
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  failures: z.array(
    z.object({ name: z.string(), message: text, location: text, cause: count, cause_count: count }),
  ),
  failures_omitted: count,
  causes_omitted: count,
  passes: z.array(z.string()).optional(),
  newly_failing: someTests,
  newly_passing: someTests,
});
const callerSchema = z.object({ token: z.string(), session: text });
const warningsSchema = z.array(z.object({ code: z.string(), message: z.string() }));

/** A run's id says which of the caller's projects it is in. */
export interface RunQuestion {
  id: string;
  projects: RunnerProject[];
  caller: Caller;
}

export type RunJob<Input> = RunQuestion & { input: Input; deadline: number };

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
  /** A finished run no longer changes. */
  private readonly finished = new LRUCache<string, ListedRun>({ max: 10 * MAX_LISTED });

  constructor(
    private readonly context: RunnerContext,
    private readonly preparer: Preparer,
    private readonly executor: Executor,
  ) {}

  /** Another token's run is as unknown as one that never was. */
  find({ id: given, projects, caller }: RunQuestion): Located | undefined {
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

  require(job: RunQuestion): Located {
    const found = this.find(job);
    if (found) return found;
    throw new HubError(
      'record_not_found',
      `This token has no run ${JSON.stringify(job.id)}. A plan that was not executed expires.`,
    );
  }

  /** The latest runs of some projects, whoever started them. */
  recent(projects: RunnerProject[]): ListedRun[] {
    const projectIds = projects.map(({ id }) => id);
    return this.context.runs
      .newestIds(projectIds, MAX_LISTED)
      .flatMap((id) => this.finished.get(id) ?? this.describe(id, projects) ?? []);
  }

  private describe(id: string, projects: RunnerProject[]): ListedRun | undefined {
    const found = this.find({ id, projects, caller: ANYONE });
    if (!found) return undefined;
    const { state, capability_id, prepared_at, started_at, finished_at, exit_code } = found.receipt;
    const facts = { state, capability_id, prepared_at, started_at, finished_at, exit_code };
    const run = {
      run_id: id,
      project: found.project.alias,
      caller: found.receipt.caller,
      ...facts,
    };
    if (isFinished(state) && !found.run) this.finished.set(id, run);
    return run;
  }
}

/** A restored payload can hold anything, and one that was exported while it ran will never end. */
function settled(payload: Record<string, unknown>): Receipt {
  const receipt = payload as unknown as Receipt;
  const list = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);
  return {
    ...receipt,
    state: isFinished(receipt.state) ? receipt.state : 'interrupted',
    capability_id: String(receipt.capability_id),
    caller: callerSchema.safeParse(receipt.caller).data,
    artifact_refs: list(receipt.artifact_refs),
    moved_inputs: receipt.moved_inputs && list(receipt.moved_inputs),
    problems: receipt.problems && list(receipt.problems),
    tests: testsSchema.safeParse(receipt.tests).data,
    warnings: warningsSchema.safeParse(receipt.warnings).data,
  };
}
