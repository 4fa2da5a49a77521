import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  IMPORTANCE,
  idIn,
  MAX_CHECK_WAIT_MS,
  type OutdatedCheck,
  type Project,
  projectOf,
  type TestCall,
  type ToolCall,
  type UnmetCheck,
  untilDeadline,
} from '@repohub/core';
import { type ApprovalGate, callerOf } from '@repohub/core/approvals';
import type { Database } from '@repohub/core/database';
import type { JobRunner } from '@repohub/core/threads';
import { and, eq, isNotNull, lt, type SQL, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { declarationOf } from './approvals/shared-programs.ts';
import { CACHE_LIFETIME_MS } from './cache/cache-store.ts';
import { lacksCatalog, NO_CATALOG } from './catalog/missing-catalog.ts';
import type { RunnerJobs } from './runner.ts';
import { renderRun } from './runs/render-runs.ts';
import { isFinished, type ListedRun } from './runs/replies.ts';
import { approvals, cacheEntries, runs } from './schema.ts';
import type { ProjectJob, ProjectPolicy, RunnerProject, RunnerSettings } from './settings.ts';
import { Waiter } from './waiting.ts';

const SWEEP_INTERVAL_MS = { least: 1000, most: 3_600_000 } as const;
/** Beyond the grace period, for killing and for saving receipts. */
const STOPPING_TIME_MS = 5000;

interface RunnerServiceNeeds {
  settings: RunnerSettings;
  /** It only reads, and shows whether there is anything to ask the state thread. */
  database: Database;
  run: JobRunner<RunnerJobs>;
  gate: ApprovalGate;
  policyOf(project: Project): ProjectPolicy;
  logFailure(error: unknown): void;
}

/** The runner's half in the HTTP thread. */
export class RunnerService implements BriefingSource {
  readonly settings: RunnerSettings;
  readonly run: JobRunner<RunnerJobs>;
  readonly gate: ApprovalGate;
  /** The runs that `runChecks` could not wait out, each after its token. */
  private readonly untoldRuns = new LRUCache<string, true>({ max: 1000 });
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly needs: RunnerServiceNeeds) {
    this.settings = needs.settings;
    this.run = needs.run;
    this.gate = needs.gate;
  }

  /** Ends what an earlier hub left running, and from then on removes old output. */
  async start(): Promise<void> {
    if (this.hasRun(isNotNull(runs.unfinished))) await this.run('recentRuns', []);
    const sweep = (): void => void this.sweepIfDue().catch(this.needs.logFailure);
    const { least, most } = SWEEP_INTERVAL_MS;
    this.timer = setInterval(sweep, Math.max(least, Math.min(this.settings.keepMs, most))).unref();
    sweep();
  }

  withPolicy(project: Project): RunnerProject {
    const { isTrusted, catalogRoots, candidateRoots } = this.needs.policyOf(project);
    return { ...project, isTrusted, catalogRoots, candidateRoots };
  }

  /** Whether a shared program may run for this project. */
  mayStart(project: Project, programId: string): boolean {
    const program = this.settings.sharedPrograms.find(({ id }) => id === programId);
    if (!program) return false;
    const isIt = and(
      eq(approvals.repositoryId, project.repositoryId),
      eq(approvals.capabilityId, programId),
      eq(approvals.declaration, declarationOf(program)),
    );
    const query = this.needs.database.select({ id: approvals.id }).from(approvals).where(isIt);
    return this.needs.policyOf(project).isTrusted || query.get() !== undefined;
  }

  async jobFor<Input>(input: Input, call: ToolCall): Promise<ProjectJob<Input>> {
    const project = this.withPolicy(await projectOf(call));
    return { input, project, caller: callerOf(call), deadline: call.deadline };
  }

  /** Runs them one after another, for as long as a call may wait. Gives an account of each that did not pass. */
  async runChecks(call: ToolCall, given: Project, checks: UnmetCheck[]): Promise<string[]> {
    const project = this.withPolicy(given);
    const waiter = new Waiter(this, call, MAX_CHECK_WAIT_MS);
    const accounts: string[] = [];
    for (const { check, failedRun: id } of checks) {
      const { capabilityId: capability_id, arguments: values, configuration = 'default' } = check;
      // If it ran again, a check that outlasts every call would never be told how it failed.
      const reply =
        id && this.untoldRuns.delete(`${call.owner} ${id}`)
          ? await waiter.join({ id, projects: [project], caller: callerOf(call) })
          : await waiter.runCheck(project, {
              capability_id,
              arguments: values,
              configuration,
              cache_mode: 'auto',
            });
      const untold = `${call.owner} ${reply.run_id}`;
      if (!isFinished(reply.state)) {
        this.untoldRuns.set(untold, true);
        break;
      }
      this.untoldRuns.delete(untold);
      const hasPassed = reply.state === 'completed' || reply.state === 'reused';
      if (!hasPassed || reply.warnings.length > 0) accounts.push(renderRun(reply));
    }
    return accounts;
  }

  async outdatedChecks(project: Project, deadline: number): Promise<OutdatedCheck[]> {
    if (!this.hasRun(eq(runs.projectId, project.id))) return [];
    return this.run('outdatedChecks', { project: this.withPolicy(project), deadline });
  }

  async callsFor(
    given: Project,
    files: string[],
    deadline: number,
  ): Promise<(TestCall | undefined)[]> {
    const project = this.withPolicy(given);
    return files.length === 0 || lacksCatalog(project)
      ? []
      : this.run('callsFor', { project, files, deadline });
  }

  /** Undefined for a prepared run that has not been started. */
  projectIdOfRun(id: string): string | undefined {
    const query = this.needs.database.select({ projectId: runs.projectId }).from(runs);
    return query.where(eq(runs.id, idIn(id))).get()?.projectId;
  }

  /** The newest first. */
  async recentRuns(projects: Project[]): Promise<ListedRun[]> {
    const withRuns = projects
      .filter(({ id }) => this.hasRun(eq(runs.projectId, id)))
      .map((project) => this.withPolicy(project));
    return withRuns.length > 0 ? this.run('recentRuns', withRuns) : [];
  }

  async brief({ project, deadline, hints }: BriefingRequest): Promise<BriefingPart> {
    const job = { project: this.withPolicy(project), deadline };
    const hasRuns = this.hasRun(eq(runs.projectId, project.id));
    const { sections } = hasRuns ? await this.run('brief', job) : { sections: [] };
    if (lacksCatalog(job.project)) {
      const advice = { text: NO_CATALOG, importance: IMPORTANCE.normal };
      return { sections: [...sections, { name: 'project', lines: [advice] }] };
    }
    return {
      sections: hints.hasPlan ? sections : [...sections, await this.run('briefChecks', job)],
    };
  }

  /** Ends every run, which also answers the calls that wait for one. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    if (!this.hasRun(isNotNull(runs.unfinished))) return;
    const stopping = this.run('stopRuns', null).catch(this.needs.logFailure);
    await untilDeadline(stopping, Date.now() + this.settings.graceMs + STOPPING_TIME_MS);
  }

  private async sweepIfDue(): Promise<void> {
    const { keepMs, keepRuns } = this.settings;
    const hasFiles = sql`${runs.hasFiles} = 1`;
    const hasOldRun = this.hasRun(and(hasFiles, lt(runs.finishedAt, Date.now() - keepMs)));
    const oldEntry = this.needs.database
      .select({ key: cacheEntries.key })
      .from(cacheEntries)
      .where(lt(cacheEntries.observedAt, Date.now() - CACHE_LIFETIME_MS))
      .get();
    if ((hasOldRun && this.hasRun(hasFiles, keepRuns)) || oldEntry) await this.run('sweep', null);
  }

  private hasRun(condition: SQL | undefined, beyond = 0): boolean {
    const query = this.needs.database.select({ key: runs.key }).from(runs).where(condition);
    return query.limit(1).offset(beyond).get() !== undefined;
  }
}
