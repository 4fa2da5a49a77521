import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Database } from '@repohub/core/database';
import { eq, sql } from 'drizzle-orm';
import { hashOf } from '../anchors/anchor.ts';
import { citedTexts } from './schema.ts';
import { placeholdersFor } from './statements.ts';

function prepare(database: Database) {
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
  private readonly statements: ReturnType<typeof prepare>;

  constructor(database: Database) {
    this.statements = prepare(database);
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
