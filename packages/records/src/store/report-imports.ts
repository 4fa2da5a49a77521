import type { Database } from '@repohub/core/database';
import { and, eq } from 'drizzle-orm';
import { owners, records, reportImports } from './schema.ts';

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
