import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Database } from '@repohub/core/database';
import { and, desc, eq, sql } from 'drizzle-orm';
import { hashOf } from '../anchors/anchor.ts';
import { citedPaths, citedTexts, isOneOf, owners, placeholdersFor } from './schema.ts';

const given = sql.placeholder;

function prepare(database: Database) {
  const ofRepository = () =>
    database
      .select({ record: citedPaths.record })
      .from(owners)
      .innerJoin(citedPaths, eq(citedPaths.owner, owners.key));
  const row = placeholdersFor(citedPaths);
  const isOfRecord = eq(citedPaths.record, row.record);
  const isOfPath = eq(citedPaths.path, row.path);
  const isRepository = eq(owners.id, given('repositoryId'));
  return {
    add: database.insert(citedPaths).values(row).onConflictDoNothing().prepare(),
    remove: database.delete(citedPaths).where(isOfRecord).prepare(),
    has: database
      .select()
      .from(citedPaths)
      .where(and(eq(citedPaths.owner, row.owner), isOfPath, isOfRecord))
      .prepare(),
    any: ofRepository()
      .where(and(isRepository, isOneOf(citedPaths.path, given('paths'))))
      .limit(1)
      .prepare(),
    newest: ofRepository()
      .where(and(isRepository, isOfPath))
      .orderBy(desc(citedPaths.record))
      .limit(given('limit'))
      .prepare(),
  };
}

/** Which current memos cite which files. */
export class Citations {
  private readonly statements: ReturnType<typeof prepare>;

  constructor(database: Database) {
    this.statements = prepare(database);
  }

  add({ key, owner }: { key: number; owner: number }, path: string): void {
    this.statements.add.run({ owner, path, record: key });
  }

  has({ key, owner }: { key: number; owner: number }, path: string): boolean {
    return this.statements.has.get({ owner, path, record: key }) !== undefined;
  }

  remove(record: number): void {
    this.statements.remove.run({ record });
  }

  hasAny(repositoryId: string, paths: string[]): boolean {
    return this.statements.any.get({ repositoryId, paths: JSON.stringify(paths) }) !== undefined;
  }

  /** Record keys, the newest memo first. */
  of(repositoryId: string, path: string, limit: number): number[] {
    return this.statements.newest.all({ repositoryId, path, limit }).map((row) => row.record);
  }
}

/** What anchors cited, by its hash. A text has one character for each byte, as in `SourceFile`. */
export class CitedTexts {
  private readonly insert;
  private readonly select;

  constructor(database: Database) {
    const row = placeholdersFor(citedTexts);
    this.insert = database.insert(citedTexts).values(row).onConflictDoNothing().prepare();
    this.select = database.select().from(citedTexts).where(eq(citedTexts.hash, row.hash)).prepare();
  }

  add(text: string): void {
    const deflated = deflateRawSync(Buffer.from(text, 'latin1'));
    this.insert.run({ hash: hashOf(text), deflated });
  }

  read(hash: string): string | undefined {
    const row = this.select.get({ hash });
    return row && inflateRawSync(row.deflated).toString('latin1');
  }
}
