/**
 * The runner's tables. None is exported: trust and proof stay with the hub that saw them.
 * After a change here, `npm run migration` writes the next migration.
 */
import type { CheckScript } from '@repohub/core';
import { isNotNull, sql } from 'drizzle-orm';
import {
  index,
  integer,
  primaryKey,
  sqliteTable,
  text,
  uniqueIndex,
} from 'drizzle-orm/sqlite-core';
import type { Basis, Tools } from './checks/basis.ts';
import type { GroupMark } from './processes/process-group.ts';
import type { Receipt } from './runs/replies.ts';

/** What a restart needs in order to close a run. */
export interface Unfinished {
  receipt: Receipt;
  evidenceRefs: string[];
  mark?: GroupMark;
  /** The folder that a cache hit was replacing. */
  isolatedRoot?: string;
}

export interface CachedOutput {
  path: string;
  identity: string;
  size: number;
  isExecutable: boolean;
  /** Its permission bits. An entry of 0.1.0 has none. */
  mode?: number;
}

export interface CachedFolder {
  path: string;
  mode: number;
  /** False for one that only lies on the way to an output. Its mode counts only when it is made. */
  isOutput: boolean;
}

/** Every run that this hub started. Its receipt is a record with the same id. */
export const runs = sqliteTable(
  'runs',
  {
    key: integer('key').primaryKey(),
    id: text('id').notNull().unique(),
    projectId: text('project_id').notNull(),
    repositoryId: text('repository_id').notNull(),
    /** The token that started it. */
    owner: text('owner').notNull(),
    capabilityId: text('capability_id').notNull(),
    /** The entry, its arguments and its configuration. */
    checkKey: text('check_key').notNull(),
    /** A hash of `basis`. */
    proofKey: text('proof_key').notNull(),
    basis: text('basis', { mode: 'json' }).$type<Basis>().notNull(),
    /** Null for a run that did not reach its end. An unsteady one had its inputs written meanwhile. */
    verdict: text('verdict', { enum: ['passed', 'failed', 'unsteady_pass', 'unsteady_failure'] }),
    /** The hashes of the outputs that it wrote, joined. */
    outputHashes: text('output_hashes'),
    finishedAt: integer('finished_at'),
    /** Its place in the order in which runs ended, which a clock that steps back cannot change. */
    sequence: integer('sequence'),
    /** The alias of its worktree then. */
    worktree: text('worktree'),
    /** What it used beyond its basis, as it was at its end. It compares only within one worktree. */
    surroundings: text('surroundings', { mode: 'json' }).$type<Tools>(),
    unfinished: text('unfinished', { mode: 'json' }).$type<Unfinished>(),
    hasFiles: integer('has_files', { mode: 'boolean' }).notNull(),
  },
  (table) => [
    index('runs_by_proof').on(table.repositoryId, table.proofKey, table.sequence),
    index('runs_by_check').on(table.projectId, table.checkKey, table.verdict, table.sequence),
    index('runs_in_order').on(table.projectId, table.sequence),
    index('runs_unfinished').on(table.key).where(isNotNull(table.unfinished)),
    index('runs_with_files')
      .on(table.projectId, table.finishedAt)
      .where(sql`${table.hasFiles} = 1`),
  ],
);

/** Declarations that a person allowed until they change. */
export const approvals = sqliteTable(
  'approvals',
  {
    id: text('id').primaryKey(),
    repositoryId: text('repository_id').notNull(),
    capabilityId: text('capability_id').notNull(),
    declaration: text('declaration').notNull(),
    /** The manifest as approved, to show what a later one changes. */
    text: text('text').notNull(),
    /** The name of the person, or of the token whose terminal or client asked them. */
    approvedThrough: text('approved_through').notNull(),
    approvedAt: text('approved_at').notNull(),
  },
  (table) => [
    uniqueIndex('approvals_by_declaration').on(
      table.repositoryId,
      table.capabilityId,
      table.declaration,
    ),
  ],
);

/** The scripts behind a declaration when a person last allowed it, for however long. */
export const approvedScripts = sqliteTable(
  'approved_scripts',
  {
    repositoryId: text('repository_id').notNull(),
    capabilityId: text('capability_id').notNull(),
    declaration: text('declaration').notNull(),
    scripts: text('scripts', { mode: 'json' }).$type<CheckScript[]>().notNull(),
    approvedAt: text('approved_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.repositoryId, table.capabilityId, table.declaration] })],
);

export const cacheEntries = sqliteTable(
  'cache_entries',
  {
    repositoryId: text('repository_id').notNull(),
    key: text('key').notNull(),
    capabilityId: text('capability_id').notNull(),
    checkKey: text('check_key').notNull(),
    /** Null while it may be reused. */
    quarantine: text('quarantine'),
    sourceRunId: text('source_run_id').notNull(),
    observedAt: integer('observed_at').notNull(),
    /** A hash of what qualified it. */
    qualification: text('qualification').notNull(),
    /** With the answers of the key checks among its tools. */
    basis: text('basis', { mode: 'json' }).$type<Basis>().notNull(),
    outputs: text('outputs', { mode: 'json' }).$type<CachedOutput[]>().notNull(),
    /** Null in an entry of 0.1.0. */
    folders: text('folders', { mode: 'json' }).$type<CachedFolder[]>(),
  },
  (table) => [
    primaryKey({ columns: [table.repositoryId, table.key] }),
    index('cache_entries_by_time').on(table.repositoryId, table.capabilityId, table.observedAt),
  ],
);
