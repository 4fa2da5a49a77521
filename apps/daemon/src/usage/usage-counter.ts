import type { Database } from '@repohub/core/database';
import { gte, type SQL, sql, sum } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import type { Logger } from 'pino';
import { usage } from '../state/schema.ts';

const FLUSH_INTERVAL_MS = 10_000;
const LOCK_WAIT_MS = 20;
const DAY_MS = 86_400_000;

type UsageRow = typeof usage.$inferSelect;

export interface CallUsage {
  failed: boolean;
  requestBytes: number;
  resultBytes: number;
  durationMs: number;
}

export interface ToolUsage {
  tool: string;
  calls: number;
  errors: number;
  request_bytes: number;
  result_bytes: number;
  duration_ms: number;
}

/** Counts calls by day and tool. Writes are batched, so that no call waits for the disk. */
export class UsageCounter {
  private readonly unsaved = new Map<string, UsageRow>();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly log: Logger,
  ) {
    this.timer = setInterval(() => this.flush(), FLUSH_INTERVAL_MS).unref();
  }

  count(tool: string, call: CallUsage): void {
    const day = dayOf(Date.now());
    const key = `${day} ${tool}`;
    const row = this.unsaved.get(key) ?? emptyRow(day, tool);
    row.calls++;
    row.errors += Number(call.failed);
    row.requestBytes += call.requestBytes;
    row.resultBytes += call.resultBytes;
    row.durationMs += call.durationMs;
    this.unsaved.set(key, row);
  }

  /** Totals for each tool, over today and the days before it. */
  report(days: number | undefined): ToolUsage[] {
    this.flush();
    const total = (column: SQLiteColumn): SQL<number> => sum(column).mapWith(Number);
    return this.database
      .select({
        tool: usage.tool,
        calls: total(usage.calls),
        errors: total(usage.errors),
        request_bytes: total(usage.requestBytes),
        result_bytes: total(usage.resultBytes),
        duration_ms: total(usage.durationMs),
      })
      .from(usage)
      .where(days ? gte(usage.day, dayOf(Date.now() - (days - 1) * DAY_MS)) : undefined)
      .groupBy(usage.tool)
      .all();
  }

  close(): void {
    clearInterval(this.timer);
    this.flush();
  }

  private flush(): void {
    if (this.unsaved.size === 0) return;
    const added = (column: SQLiteColumn): SQL =>
      sql`${column} + excluded.${sql.identifier(column.name)}`;
    const { $client: client } = this.database;
    const usualWait = client.pragma('busy_timeout', { simple: true });
    try {
      // A restore holds the write lock for long, and counts are not worth holding up requests for.
      client.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
      this.database
        .insert(usage)
        .values([...this.unsaved.values()])
        .onConflictDoUpdate({
          target: [usage.day, usage.tool],
          set: {
            calls: added(usage.calls),
            errors: added(usage.errors),
            requestBytes: added(usage.requestBytes),
            resultBytes: added(usage.resultBytes),
            durationMs: added(usage.durationMs),
          },
        })
        .run();
      this.unsaved.clear();
    } catch (error) {
      this.log.warn(
        { err: error },
        'usage counts could not be saved; they are kept for the next try',
      );
    } finally {
      client.pragma(`busy_timeout = ${usualWait}`);
    }
  }
}

function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

function emptyRow(day: string, tool: string): UsageRow {
  return { day, tool, calls: 0, errors: 0, requestBytes: 0, resultBytes: 0, durationMs: 0 };
}
