import { appendFileSync, existsSync } from 'node:fs';
import { type BetterSQLite3Database, drizzle } from 'drizzle-orm/better-sqlite3';
import { migrate } from 'drizzle-orm/better-sqlite3/migrator';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { HubError, isDatabaseDamage, messageOf, systemCode } from '../errors.ts';
import { connectSqlite, type Sqlite } from './sqlite.ts';

const RESTING_LOG_BYTES = 16 * 1024 * 1024;

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

/** Opens a durable database and brings it up to date, all migrations in one transaction. */
export function openDatabase(file: string, migrationsFolder: string): Database {
  if (existsSync(file)) refuseDamaged(file);
  // SQLite gives its journal files the mode of the database, so this one mode covers them.
  appendFileSync(file, '', { mode: 0o600 });
  const client = connectSqlite(file);
  try {
    refuseNewerVersion(client, migrationsFolder);
    client.pragma('journal_mode = WAL');
    const database = configure(client);
    migrate(database, { migrationsFolder });
    return database;
  } catch (error) {
    client.close();
    if (error instanceof HubError) throw error;
    if (!/^SQLITE_(?:FULL|IOERR_SHM|IOERR_WRITE)/.test(String(systemCode(error))))
      throw cannotOpen(file, messageOf(error));
    throw new HubError(
      'storage_failure',
      `${file} cannot be opened, and its disk seems to be full. Make a little room. A folder index beside it can be deleted.`,
    );
  }
}

export function cannotOpen(file: string, cause: string): HubError {
  return new HubError(
    'storage_failure',
    `${file} cannot be opened: ${cause}. It was left as it is. If it is damaged, put a copy ` +
      'back. Or move it away with its -wal file, start the hub and add the projects. Then run ' +
      'repohub memory restore for each archive, and after that repohub plan recover.',
  );
}

/** On a connection that only reads, since closing any other would write the log into the file. */
function refuseDamaged(file: string): void {
  let client: Sqlite.Database | undefined;
  let verdict: unknown = 'ok';
  try {
    client = connectSqlite(file, { readonly: true });
    verdict = client.pragma('quick_check(1)', { simple: true });
  } catch (error) {
    // Any other failure, such as a journal to roll back, is for the connection that can write.
    if (isDatabaseDamage(error)) verdict = messageOf(error);
  } finally {
    client?.close();
  }
  if (verdict !== 'ok') throw cannotOpen(file, String(verdict).replaceAll('\n', ' '));
}

/** Why a database could not be used, if so. It only reads, also beside a running hub. */
export function damageIn(file: string, migrationsFolder: string): string | undefined {
  let client: Sqlite.Database | undefined;
  try {
    client = connectSqlite(file, { readonly: true });
    refuseNewerVersion(client, migrationsFolder);
    const verdict = client.pragma('integrity_check(1)', { simple: true });
    return verdict === 'ok'
      ? undefined
      : `${file} is damaged: ${String(verdict).replaceAll('\n', ' ')}`;
  } catch (error) {
    return error instanceof HubError
      ? error.message
      : `${file} cannot be read: ${messageOf(error)}`;
  } finally {
    client?.close();
  }
}

/** Another thread's connection to a database that this process has opened. */
export function joinDatabase(file: string): Database {
  return configure(connectSqlite(file, { fileMustExist: true }));
}

function configure(client: Sqlite.Database): Database {
  client.pragma('synchronous = FULL');
  // On macOS a plain fsync leaves the data in the drive's own cache. Other systems ignore this.
  client.pragma('fullfsync = ON');
  client.pragma('foreign_keys = ON');
  // Otherwise the log stays as large as the largest transaction made it.
  client.pragma(`journal_size_limit = ${RESTING_LOG_BYTES}`);
  return drizzle(client);
}

function refuseNewerVersion(client: Sqlite.Database, migrationsFolder: string): void {
  const ledger = client.prepare("SELECT 1 FROM sqlite_master WHERE name = '__drizzle_migrations'");
  if (!ledger.get()) return;

  const applied = client.prepare('SELECT max(created_at) FROM __drizzle_migrations').pluck().get();
  const known = readMigrationFiles({ migrationsFolder }).map((migration) => migration.folderMillis);
  if (Number(applied) > Math.max(...known)) {
    throw new HubError(
      'storage_failure',
      `${client.name} was written by a newer repohub, and was left as it is. Upgrade repohub.`,
    );
  }
}
