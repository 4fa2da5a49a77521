/** The hub's own tables. After a change here, `npm run migration` writes the next migration. */
import type { Scope } from '@repohub/core';
import { integer, primaryKey, real, sqliteTable, text } from 'drizzle-orm/sqlite-core';

export const tokens = sqliteTable('tokens', {
  id: text('id').primaryKey(),
  name: text('name').notNull().unique(),
  /** SHA-256 of the secret, which is itself random and so needs no salt. */
  hash: text('hash').notNull().unique(),
  scopes: text('scopes', { mode: 'json' }).$type<Scope[]>().notNull(),
  /** Null for a token that may reach every project and remote. A remote is `remote:NAME`. */
  repositoryIds: text('repository_ids', { mode: 'json' }).$type<string[]>(),
  createdAt: text('created_at').notNull(),
  expiresAt: text('expires_at'),
});

/** A removed project keeps its row, so that a copy of its folder cannot take over its identity. */
export const projects = sqliteTable('projects', {
  id: text('id').primaryKey(),
  repositoryId: text('repository_id').notNull(),
  alias: text('alias').notNull(),
  root: text('root').notNull(),
  encoding: text('encoding').notNull(),
  /** `worktree`: it registered itself, as a worktree of a registered repository. */
  origin: text('origin', { enum: ['added', 'worktree'] }).notNull(),
  isLinked: integer('is_linked', { mode: 'boolean' }).notNull(),
  createdAt: text('created_at').notNull(),
  removedAt: text('removed_at'),
});

export const selections = sqliteTable('selections', {
  /** An agent session, after the id of its token. */
  session: text('session').primaryKey(),
  projectId: text('project_id').notNull(),
  selectedAt: text('selected_at').notNull(),
});

export const groupMembers = sqliteTable(
  'group_members',
  {
    group: text('group_name').notNull(),
    projectId: text('project_id')
      .notNull()
      .references(() => projects.id),
  },
  (table) => [primaryKey({ columns: [table.group, table.projectId] })],
);

/** What `repohub group add` has added. Only the profile says where a remote is. */
export const groupRemotes = sqliteTable(
  'group_remotes',
  { group: text('group_name').notNull(), remote: text('remote').notNull() },
  (table) => [primaryKey({ columns: [table.group, table.remote] })],
);

export const usage = sqliteTable(
  'usage',
  {
    /** The UTC date. */
    day: text('day').notNull(),
    tool: text('tool').notNull(),
    calls: integer('calls').notNull(),
    errors: integer('errors').notNull(),
    requestBytes: integer('request_bytes').notNull(),
    resultBytes: integer('result_bytes').notNull(),
    durationMs: real('duration_ms').notNull(),
    approvals: integer('approvals').notNull().default(0),
    reusedRuns: integer('reused_runs').notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.day, table.tool] })],
);
