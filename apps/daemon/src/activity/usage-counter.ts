import type { Database } from '@repohub/core/database';
import { gte, type SQL, sql, sum } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import type { Logger } from 'pino';
import { usage } from '../state/schema.ts';
import { DAY_MS, dayOf } from './days.ts';

const FLUSH_INTERVAL_MS = 10_000;
const LOCK_WAIT_MS = 20;

const TOTALS = {
  calls: total(usage.calls),
  errors: total(usage.errors),
  request_bytes: total(usage.requestBytes),
  result_bytes: total(usage.resultBytes),
  duration_ms: total(usage.durationMs),
  approvals: total(usage.approvals),
  reused_runs: total(usage.reusedRuns),
};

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
  /** What people allowed: runs under `run_execute`, and reads under `runtime_access`. */
  approvals: number;
  reused_runs: number;
}

export type DayUsage = Omit<ToolUsage, 'tool'> & { day: string };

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
    const row = this.rowOf(tool);
    row.calls++;
    row.errors += Number(call.failed);
    row.requestBytes += call.requestBytes;
    row.resultBytes += call.resultBytes;
    row.durationMs += call.durationMs;
  }

  add(tool: string, what: 'approvals' | 'reusedRuns'): void {
    this.rowOf(tool)[what]++;
  }

  /** Totals for each tool, over today and the days before it. */
  report(days: number | undefined): ToolUsage[] {
    this.flush();
    return this.database
      .select({ tool: usage.tool, ...TOTALS })
      .from(usage)
      .where(withinDays(days))
      .groupBy(usage.tool)
      .all();
  }

  /** Days without a call are left out. */
  byDay(days: number): DayUsage[] {
    this.flush();
    return this.database
      .select({ day: usage.day, ...TOTALS })
      .from(usage)
      .where(withinDays(days))
      .groupBy(usage.day)
      .all();
  }

  close(): void {
    clearInterval(this.timer);
    this.flush();
  }

  private rowOf(tool: string): UsageRow {
    const day = dayOf(Date.now());
    const key = `${day} ${tool}`;
    const row = this.unsaved.get(key) ?? emptyRow(day, tool);
    this.unsaved.set(key, row);
    return row;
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
            approvals: added(usage.approvals),
            reusedRuns: added(usage.reusedRuns),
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

function emptyRow(day: string, tool: string): UsageRow {
  return {
    day,
    tool,
    calls: 0,
    errors: 0,
    requestBytes: 0,
    resultBytes: 0,
    durationMs: 0,
    approvals: 0,
    reusedRuns: 0,
  };
}

function total(column: SQLiteColumn): SQL<number> {
  return sum(column).mapWith(Number);
}

function withinDays(days: number | undefined): SQL | undefined {
  return days ? gte(usage.day, dayOf(Date.now() - (days - 1) * DAY_MS)) : undefined;
}
