/** The questions that are asked of the `records` table. */
import type { Owners } from '@repohub/core';
import type { Database } from '@repohub/core/database';
import {
  and,
  count,
  desc,
  eq,
  gt,
  gte,
  inArray,
  isNotNull,
  lt,
  ne,
  notInArray,
  or,
  type SQL,
  sql,
} from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import {
  KINDS,
  ownerOf,
  RECORD_KINDS,
  type RecordKind,
  type RecordRow,
  type Source,
  type StoredRecord,
  type Validity,
} from '../record.ts';
import type { RecordStore } from './record-store.ts';
import { isOneOf, owners, records } from './schema.ts';

export interface RecordFilter {
  kind?: RecordKind;
  /** A verification that is not superseded passes any value: it is judged when it is read. */
  validity?: Validity;
  source?: Source;
  updatedAfter?: string;
  updatedBefore?: string;
  topicKey?: string;
  scope?: string;
  configuration?: string;
  isAnchored?: boolean;
}

/** One revision of one record. */
export interface Candidate {
  key: number;
  revision: number;
  kind: RecordKind;
}

const isCurrent = eq(records.validity, 'current');

/** Lists written records before those that runs left, each the last updated first. A limit below zero means no limit. */
export function listRecords(
  store: RecordStore,
  project: Owners,
  filter: RecordFilter,
  limit: number,
): Candidate[] {
  const rows = (filter.kind ? [filter.kind] : RECORD_KINDS).flatMap((kind) => {
    const owner = store.ownerKey(ownerOf(kind, project));
    if (owner === undefined) return [];
    const query = store.database
      .select({
        key: records.key,
        revision: records.revision,
        kind: records.kind,
        updatedAt: records.updatedAt,
      })
      .from(records)
      .where(and(eq(records.owner, owner), eq(records.kind, kind), conditionOf(filter)));
    // With an ORDER BY, SQLite would walk the index by time rather than look the topic up.
    if (filter.topicKey) return query.all();
    return query.orderBy(desc(records.updatedAt), desc(records.key)).limit(limit).all();
  });
  return rows.sort((left, right) => {
    const byKind = Number(KINDS[left.kind].isObserved) - Number(KINDS[right.kind].isObserved);
    if (byKind !== 0) return byKind;
    if (left.updatedAt === right.updatedAt) return right.key - left.key;
    return left.updatedAt < right.updatedAt ? 1 : -1;
  });
}

/** Reads, one by one, the records of one kind that `listRecords` finds. */
export function* readRecords<Kind extends RecordKind>(
  store: RecordStore,
  project: Owners,
  filter: RecordFilter & { kind: Kind },
  limit: number,
): Generator<StoredRecord<Kind>> {
  for (const { key } of listRecords(store, project, filter, limit)) {
    yield store.read(key) as StoredRecord<Kind>;
  }
}

/** Those of the keys that pass the filter, in the order given. */
export function narrowRecords(
  store: RecordStore,
  keys: number[],
  filter: RecordFilter,
): Candidate[] {
  const { key, revision, kind } = records;
  const found = store.database
    .select({ rows: sql<string>`json_group_array(json_array(${key}, ${revision}, ${kind}))` })
    .from(records)
    .where(and(isOneOf(key, JSON.stringify(keys)), conditionOf(filter)))
    .get();
  const rows: [number, number, RecordKind][] = JSON.parse(found?.rows ?? '[]');
  const byKey = new Map(rows.map(([key, revision, kind]) => [key, { key, revision, kind }]));
  return keys.map((key) => byKey.get(key)).filter((row) => row !== undefined);
}

/** The keys of the records, of all projects, that pass the filter. */
export function keysPassing(store: RecordStore, filter: RecordFilter): Set<number> {
  const row = store.database
    .select({ keys: sql<string>`json_group_array(${records.key})` })
    .from(records)
    .where(conditionOf(filter))
    .get();
  return new Set(JSON.parse(row?.keys ?? '[]'));
}

export function successorOf(store: RecordStore, record: RecordRow): StoredRecord | undefined {
  return readWhere(store, record, eq(records.supersedes, record.id), 1)[0];
}

/** Other current topics with the memo's scope and configuration. */
export function topicsBeside(
  store: RecordStore,
  memo: StoredRecord<'memo'>,
  limit: number,
): StoredRecord<'memo'>[] {
  const isBeside = and(
    isNotNull(records.topicKey),
    eq(records.scope, memo.fields.scope),
    eq(records.configuration, memo.fields.configuration),
    isCurrent,
  );
  return readWhere(store, memo, isBeside, limit);
}

export function otherFactsOfHost(
  store: RecordStore,
  memo: StoredRecord<'memo'>,
  alias: string,
  limit: number,
): StoredRecord<'memo'>[] {
  return readWhere(store, memo, and(eq(records.hostAlias, alias), isCurrent), limit);
}

/** The repository's current memos that have a revision beside their latest. */
export function memosWithRivals(
  store: RecordStore,
  project: Owners,
  limit: number,
): StoredRecord[] {
  const owner = store.ownerKey(project.repositoryId);
  const hasRivals = and(isNotNull(records.rivalCount), isCurrent);
  return owner === undefined ? [] : readWhere(store, { key: 0, owner }, hasRivals, limit);
}

/** Every key of the project's records, oldest first. */
export function keysOf(store: RecordStore, project: Owners): number[] {
  const isOwn = isOneOf(records.owner, JSON.stringify(store.ownerKeys(project)));
  const rows = store.database.select({ key: records.key }).from(records).where(isOwn).all();
  return rows.map((row) => row.key).sort((left, right) => left - right);
}

/** The other records of the same owner. A repository has only memos. */
function readWhere<Kind extends RecordKind>(
  store: RecordStore,
  { key, owner }: Pick<RecordRow, 'key' | 'owner'>,
  condition: SQL | undefined,
  limit: number,
): StoredRecord<Kind>[] {
  return store.database
    .select({ key: records.key })
    .from(records)
    .where(and(eq(records.owner, owner), ne(records.key, key), condition))
    .limit(limit)
    .all()
    .map((row) => store.read(row.key) as StoredRecord<Kind>);
}

function conditionOf(filter: RecordFilter): SQL | undefined {
  const { validity, updatedAfter, updatedBefore, isAnchored } = filter;
  const equals = (column: SQLiteColumn, value: string | undefined): SQL | undefined =>
    value === undefined ? undefined : eq(column, value);
  const isJudgedLater = and(eq(records.kind, 'verification'), ne(records.validity, 'superseded'));
  const anchoring = isAnchored ? gt(records.anchorCount, 0) : eq(records.anchorCount, 0);
  return and(
    validity ? or(eq(records.validity, validity), isJudgedLater) : undefined,
    updatedAfter ? gte(records.updatedAt, updatedAfter) : undefined,
    updatedBefore ? lt(records.updatedAt, updatedBefore) : undefined,
    isAnchored === undefined ? undefined : anchoring,
    filter.source &&
      sql`iif(${records.author} is null, ${records.source}, 'imported') = ${filter.source}`,
    equals(records.topicKey, filter.topicKey),
    equals(records.scope, filter.scope),
    equals(records.configuration, filter.configuration),
  );
}

/** Counts an owner's records. With `otherId`, it leaves out those whose id that owner has too. */
export function countRecords(database: Database, ownerId: string, otherId = ''): number {
  const ofOther = database
    .select({ id: records.id })
    .from(owners)
    .innerJoin(records, eq(records.owner, owners.key))
    .where(eq(owners.id, otherId));
  const row = database
    .select({ total: count() })
    .from(owners)
    .innerJoin(records, eq(records.owner, owners.key))
    .where(and(eq(owners.id, ownerId), notInArray(records.id, ofOther)))
    .get();
  return row?.total ?? 0;
}

export function hasRecords(database: Database, ownerIds: string[]): boolean {
  const query = database
    .select({ key: owners.key })
    .from(owners)
    .where(inArray(owners.id, ownerIds));
  return query.get() !== undefined;
}
