/**
 * The tables of records. After a change here, `npm run migration` writes the next migration.
 * The FTS5 table `record_words`, which drizzle cannot describe, is in `text/word-index.ts`.
 */
import { getTableColumns, isNotNull, type Placeholder, type SQL, sql } from 'drizzle-orm';
import {
  blob,
  index,
  integer,
  primaryKey,
  type SQLiteColumn,
  type SQLiteTable,
  sqliteTable,
  text,
  uniqueIndex,
} from 'drizzle-orm/sqlite-core';
import type { RecordKind, Source, Validity } from '../record.ts';

/** A short number for each repository or worktree id that has records. */
export const owners = sqliteTable('record_owners', {
  key: integer('key').primaryKey(),
  id: text('id').notNull().unique(),
});

/** What filters need of each record's latest revision. Its rows are narrow, so scans are quick. */
export const records = sqliteTable(
  'records',
  {
    key: integer('key').primaryKey(),
    owner: integer('owner')
      .notNull()
      .references(() => owners.key),
    id: text('id').notNull(),
    kind: text('kind').$type<RecordKind>().notNull(),
    schemaVersion: text('schema_version').notNull(),
    source: text('source').$type<Source>().notNull(),
    writerClass: text('writer_class').notNull(),
    createdAt: text('created_at').notNull(),
    revision: integer('revision').notNull(),
    updatedAt: text('updated_at').notNull(),
    validity: text('validity').$type<Validity>().notNull(),
    supersedes: text('supersedes'),
    topicKey: text('topic_key'),
    scope: text('scope').notNull(),
    configuration: text('configuration').notNull(),
    hostAlias: text('host_alias'),
    anchorCount: integer('anchor_count').notNull(),
    author: text('author'),
    /** Null for none. */
    rivalCount: integer('rival_count'),
  },
  (table) => [
    uniqueIndex('records_by_id').on(table.owner, table.id),
    index('records_by_time').on(table.owner, table.kind, table.updatedAt),
    index('records_by_topic')
      .on(table.owner, table.kind, table.topicKey)
      .where(isNotNull(table.topicKey)),
    index('records_by_scope').on(table.scope),
    index('topics_by_scope')
      .on(table.owner, table.scope, table.configuration, table.validity)
      .where(isNotNull(table.topicKey)),
    index('records_by_host').on(table.owner, table.hostAlias).where(isNotNull(table.hostAlias)),
    index('records_with_rivals')
      .on(table.owner, table.rivalCount)
      .where(isNotNull(table.rivalCount)),
    index('records_by_predecessor')
      .on(table.owner, table.supersedes)
      .where(isNotNull(table.supersedes)),
  ],
);

/** Every revision, the latest too. Rows are only ever added. The last four columns are JSON. */
export const revisions = sqliteTable(
  'record_revisions',
  {
    record: integer('record')
      .notNull()
      .references(() => records.key),
    revision: integer('revision').notNull(),
    updatedAt: text('updated_at').notNull(),
    validity: text('validity').$type<Validity>().notNull(),
    supersedes: text('supersedes'),
    anchors: text('anchors').notNull(),
    evidenceRefs: text('evidence_refs').notNull(),
    payload: text('payload').notNull(),
    lineage: text('lineage'),
  },
  (table) => [primaryKey({ columns: [table.record, table.revision] })],
);

/** What anchors cited, deflated, and stored once however many cite it. */
export const citedTexts = sqliteTable('cited_texts', {
  hash: text('hash').primaryKey(),
  deflated: blob('deflated', { mode: 'buffer' }).notNull(),
});

/** The files that current memos cite, and the names that those files were later found under. */
export const citedPaths = sqliteTable(
  'cited_paths',
  {
    owner: integer('owner').notNull(),
    path: text('path').notNull(),
    record: integer('record')
      .notNull()
      .references(() => records.key),
  },
  (table) => [
    primaryKey({ columns: [table.owner, table.path, table.record] }),
    index('cited_paths_by_record').on(table.record),
  ],
);

/** One row for each imported report. */
export const reportImports = sqliteTable(
  'report_imports',
  {
    record: integer('record')
      .primaryKey()
      .references(() => records.key),
    /** A hash of the report, the checklist and the configuration. */
    identity: text('identity').notNull(),
    /** JSON: the hash of each file that the report speaks for. Null if those were not seen. */
    fileHashes: text('file_hashes'),
  },
  (table) => [index('report_imports_by_identity').on(table.identity)],
);

/** For a prepared insert: each column takes the parameter of its own name. */
export function placeholdersFor<Table extends SQLiteTable>(
  table: Table,
): Record<keyof Table['$inferSelect'], Placeholder> {
  const entries = Object.keys(getTableColumns(table)).map((name) => [name, sql.placeholder(name)]);
  return Object.fromEntries(entries);
}

/** The list travels as one JSON parameter, so its length does not change the statement. */
export function isOneOf(column: SQLiteColumn, json: string | Placeholder): SQL {
  return sql`${column} in (select value from json_each(${json}))`;
}
