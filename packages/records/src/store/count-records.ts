import type { Database } from '@repohub/core/database';
import { and, count, eq, inArray, notInArray } from 'drizzle-orm';
import { owners, records } from './schema.ts';

/** With `otherId`, only those that this other owner has no record of. */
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
