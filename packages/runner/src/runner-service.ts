import {
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  type Project,
  type ToolCall,
  untilDeadline,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import type { Decision } from './approvals/decisions.ts';
import { ReadGrants } from './approvals/read-grants.ts';
import type { Host } from './context.ts';
import { idIn } from './ids.ts';
import type { Check } from './plans/resolve.ts';
import type { ApprovalRequest, ListedRun, Standing } from './replies.ts';
import type { ProjectPolicy, RunnerProject, ThreadSettings } from './settings.ts';
import { hasRuns, hasUnfinishedRuns, mayHaveExpired, projectIdOfRun } from './store/chores.ts';
import type { RunnerJobs } from './threads/runner-thread.ts';
import { callerOf } from './tools/tasks.ts';

const SWEEP_INTERVAL_MS = { least: 1000, most: 3_600_000 } as const;
/** Beyond the grace period, for killing and for saving receipts. */
const CLOSING_TIME_MS = 5000;

/** The HTTP thread's handle on the runner. Its thread starts when first needed. */
export class RunnerService implements BriefingSource {
  readonly reads: ReadGrants;
  /** Connected by the service registry. `who` is the name that the decision came through. */
  onDecision: ((request: ApprovalRequest, decision: Decision, who: string) => void) | undefined;
  private thread: ThreadPool<RunnerJobs> | undefined;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    readonly settings: ThreadSettings,
    private readonly host: Host,
    private readonly policyOf: (project: Project) => ProjectPolicy,
  ) {
    this.reads = new ReadGrants(settings.stateDirectory);
    const { least, most } = SWEEP_INTERVAL_MS;
    const interval = Math.max(least, Math.min(settings.keepMs, most));
    this.timer = setInterval(() => this.sweepIfDue().catch(host.logFailure), interval).unref();
  }

  readonly run: ThreadPool<RunnerJobs>['run'] = (name, input) => {
    const entry = new URL('./runner-thread.js', import.meta.url);
    this.thread ??= new ThreadPool(entry, residentThread(this.settings), this.host);
    return this.thread.run(name, input);
  };

  withPolicy(project: Project): RunnerProject {
    const { isTrusted, catalogRoots, candidateRoots } = this.policyOf(project);
    return { ...project, isTrusted, catalogRoots, candidateRoots };
  }

  mayRead(call: ToolCall, file: string): boolean {
    return this.reads.grantFor(callerOf(call), file) !== undefined;
  }

  /** All that waits for a person, oldest first. */
  async requests(): Promise<ApprovalRequest[]> {
    const all = [
      ...(this.thread ? await this.run('listRequests', null) : []),
      ...this.reads.requests(),
    ];
    return all.sort((left, right) => left.requested_at.localeCompare(right.requested_at));
  }

  async decide(id: string, decision: Decision, through: string): Promise<ApprovalRequest> {
    const request = this.reads.isWaiting(id)
      ? this.reads.decide(id, decision)
      : await this.run('decide', { id, decision, through });
    this.onDecision?.(request, decision, through);
    return request;
  }

  /** Undefined for a plan that has not been started. */
  projectIdOfRun(id: string): string | undefined {
    return projectIdOfRun(this.database, idIn(id));
  }

  /** The newest first. */
  async recentRuns(projects: Project[]): Promise<ListedRun[]> {
    const withRuns = projects
      .filter(({ id }) => hasRuns(this.database, id))
      .map((project) => this.withPolicy(project));
    return withRuns.length > 0 ? this.run('recentRuns', withRuns) : [];
  }

  awaitDecision(id: string): Promise<Decision | undefined> {
    const waitMs = this.settings.approvalWaitMs;
    return this.reads.isWaiting(id)
      ? this.reads.awaitDecision(id, waitMs)
      : this.run('awaitDecision', { id, waitMs });
  }

  /** Has each check passed on its inputs as they are now, and if not, what differs? */
  prove(project: Project, checks: Check[], deadline: number): Promise<Standing[]> {
    return this.run('prove', { input: checks, project: this.withPolicy(project), deadline });
  }

  /** The hash of each check's manifest. It refuses a check that could not run. */
  declarationsOf(project: Project, checks: Check[], deadline: number): Promise<string[]> {
    return this.run('declarationsOf', {
      input: checks,
      project: this.withPolicy(project),
      deadline,
    });
  }

  async brief({ project, deadline }: BriefingRequest): Promise<BriefingPart> {
    if (!hasRuns(this.database, project.id)) return { sections: [] };
    return this.run('brief', { project: this.withPolicy(project), deadline });
  }

  /** Ends what an earlier hub left running. */
  async start(): Promise<void> {
    if (hasUnfinishedRuns(this.database)) await this.run('ready', null);
    this.sweepIfDue().catch(this.host.logFailure);
  }

  /** Ends every run, which also answers the calls that wait for one. */
  async stopRuns(): Promise<void> {
    await this.finish('stopRuns');
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.stopRuns();
    await this.finish('close');
    await this.thread?.close();
  }

  private async finish(task: 'stopRuns' | 'close'): Promise<void> {
    const finishing = this.thread?.run(task, null).catch(this.host.logFailure);
    if (finishing)
      await untilDeadline(finishing, Date.now() + this.settings.graceMs + CLOSING_TIME_MS);
  }

  private async sweepIfDue(): Promise<void> {
    const { keepMs, keepRuns } = this.settings;
    if (mayHaveExpired(this.database, keepMs, keepRuns)) await this.run('sweep', null);
  }
}
