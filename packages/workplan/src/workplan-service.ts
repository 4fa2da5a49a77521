import {
  type BriefingHints,
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  HubError,
  hasCode,
  IMPORTANCE,
  type Project,
  requireScope,
  type ToolCall,
  type TouchedFile,
  type UnmetCheck,
  type Warning,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import type { JobRunner } from '@repohub/core/threads';
import type { Reminder, ReminderInput } from './briefing.ts';
import type { PlanCall } from './call.ts';
import { mirrorsIn, recoveryAdvice } from './ledger/mirrored-ids.ts';
import { plans } from './ledger/schema.ts';
import type { ChangeReply, ReadReply } from './replies.ts';
import { Presence } from './shared/presence.ts';
import type { CompleteInput } from './tool-arguments.ts';
import type { WorkplanJobs } from './workplan.ts';

const SHOWN_BYTES = 1_048_576;
const PERSON_TIME_LIMIT_MS = 120_000;

interface WorkplanServiceNeeds {
  stateDirectory: string;
  /** How long a claim outlasts its session's last call. */
  claimMs: number;
  /** It only reads, and shows whether there is anything to ask the state thread. */
  database: Database;
  run: JobRunner<WorkplanJobs>;
  /** Adds what the judge of checks must know of a project, such as where its catalogs are. */
  withPolicy(project: Project): Project;
  /** Runs them through the gate, and gives an account of each run that did not pass. */
  runChecks(call: ToolCall, project: Project, checks: UnmetCheck[]): Promise<string[]>;
}

/** The workplan's half in the HTTP thread. */
export class WorkplanService implements BriefingSource {
  readonly run: JobRunner<WorkplanJobs>;
  readonly presence: Presence;

  constructor(private readonly needs: WorkplanServiceNeeds) {
    this.run = needs.run;
    this.presence = new Presence(needs.claimMs);
  }

  callOf<Input>(input: Input, call: ToolCall, named: Project | undefined): PlanCall<Input> {
    const { withPolicy } = this.needs;
    const { owner, session, parentSession, deadline } = call;
    const { projects: reachable, unavailable } = call.everyProject();
    const project = named && withPolicy(named);
    const projects = reachable.map(withPolicy);
    return { input, owner, session, parentSession, project, projects, unavailable, deadline };
  }

  /** For what a person does, who has no agent session. `projects` are those that they may reach. */
  personCall<Input>(
    input: Input,
    named: Project | undefined,
    projects: Project[],
  ): PlanCall<Input> {
    const { withPolicy } = this.needs;
    const caller = {
      owner: 'person',
      session: undefined,
      parentSession: undefined,
      unavailable: [],
    };
    const deadline = Date.now() + PERSON_TIME_LIMIT_MS;
    return {
      input,
      ...caller,
      project: named && withPolicy(named),
      projects: projects.map(withPolicy),
      deadline,
    };
  }

  /** With `run`, it first runs what is missing, and a refusal then says how those runs went. */
  async complete(job: PlanCall<CompleteInput>, call: ToolCall): Promise<ChangeReply> {
    if (!job.input.run) return this.run('complete', job);
    requireScope(call, 'hub.run');
    const timeLimit = job.deadline - Date.now();
    const { project, checks } = await this.run('unmetChecks', job);
    const running = checks.length > 0 ? this.needs.runChecks(call, project, checks) : undefined;
    const accounts =
      (await running?.catch((error) => explainRefusal(error, job.input.taskID))) ?? [];
    try {
      return await this.run('complete', { ...job, deadline: Date.now() + timeLimit });
    } catch (error) {
      if (!hasCode(error, 'VERIFICATION_REQUIRED')) throw error;
      throw new HubError(error.code, [error.message, ...accounts].join('\n'), error.details);
    }
  }

  /** Where tasks that are held in other worktrees have changed these files too. */
  async overlapsWith(call: ToolCall, project: Project, files: TouchedFile[]): Promise<Warning[]> {
    if (files.length === 0 || !this.hasPlans()) return [];
    return this.run('overlaps', this.callOf(files, call, project));
  }

  /** Gives every plan its mirrors, and keeps them so. */
  async mirrorAll(): Promise<void> {
    if (this.hasPlans()) await this.run('mirrorAll', null);
  }

  async briefingHints({ call, project }: BriefingRequest): Promise<BriefingHints> {
    return this.hasPlans() ? this.run('hints', this.callOf(null, call, project)) : {};
  }

  async brief({ call, project, deadline }: BriefingRequest): Promise<BriefingPart> {
    if (this.hasPlans())
      return this.run('brief', { ...this.callOf(null, call, project), deadline });
    const text = `There is no plan.${recoveryAdvice(mirrorsIn(this.needs.stateDirectory), [])}`;
    return { sections: [{ name: 'plan', lines: [{ text, importance: IMPORTANCE.high }] }] };
  }

  /** Undefined if the session has no plan, and none to resume. */
  async remind(
    input: ReminderInput,
    call: ToolCall,
    project: Project | undefined,
  ): Promise<Reminder | undefined> {
    if (!this.hasPlans()) return undefined;
    // A model's step shows that its session is alive, as a tool's call does.
    return this.presence.during(call, () => this.run('remind', this.callOf(input, call, project)));
  }

  /** For a person's screen. Undefined if the session has no plan. */
  async show(
    view: 'summary' | 'full',
    call: ToolCall,
    project: Project | undefined,
  ): Promise<ReadReply | undefined> {
    if (!this.hasPlans()) return undefined;
    try {
      return await this.run('read', this.callOf({ view, byte_limit: SHOWN_BYTES }, call, project));
    } catch (error) {
      if (hasCode(error, 'PLAN_NOT_FOUND')) return undefined;
      throw error;
    }
  }

  private hasPlans(): boolean {
    return this.needs.database.select({ id: plans.id }).from(plans).limit(1).get() !== undefined;
  }
}

/** The runner's refusal says to go on without the check, which a task cannot. */
function explainRefusal(error: unknown, taskID: string): never {
  if (!hasCode(error, 'approval_required') || !error.details?.declined) throw error;
  const advice = `${taskID} needs that check. Block the task with workplan_update, or take the check from it, which the person must then accept.`;
  throw new HubError(error.code, `${error.message} ${advice}`, error.details);
}
