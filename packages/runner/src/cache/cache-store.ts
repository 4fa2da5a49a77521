import type { Database } from '@repohub/core/database';
import { and, desc, eq, gte, lt, type SQL, sql } from 'drizzle-orm';
import { cacheEntries as entries } from '../schema.ts';

export const CACHE_LIFETIME_MS = 30 * 86_400_000;

export type CacheEntry = typeof entries.$inferSelect;

export class CacheStore {
  constructor(private readonly database: Database) {}

  find(repositoryId: string, key: string): CacheEntry | undefined {
    const isAlive = gte(entries.observedAt, Date.now() - CACHE_LIFETIME_MS);
    return this.database
      .select()
      .from(entries)
      .where(and(isEntry(repositoryId, key), isAlive))
      .get();
  }

  /** The last one stored for the same arguments, or else for any. */
  nearest(
    repositoryId: string,
    capabilityId: string,
    checkKey: string,
  ): Pick<CacheEntry, 'basis' | 'sourceRunId'> | undefined {
    return this.database
      .select({ basis: entries.basis, sourceRunId: entries.sourceRunId })
      .from(entries)
      .where(and(eq(entries.repositoryId, repositoryId), eq(entries.capabilityId, capabilityId)))
      .orderBy(desc(eq(entries.checkKey, checkKey)), desc(entries.observedAt))
      .get();
  }

  save(entry: CacheEntry): void {
    const target = [entries.repositoryId, entries.key];
    this.database.insert(entries).values(entry).onConflictDoUpdate({ target, set: entry }).run();
  }

  quarantine(repositoryId: string, key: string, reason: string): void {
    this.database
      .update(entries)
      .set({ quarantine: reason })
      .where(isEntry(repositoryId, key))
      .run();
  }

  dropExpired(): void {
    this.database
      .delete(entries)
      .where(lt(entries.observedAt, Date.now() - CACHE_LIFETIME_MS))
      .run();
  }

  identitiesInUse(): string[] {
    const rows = this.database.all<{ identity: string }>(sql`
      select distinct output.value ->> 'identity' as identity
      from ${entries}, json_each(outputs) as output where quarantine is null`);
    return rows.map((row) => row.identity);
  }

  /** The inputs of the entries that `nearest` can give. */
  inputsOfLatest(): string[] {
    const rows = this.database.all<{ inputs: string }>(sql`
      select basis ->> 'inputs' as inputs, max(observed_at) from ${entries}
      group by repository_id, check_key`);
    return rows.map((row) => row.inputs);
  }
}

function isEntry(repositoryId: string, key: string): SQL | undefined {
  return and(eq(entries.repositoryId, repositoryId), eq(entries.key, key));
}
