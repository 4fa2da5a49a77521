import { HubError, idIn, type Owners } from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { and, eq, getTableColumns, sql } from 'drizzle-orm';
import { invalid } from '../input-rules.ts';
import { fieldsOf, labelsOf } from '../payloads.ts';
import {
  KINDS,
  lineageAfter,
  ownerOf,
  type RecordData,
  type RecordKind,
  type RecordRow,
  type Revision,
  type StoredRecord,
} from '../record.ts';
import { WordIndex } from '../text/word-index.ts';
import { Citations, CitedTexts } from './citations.ts';
import { owners, placeholdersFor, records, reportImports, revisions } from './schema.ts';

const given = sql.placeholder;

function prepare(database: Database) {
  const { key: _key, ...changeable } = getTableColumns(records);
  const everyColumn = Object.keys(changeable).map((name) => [name, sql`${given(name)}`]);
  return {
    ownerKey: database
      .select({ key: owners.key })
      .from(owners)
      .where(eq(owners.id, given('id')))
      .prepare(),
    keyOf: database
      .select({ key: records.key })
      .from(records)
      .where(and(eq(records.owner, given('owner')), eq(records.id, given('id'))))
      .prepare(),
    read: database
      .select({ header: records, revision: revisions })
      .from(records)
      .innerJoin(revisions, eq(revisions.record, records.key))
      .where(
        and(
          eq(records.key, given('key')),
          eq(revisions.revision, sql`coalesce(${given('revision')}, ${records.revision})`),
        ),
      )
      .prepare(),
    insert: database.insert(records).values(placeholdersFor(records)).prepare(),
    update: database
      .update(records)
      .set(Object.fromEntries(everyColumn))
      .where(eq(records.key, given('key')))
      .prepare(),
    addRevision: database.insert(revisions).values(placeholdersFor(revisions)).prepare(),
  };
}

/** Records and their revisions, with the word index and the citations. Change them only in a transaction. */
export class RecordStore {
  readonly words: WordIndex;
  readonly citations: Citations;
  readonly citedTexts: CitedTexts;
  readonly imports: ReportImports;
  private readonly statements: ReturnType<typeof prepare>;

  constructor(readonly database: Database) {
    this.statements = prepare(database);
    this.words = new WordIndex(database);
    this.citations = new Citations(database);
    this.citedTexts = new CitedTexts(database);
    this.imports = new ReportImports(database);
  }

  /** Undefined until that repository or worktree has had a record. */
  ownerKey(ownerId: string): number | undefined {
    return this.statements.ownerKey.get({ id: ownerId })?.key;
  }

  ownerKeys({ id, repositoryId }: Owners): number[] {
    return [this.ownerKey(repositoryId), this.ownerKey(id)].filter((key) => key !== undefined);
  }

  find(project: Owners, idOrRef: string): StoredRecord | undefined {
    for (const owner of this.ownerKeys(project)) {
      const found = this.statements.keyOf.get({ owner, id: idIn(idOrRef) });
      if (found) return this.read(found.key);
    }
    return undefined;
  }

  require<Kind extends RecordKind>(
    project: Owners & { alias: string },
    id: string,
    kind?: Kind,
  ): StoredRecord<Kind> {
    const record = this.find(project, id);
    if (!record) {
      throw new HubError(
        'record_not_found',
        `${project.alias} has no record ${JSON.stringify(id)}. Find ids with project_records. ` +
          'All but memos belong to the worktree that they were written in.',
      );
    }
    if (!kind || record.kind === kind) return record as StoredRecord<Kind>;
    throw invalid(`${record.id} is a ${record.kind}, not a ${kind}.`);
  }

  /** The key and the revision must exist. Without a revision it reads the latest. */
  read(key: number, revision?: number): StoredRecord {
    const row = this.statements.read.get({ key, revision: revision ?? null });
    if (!row) throw new Error(`Record ${key} lacks revision ${revision}`);
    const { header, revision: content } = row;
    return withFields({
      ...header,
      ...content,
      latestRevision: header.revision,
      payload: JSON.parse(content.payload),
      evidenceRefs: JSON.parse(content.evidenceRefs),
      anchors: JSON.parse(content.anchors),
      lineage: content.lineage ? JSON.parse(content.lineage) : undefined,
    });
  }

  insert<Kind extends RecordKind>(
    project: Owners,
    data: RecordData & { kind: Kind },
  ): StoredRecord<Kind> {
    const owner = this.claimOwner(ownerOf(data.kind, project));
    const row = { ...data, ...filterColumnsOf(data), owner, key: null };
    const key = Number(this.statements.insert.run(row).lastInsertRowid);
    const record = { ...data, key, owner, latestRevision: data.revision };
    this.addRevision(record);
    this.index(record);
    return withFields(record);
  }

  /** Adds the next revision. What `changes` leaves out stays as it was. */
  revise<Kind extends RecordKind>(
    previous: RecordRow & { kind: Kind },
    changes: Partial<Omit<Revision, 'revision'>>,
  ): StoredRecord<Kind> {
    const revision = previous.revision + 1;
    const updatedAt = new Date().toISOString();
    const lineage = KINDS[previous.kind].isObserved ? undefined : lineageAfter(previous);
    const record = {
      ...previous,
      updatedAt,
      lineage,
      ...changes,
      revision,
      latestRevision: revision,
    };
    this.addRevision(record);
    this.replace(previous, record);
    return withFields(record);
  }

  /** Gives a record, with all its revisions, to another project. */
  move(record: StoredRecord, project: Owners): void {
    this.replace(record, { ...record, owner: this.claimOwner(ownerOf(record.kind, project)) });
  }

  private claimOwner(id: string): number {
    const known = this.ownerKey(id);
    return known ?? this.database.insert(owners).values({ id }).returning().get().key;
  }

  private addRevision(record: RecordRow): void {
    this.statements.addRevision.run({
      ...record,
      record: record.key,
      payload: JSON.stringify(record.payload),
      evidenceRefs: JSON.stringify(record.evidenceRefs),
      anchors: JSON.stringify(record.anchors),
      lineage: record.lineage ? JSON.stringify(record.lineage) : null,
    });
  }

  private replace(previous: RecordRow, record: RecordRow): void {
    this.statements.update.run({ ...record, ...filterColumnsOf(record) });
    this.words.remove(previous);
    this.citations.remove(previous.key);
    this.index(record);
  }

  private index(record: RecordRow): void {
    this.words.add(record);
    if (record.validity === 'superseded') return;
    for (const { path } of record.anchors) this.citations.add(record, path);
  }
}

function withFields<Kind extends RecordKind>(row: RecordRow & { kind: Kind }): StoredRecord<Kind> {
  return Object.assign(row, { fields: fieldsOf<Kind>(row.kind, row.payload) });
}

function filterColumnsOf({
  payload,
  anchors,
  lineage,
}: Revision): Partial<typeof records.$inferSelect> {
  const { topic_key, scope, configuration, host } = labelsOf(payload);
  return {
    topicKey: topic_key || null,
    scope,
    configuration,
    hostAlias: host?.alias.toLowerCase() || null,
    anchorCount: anchors.length,
    author: lineage?.author ?? null,
    rivalCount: lineage?.rivals?.length ?? null,
  };
}

export type ReportImport = Omit<typeof reportImports.$inferSelect, 'record'>;

/** Which report each verification record came from, and the files that it speaks for. */
export class ReportImports {
  constructor(private readonly database: Database) {}

  add(record: number, entry: ReportImport): void {
    this.database
      .insert(reportImports)
      .values({ ...entry, record })
      .run();
  }

  of(record: number): ReportImport | undefined {
    return this.database
      .select({ identity: reportImports.identity, fileHashes: reportImports.fileHashes })
      .from(reportImports)
      .where(eq(reportImports.record, record))
      .get();
  }

  /** The key of the worktree's record of this very report. */
  find(worktreeId: string, identity: string): number | undefined {
    return this.database
      .select({ key: records.key })
      .from(reportImports)
      .innerJoin(records, eq(records.key, reportImports.record))
      .innerJoin(owners, eq(owners.key, records.owner))
      .where(and(eq(reportImports.identity, identity), eq(owners.id, worktreeId)))
      .get()?.key;
  }
}
