import { appendFileSync, existsSync } from 'node:fs';
import { systemCode } from '@repohub/core';
import { connectSqlite } from '@repohub/core/database';

export interface ProcessLock {
  release(): void;
}

/**
 * Takes an exclusive lock, or returns undefined if another process holds it. The kernel owns the
 * lock, which SQLite takes for us, so it ends with the process however that dies.
 */
export function tryLock(file: string): ProcessLock | undefined {
  if (!existsSync(file)) appendFileSync(file, '', { mode: 0o600 });
  // The short wait lets one of two processes that start together win.
  const holder = connectSqlite(file, { timeout: 200 });
  try {
    holder.pragma('journal_mode = MEMORY');
    holder.exec('BEGIN EXCLUSIVE');
    return { release: (): void => void holder.close() };
  } catch (error) {
    holder.close();
    if (systemCode(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
