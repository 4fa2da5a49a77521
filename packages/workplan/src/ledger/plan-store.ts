import type { Database } from '@repohub/core/database';
import { and, desc, eq, lte, sql } from 'drizzle-orm';
import type { PlanEvent, Worktree } from '../rules/events.ts';
import type { Plan } from '../rules/plan.ts';
import { listingOf } from '../views.ts';
import { planEvents, planSessions, plans } from './schema.ts';

const given = sql.placeholder;

type PlanRow = typeof plans.$inferSelect;

function prepare(database: Database) {
  const row = {
    id: given('id'),
    projectId: given('projectId'),
    repositoryId: given('repositoryId'),
    updatedAt: given('updatedAt'),
    listing: given('listing'),
  };
  const set = {
    projectId: sql`excluded.project_id`,
    repositoryId: sql`excluded.repository_id`,
    updatedAt: sql`excluded.updated_at`,
    listing: sql`excluded.listing`,
  };
  const event = { planId: given('planId'), revision: given('revision'), line: given('line') };
  return {
    save: database
      .insert(plans)
      .values(row)
      .onConflictDoUpdate({ target: plans.id, set })
      .prepare(),
    append: database.insert(planEvents).values(event).prepare(),
    find: database
      .select()
      .from(plans)
      .where(eq(plans.id, given('id')))
      .prepare(),
    shared: database
      .select({ id: plans.id, repositoryId: plans.repositoryId })
      .from(plans)
      .where(sql`${plans.listing} ->> 'shared' and ${plans.listing} ->> 'status' = 'active'`)
      .orderBy(desc(plans.updatedAt))
      .prepare(),
    ofSession: database
      .select({ id: plans.id, repositoryId: planSessions.repositoryId })
      .from(planSessions)
      .innerJoin(plans, eq(plans.id, planSessions.planId))
      .where(eq(planSessions.session, given('session')))
      .orderBy(desc(plans.updatedAt))
      .prepare(),
  };
}

export class PlanStore {
  private readonly statements: ReturnType<typeof prepare>;

  constructor(private readonly database: Database) {
    this.statements = prepare(database);
  }

  /** `plan` is the state after the events. Call it in a transaction. */
  append(plan: Plan, events: PlanEvent[]): void {
    const { planID: id, worktree, updatedAt } = plan;
    const { id: projectId, repositoryId } = worktree;
    this.statements.save.run({ id, projectId, repositoryId, updatedAt, listing: listingOf(plan) });
    for (const event of events) {
      const line = JSON.stringify(event);
      this.statements.append.run({ planId: id, revision: event.revision, line });
    }
  }

  attach(session: string, { planID: planId, worktree: { repositoryId } }: Plan): void {
    const target = [planSessions.session, planSessions.repositoryId];
    const insert = this.database.insert(planSessions).values({ session, repositoryId, planId });
    insert.onConflictDoUpdate({ target, set: { planId } }).run();
  }

  find(id: string): PlanRow | undefined {
    return this.statements.find.get({ id });
  }

  /** The last updated first. */
  ofSession(session: string): { id: string; repositoryId: string }[] {
    return this.statements.ofSession.all({ session });
  }

  /** The last updated first. */
  activeShared(): { id: string; repositoryId: string }[] {
    return this.statements.shared.all();
  }

  /** The last updated first. With `livingIds`, it adds the plans of the repository's worktrees that are gone. */
  ofWorktree({ id, repositoryId }: Worktree, livingIds?: string[]): PlanRow[] {
    const rows = this.ofRepository(repositoryId);
    const living = livingIds && new Set(livingIds);
    return rows.filter(({ projectId }) => projectId === id || (living && !living.has(projectId)));
  }

  /** The last updated first. */
  ofRepository(repositoryId: string): PlanRow[] {
    const query = this.database.select().from(plans).where(eq(plans.repositoryId, repositoryId));
    return query.orderBy(desc(plans.updatedAt), desc(sql`rowid`)).all();
  }

  ids(): string[] {
    const rows = this.database
      .select({ id: plans.id })
      .from(plans)
      .orderBy(desc(plans.updatedAt))
      .all();
    return rows.map((row) => row.id);
  }

  lines(planId: string): string[] {
    const query = this.database.select({ line: planEvents.line }).from(planEvents);
    const rows = query.where(eq(planEvents.planId, planId)).orderBy(planEvents.revision).values();
    return rows.map(([line]) => line as string);
  }

  /** From that revision backwards. */
  linesDownFrom(planId: string, revision: number, count: number, taskID?: string): string[] {
    const isOfTask = taskID ? sql`${planEvents.line} ->> 'taskID' = ${taskID}` : undefined;
    return this.database
      .select({ line: planEvents.line })
      .from(planEvents)
      .where(and(eq(planEvents.planId, planId), lte(planEvents.revision, revision), isOfTask))
      .orderBy(desc(planEvents.revision))
      .limit(count)
      .all()
      .map((row) => row.line);
  }
}

export function countPlans(database: Database, projectId: string): number {
  const query = database.select({ id: plans.id }).from(plans);
  return query.where(eq(plans.projectId, projectId)).all().length;
}
