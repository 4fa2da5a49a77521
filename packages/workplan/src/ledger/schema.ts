/** The tables of plans. After a change here, `npm run migration` writes the next migration. */
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { PlanListing } from '../replies.ts';

/** What a list needs of each plan, so that it replays none. It changes with each event. */
export const plans = sqliteTable(
  'plans',
  {
    id: text('id').primaryKey(),
    projectId: text('project_id').notNull(),
    repositoryId: text('repository_id').notNull(),
    updatedAt: text('updated_at').notNull(),
    listing: text('listing', { mode: 'json' }).$type<PlanListing>().notNull(),
  },
  (table) => [index('plans_by_time').on(table.repositoryId, table.updatedAt)],
);

/** The authority. Rows are only ever added, and each is a line of `events.jsonl`. */
export const planEvents = sqliteTable(
  'plan_events',
  {
    planId: text('plan_id')
      .notNull()
      .references(() => plans.id),
    revision: integer('revision').notNull(),
    line: text('line').notNull(),
  },
  (table) => [primaryKey({ columns: [table.planId, table.revision] })],
);

/** The plan that a session last created or resumed in a repository. It may since have lost it. */
export const planSessions = sqliteTable(
  'plan_sessions',
  {
    session: text('session').notNull(),
    repositoryId: text('repository_id').notNull(),
    planId: text('plan_id')
      .notNull()
      .references(() => plans.id),
  },
  (table) => [primaryKey({ columns: [table.session, table.repositoryId] })],
);

/** The doubts that a person has cleared. Like approvals, they stay with this hub. */
export const acceptances = sqliteTable(
  'acceptances',
  {
    planId: text('plan_id')
      .notNull()
      .references(() => plans.id),
    /** It covers what was doubted and its content then. */
    key: text('key').notNull(),
    /** The name of the person, or of the token whose terminal asked them. */
    acceptedBy: text('accepted_by').notNull(),
    acceptedAt: text('accepted_at').notNull(),
    reason: text('reason'),
  },
  (table) => [primaryKey({ columns: [table.planId, table.key] })],
);

/** What no plan of the repository may change. */
export const protectedGlobs = sqliteTable(
  'protected_globs',
  { repositoryId: text('repository_id').notNull(), glob: text('glob').notNull() },
  (table) => [primaryKey({ columns: [table.repositoryId, table.glob] })],
);

/** Where all checks of a finished plan held. It counts while the plan has no task that is newer. */
export const provenPlans = sqliteTable('proven_plans', {
  planId: text('plan_id')
    .primaryKey()
    .references(() => plans.id),
  /** When the plan's last task was completed. */
  finishedAt: text('finished_at').notNull(),
  provenAt: text('proven_at').notNull(),
});
