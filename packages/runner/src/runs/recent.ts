import { LRUCache } from 'lru-cache';
import type { RunnerContext } from '../context.ts';
import type { RunnerProject } from '../settings.ts';
import type { RunLocator } from './locate.ts';
import type { ListedRun } from './replies.ts';
import { isFinished } from './replies.ts';

const MAX_LISTED = 100;
const ANYONE = { owner: '', tokenName: '', session: undefined, isAdmin: true };

/** The latest runs of some projects, whoever started them. */
export class RecentRuns {
  /** A finished run no longer changes. */
  private readonly finished = new LRUCache<string, ListedRun>({ max: 10 * MAX_LISTED });

  constructor(
    private readonly context: RunnerContext,
    private readonly locator: RunLocator,
  ) {}

  async list(projects: RunnerProject[]): Promise<ListedRun[]> {
    const ids = this.context.runs.newestIds(
      projects.map(({ id }) => id),
      MAX_LISTED,
    );
    const runs = await Promise.all(
      ids.map((id) => this.finished.get(id) ?? this.describe(id, projects)),
    );
    return runs.filter((run) => run !== undefined);
  }

  private async describe(id: string, projects: RunnerProject[]): Promise<ListedRun | undefined> {
    const found = await this.locator.find({ id, projects, caller: ANYONE });
    if (!found) return undefined;
    const { state, capability_id, prepared_at, started_at, finished_at, exit_code } = found.receipt;
    const run = {
      run_id: id,
      project: found.project.alias,
      state,
      capability_id,
      prepared_at,
      started_at,
      finished_at,
      exit_code,
    };
    if (isFinished(state) && !found.run) this.finished.set(id, run);
    return run;
  }
}
