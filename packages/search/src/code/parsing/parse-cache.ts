import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { isDatabaseDamage, messageOf, systemCode } from '@repohub/core';
import { connectSqlite, type Sqlite } from '@repohub/core/database';

/** This many versions are enough for a few branches and worktrees. */
const VERSIONS_OF_A_FILE = 6;
const GONE_FILES_KEPT_MS = 14 * 86_400_000;
const LOCK_WAIT_MS = 1000;
const CHECKSUM_BYTES = 4;
const MAX_LOG_BYTES = 4 * 1024 * 1024;

const SCHEMA = `CREATE TABLE IF NOT EXISTS parts (
  path TEXT, part TEXT, hash TEXT, written INTEGER, bytes BLOB, PRIMARY KEY (path, part, hash))`;

interface Version {
  path: string;
  hash: string;
}

/**
 * What was worked out from each version of a file, in named parts. It only saves time, so any
 * failure is a miss. What `put` is given is written by `close`, in one transaction.
 */
export class ParseCache {
  /** Why the cache could not be used. */
  problem: string | undefined;
  private database: Sqlite.Database | undefined;
  private readonly readers = new Map<string, Sqlite.Statement>();
  private unwritten: (Version & { part: string; bytes: Buffer })[] = [];

  constructor(private readonly file: string) {}

  get<Value>({ path, hash }: Version, part: string): Value | undefined {
    return this.read('WHERE path = ? AND part = ? AND hash = ?', [path, part, hash]);
  }

  /** The part as it was last written for any version of the file. */
  latest<Value>(path: string, part: string): Value | undefined {
    return this.read('WHERE path = ? AND part = ? ORDER BY rowid DESC LIMIT 1', [path, part]);
  }

  put<Value>({ path, hash }: Version, part: string, value: Value): Value {
    this.unwritten.push({ path, hash, part, bytes: encode(value) });
    return value;
  }

  /** Drops the old entries of files that are not among `paths`. */
  prune(paths: string[]): void {
    const query =
      'DELETE FROM parts WHERE written < ? AND path NOT IN (SELECT value FROM json_each(?))';
    this.use((database) =>
      database.prepare(query).run(Date.now() - GONE_FILES_KEPT_MS, JSON.stringify(paths)),
    );
  }

  close(): void {
    if (this.unwritten.length > 0) this.use((database) => this.write(database));
    this.unwritten = [];
    this.disconnect();
  }

  private read<Value>(condition: string, values: string[]): Value | undefined {
    return this.use((database) => {
      const reader =
        this.readers.get(condition) ??
        database.prepare(`SELECT bytes FROM parts ${condition}`).pluck();
      this.readers.set(condition, reader);
      return decode<Value>(reader.get(values));
    });
  }

  private write(database: Sqlite.Database): void {
    const insert = database.prepare('INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?)');
    const trim = database.prepare(`DELETE FROM parts WHERE rowid IN (
      SELECT rowid FROM parts WHERE path = ? AND part = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`);
    const writeAll = database.transaction(() => {
      for (const { path, part, hash, bytes } of this.unwritten) {
        insert.run(path, part, hash, Date.now(), bytes);
        trim.run(path, part, VERSIONS_OF_A_FILE);
      }
    });
    writeAll.immediate();
  }

  private use<Result>(work: (database: Sqlite.Database) => Result): Result | undefined {
    if (this.problem) return undefined;
    try {
      return work(this.database ?? this.connect());
    } catch (error) {
      const code = String(systemCode(error));
      // Another thread is writing, which costs at most some work done twice.
      if (code.startsWith('SQLITE_BUSY')) return undefined;
      this.problem = messageOf(error);
      if (isDatabaseDamage(error)) this.discard();
      return undefined;
    }
  }

  private connect(): Sqlite.Database {
    mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
    // SQLite gives its journal files the mode of the database.
    if (!existsSync(this.file)) appendFileSync(this.file, '', { mode: 0o600 });
    const database = connectSqlite(this.file, { timeout: LOCK_WAIT_MS });
    try {
      database.pragma('synchronous = OFF');
      database.pragma('journal_mode = WAL');
      database.pragma(`journal_size_limit = ${MAX_LOG_BYTES}`);
      this.database = database.exec(SCHEMA);
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private disconnect(): void {
    this.database?.close();
    this.database = undefined;
    this.readers.clear();
  }

  private discard(): void {
    this.disconnect();
    for (const ending of ['', '-wal', '-shm']) rmSync(this.file + ending, { force: true });
    this.problem = undefined;
  }
}

/** SQLite does not notice damage inside a value, so each ends with its checksum. */
function encode(value: unknown): Buffer {
  const bytes = serialize(value);
  return Buffer.concat([bytes, checksumOf(bytes)]);
}

function decode<Value>(stored: unknown): Value | undefined {
  if (!Buffer.isBuffer(stored)) return undefined;
  const bytes = stored.subarray(0, -CHECKSUM_BYTES);
  if (!checksumOf(bytes).equals(stored.subarray(-CHECKSUM_BYTES))) return undefined;
  try {
    return deserialize(bytes);
  } catch {
    // A newer Node may have written it.
    return undefined;
  }
}

function checksumOf(bytes: Buffer): Buffer {
  const checksum = Buffer.allocUnsafe(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytes));
  return checksum;
}
