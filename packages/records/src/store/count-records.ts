import type { Database } from '@repohub/core/database';
import { count, eq, inArray } from 'drizzle-orm';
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

export function hasRecords(database: Database, ownerIds: string[]): boolean {
  const query = database
    .select({ key: owners.key })
    .from(owners)
    .where(inArray(owners.id, ownerIds));
  return query.get() !== undefined;
}
