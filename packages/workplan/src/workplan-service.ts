import path from 'node:path';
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
import { recoveryAdvice } from './ledger/mirrored-ids.ts';
import { plans } from './ledger/schema.ts';
import type { WorkplanTasks } from './threads/workplan-thread.ts';

const CLOSING_TIME_MS = 5000;

/** The HTTP thread's handle on plans. Their thread runs only in a hub that has or makes one. */
export class WorkplanService implements BriefingSource {
  private thread: ThreadPool<WorkplanTasks> | undefined;
  private isClosed = false;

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
