import path from 'node:path';
import {
  type BriefingHints,
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  hasCode,
  IMPORTANCE,
  type Project,
  type ToolCall,
  untilDeadline,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import { eq } from 'drizzle-orm';
import type { Reminder, ReminderInput } from './briefing/reminder.ts';
import { planCallOf } from './call.ts';
import type { Host, WorkplanSettings } from './context.ts';
import { recoveryAdvice } from './ledger/mirrored-ids.ts';
import { plans } from './ledger/schema.ts';
import type { ReadReply } from './replies.ts';
import type { WorkplanJobs } from './threads/workplan-thread.ts';

const CLOSING_TIME_MS = 5000;
const SHOWN_BYTES = 1_048_576;

/** The HTTP thread's handle on plans. Their thread runs only in a hub that has or makes one. */
export class WorkplanService implements BriefingSource {
  private thread: ThreadPool<WorkplanJobs> | undefined;
  private isClosed = false;

  constructor(
    private readonly database: Database,
    private readonly settings: WorkplanSettings,
    private readonly host: Host,
  ) {}

  readonly run: ThreadPool<WorkplanJobs>['run'] = (name, input) => {
    const entry = new URL('./workplan-thread.js', import.meta.url);
    this.thread ??= new ThreadPool(entry, residentThread(this.settings), this.host);
    return this.thread.run(name, input);
  };

  /** Gives every plan its mirrors, and keeps them so. */
  async mirrorAll(): Promise<void> {
    if (!this.hasPlans()) return;
    await this.run('mirrorAll', null).catch((error: unknown) => {
      if (!this.isClosed) throw error;
    });
  }

  countOf(projectId: string): number {
    return this.database
      .select({ id: plans.id })
      .from(plans)
      .where(eq(plans.projectId, projectId))
      .all().length;
  }

  async briefingHints({ call, project }: BriefingRequest): Promise<BriefingHints> {
    return this.hasPlans()
      ? { topic: await this.run('topic', planCallOf(null, call, project)) }
      : {};
  }

  async brief({ call, project, deadline }: BriefingRequest): Promise<BriefingPart> {
    if (this.hasPlans()) return this.run('brief', { ...planCallOf(null, call, project), deadline });
    const text = `There is no plan.${this.recoveryAdvice()}`;
    return { sections: [{ name: 'plan', lines: [{ text, importance: IMPORTANCE.high }] }] };
  }

  /** Undefined if the session has no plan, and none to resume. */
  async remind(
    input: ReminderInput,
    call: ToolCall,
    project: Project | undefined,
  ): Promise<Reminder | undefined> {
    return this.hasPlans() ? this.run('remind', planCallOf(input, call, project)) : undefined;
  }

  /** For a person's screen. Undefined if the session has no plan. */
  async show(
    view: 'summary' | 'full',
    call: ToolCall,
    project: Project | undefined,
  ): Promise<ReadReply | undefined> {
    if (!this.hasPlans()) return undefined;
    try {
      return await this.run('read', planCallOf({ view, byte_limit: SHOWN_BYTES }, call, project));
    } catch (error) {
      if (hasCode(error, 'PLAN_NOT_FOUND')) return undefined;
      throw error;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const closing = this.thread?.run('close', null).catch(this.host.logFailure);
    if (closing) await untilDeadline(closing, Date.now() + CLOSING_TIME_MS);
    await this.thread?.close();
  }

  private recoveryAdvice(): string {
    return recoveryAdvice(path.join(this.settings.stateDirectory, 'plans'), []);
  }

  private hasPlans(): boolean {
    return Boolean(
      this.thread ?? this.database.select({ id: plans.id }).from(plans).limit(1).get(),
    );
  }
}
