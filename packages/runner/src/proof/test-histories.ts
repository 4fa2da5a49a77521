import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { digestOf, type PlanStart, type Project, type TestHistory } from '@repohub/core';
import { LRUCache } from 'lru-cache';
import { checkKeyOf } from '../checks/basis.ts';
import type { RunnerContext } from '../context.ts';
import { resultsFile } from '../results/stored-results.ts';
import type { RunToTrace } from '../results/trace-tests.ts';
import type { RunRow } from '../runs/run-store.ts';

/** What became of each test since a plan began. An answer holds until the next run ends. */
export class TestHistories {
  private readonly known = new LRUCache<string, TestHistory>({ max: 64 });

  constructor(private readonly context: RunnerContext) {}

  async since(
    start: PlanStart,
    project: Project,
    runIds: string[],
    deadline: number,
  ): Promise<TestHistory> {
    const { runs, results } = this.context;
    const asked = runIds.flatMap((id) => runs.find(id) ?? []);
    const twins = asked.map((row) => runs.onBytes(row.repositoryId, row.proofKey));
    const lastIds = [runs.lastEnded(project.id)?.id, twins.map(([last]) => last?.id)];
    const key = digestOf(project.id, start, runIds, lastIds);
    const known = this.known.get(key);
    if (known) return known;

    const last = start.lastRun === undefined ? undefined : runs.find(start.lastRun);
    const isRestored = start.lastRun !== undefined && !last;
    const since = runs
      .endedAfter(project.id, last?.sequence ?? 0)
      .filter(({ finishedAt }) => !isRestored || (finishedAt ?? 0) >= Date.parse(start.at));
    const job = {
      runs: since.map((row) => this.toTrace(row)),
      asked: asked.map((row, at) => {
        const alike = [...since, ...(twins[at] ?? [])].filter((other) => hasSameBytes(row, other));
        const sameBytes = [...new Set(alike.map(({ id }) => this.context.folderOf(id)))];
        return { ...this.toTrace(row), sameBytes };
      }),
    };
    const hasTests = [...job.runs, ...job.asked].some(({ folder }) =>
      existsSync(resultsFile(folder, 'tests')),
    );
    const history = hasTests
      ? await results.run('traceTests', job, deadline)
      : { stillFailing: [], failures: [], runs: {} };
    this.known.set(key, history);
    return history;
  }

  private toTrace({ id, checkKey, basis, verdict, finishedAt }: RunRow): RunToTrace {
    const wholeKey = checkKeyOf({ ...basis, arguments: {} });
    const folder = this.context.folderOf(id);
    const { capabilityId } = basis;
    const failedAt = (verdict === 'failed' && finishedAt) || 0;
    return { id, capabilityId, failedAt, folder, checkKey, wholeKey };
  }
}

/** A target or a filter chooses tests, and changes nothing that a test meets. */
function hasSameBytes(left: RunRow, right: RunRow): boolean {
  const conditionsOf = ({ basis, surroundings }: RunRow): unknown[] => {
    const { target: _target, filter: _filter, ...others } = basis.arguments;
    return [
      basis.declaration,
      basis.configuration,
      basis.inputs,
      others,
      basis.tools,
      surroundings,
    ];
  };
  return isDeepStrictEqual(conditionsOf(left), conditionsOf(right));
}
