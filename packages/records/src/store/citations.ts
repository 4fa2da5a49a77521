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
  const isRepository = eq(owners.id, given('repositoryId'));
  return {
    add: database
      .insert(citedPaths)
      .values(placeholdersFor(citedPaths))
      .onConflictDoNothing()
      .prepare(),
    remove: database
      .delete(citedPaths)
      .where(eq(citedPaths.record, given('record')))
      .prepare(),
    has: database
      .select()
      .from(citedPaths)
      .where(
        and(
          eq(citedPaths.owner, given('owner')),
          eq(citedPaths.path, given('path')),
          eq(citedPaths.record, given('record')),
        ),
      )
      .prepare(),
    any: ofRepository()
      .where(and(isRepository, isOneOf(citedPaths.path, given('paths'))))
      .limit(1)
      .prepare(),
    newest: ofRepository()
      .where(and(isRepository, eq(citedPaths.path, given('path'))))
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

function prepareTexts(database: Database) {
  return {
    add: database
      .insert(citedTexts)
      .values(placeholdersFor(citedTexts))
      .onConflictDoNothing()
      .prepare(),
    read: database
      .select()
      .from(citedTexts)
      .where(eq(citedTexts.hash, sql.placeholder('hash')))
      .prepare(),
  };
}

/** What anchors cited, by its hash. A text has one character for each byte, as in `SourceFile`. */
export class CitedTexts {
  private readonly statements: ReturnType<typeof prepareTexts>;

  constructor(database: Database) {
    this.statements = prepareTexts(database);
  }

  add(text: string): void {
    const deflated = deflateRawSync(Buffer.from(text, 'latin1'));
    this.statements.add.run({ hash: hashOf(text), deflated });
  }

  read(hash: string): string | undefined {
    const row = this.statements.read.get({ hash });
    return row && inflateRawSync(row.deflated).toString('latin1');
  }
}
