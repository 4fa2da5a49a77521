import type { Database } from '@repohub/core/database';
import { and, eq, isNotNull, lt, sql } from 'drizzle-orm';
import { cacheEntries, runs } from './schema.ts';

export const CACHE_LIFETIME_MS = 30 * 86_400_000;

/** These let the HTTP thread see whether the runner's thread is worth starting. */
export function hasUnfinishedRuns(database: Database): boolean {
  const row = database.select({ key: runs.key }).from(runs).where(isNotNull(runs.unfinished)).get();
  return row !== undefined;
}

export function hasRuns(database: Database, projectId: string): boolean {
  const query = database.select({ key: runs.key }).from(runs).where(eq(runs.projectId, projectId));
  return query.get() !== undefined;
}

export function projectIdOfRun(database: Database, id: string): string | undefined {
  const query = database.select({ projectId: runs.projectId }).from(runs).where(eq(runs.id, id));
  return query.get()?.projectId;
}

export function mayHaveExpired(database: Database, keepMs: number, keepRuns: number): boolean {
  const hasFiles = sql`${runs.hasFiles} = 1`;
  const key = { key: runs.key };
  const isOld = lt(runs.finishedAt, Date.now() - keepMs);
  const oldRun = database.select(key).from(runs).where(and(hasFiles, isOld)).get();
  const surplus = database.select(key).from(runs).where(hasFiles).limit(1).offset(keepRuns).get();
  const oldEntry = database
    .select({ key: cacheEntries.key })
    .from(cacheEntries)
    .where(lt(cacheEntries.observedAt, Date.now() - CACHE_LIFETIME_MS))
    .get();
  return Boolean((oldRun && surplus) || oldEntry);
}
