import type { Database } from '@repohub/core/database';
import { count, eq } from 'drizzle-orm';
import { owners, records } from './schema.ts';

export function countRecords(database: Database, ownerId: string): number {
  const row = database
    .select({ total: count() })
    .from(owners)
    .innerJoin(records, eq(records.owner, owners.key))
    .where(eq(owners.id, ownerId))
    .get();
  return row?.total ?? 0;
}
