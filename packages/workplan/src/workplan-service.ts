import {
  type BriefingHints,
  type BriefingPart,
  type BriefingRequest,
  type BriefingSource,
  IMPORTANCE,
  untilDeadline,
} from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { residentThread, ThreadPool } from '@repohub/core/threads';
import { eq } from 'drizzle-orm';
import { planCallOf } from './call.ts';
import type { Host, WorkplanSettings } from './context.ts';
import { plans } from './ledger/schema.ts';
import type { WorkplanTasks } from './threads/workplan-thread.ts';

const CLOSING_TIME_MS = 5000;

/** The HTTP thread's handle on plans. Their thread runs only in a hub that has or makes one. */
export class WorkplanService implements BriefingSource {
  private thread: ThreadPool<WorkplanTasks> | undefined;

  constructor(
    private readonly database: Database,
    private readonly settings: WorkplanSettings,
    private readonly host: Host,
  ) {}

  readonly run: ThreadPool<WorkplanTasks>['run'] = (name, input) => {
    const entry = new URL('./workplan-thread.js', import.meta.url);
    this.thread ??= new ThreadPool(entry, residentThread(this.settings), this.host);
    return this.thread.run(name, input);
  };

  /** Gives every plan its mirrors, and keeps them so. */
  async mirrorAll(): Promise<void> {
    if (this.hasPlans()) await this.run('mirrorAll', null);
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
    return {
      sections: [
        { name: 'plan', lines: [{ text: 'There is no plan.', importance: IMPORTANCE.high }] },
      ],
    };
  }

  async close(): Promise<void> {
    const closing = this.thread?.run('close', null).catch(this.host.logFailure);
    if (closing) await untilDeadline(closing, Date.now() + CLOSING_TIME_MS);
    await this.thread?.close();
  }

  private hasPlans(): boolean {
    return Boolean(
      this.thread ?? this.database.select({ id: plans.id }).from(plans).limit(1).get(),
    );
  }
}
