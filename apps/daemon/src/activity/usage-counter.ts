import { systemCode } from '@repohub/core';
import type { Database } from '@repohub/core/database';
import { gte, type SQL, sql } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import type { Logger } from 'pino';
import { usage } from '../state/schema.ts';
import { DAY_MS, dayOf } from './days.ts';

const LOCK_WAIT_MS = 20;

type UsageRow = typeof usage.$inferSelect;

export interface CallUsage {
  failed: boolean;
  requestBytes: number;
  resultBytes: number;
  durationMs: number;
}

interface Totals {
  calls: number;
  errors: number;
  request_bytes: number;
  result_bytes: number;
  duration_ms: number;
  /** What people allowed: runs under `run_execute`, and reads under `runtime_access`. */
  approvals: number;
  reused_runs: number;
}

export type ToolUsage = { tool: string } & Totals;
export type DayUsage = { day: string } & Totals;

/** Counts calls by day and tool. Writes are batched, so that no call waits for the disk. */
export class UsageCounter {
  private readonly unsaved = new Map<string, UsageRow>();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly log: Logger,
    saveIntervalMs: number,
  ) {
    this.timer = setInterval(() => this.saveUnlessBusy(), saveIntervalMs).unref();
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
    return totalsBy('tool', this.rowsWithin(days)).map(([tool, totals]) => ({ tool, ...totals }));
  }

  /** Days without a call are left out. */
  byDay(days: number): DayUsage[] {
    return totalsBy('day', this.rowsWithin(days)).map(([day, totals]) => ({ day, ...totals }));
  }

  close(): void {
    clearInterval(this.timer);
    try {
      this.save();
    } catch (error) {
      this.log.warn({ err: error }, 'the last usage counts could not be saved');
    }
  }

  /** With the unsaved ones, so that a report is whole while another thread holds the write lock. */
  private rowsWithin(days: number | undefined): UsageRow[] {
    const firstDay = days ? dayOf(Date.now() - (days - 1) * DAY_MS) : '';
    const saved = this.database.select().from(usage).where(gte(usage.day, firstDay)).all();
    const unsaved = [...this.unsaved.values()].filter((row) => row.day >= firstDay);
    return [...saved, ...unsaved];
  }

  private rowOf(tool: string): UsageRow {
    const day = dayOf(Date.now());
    const key = `${day} ${tool}`;
    const row = this.unsaved.get(key) ?? emptyRow(day, tool);
    this.unsaved.set(key, row);
    return row;
  }

  /** A restore holds the write lock for long, and counts are not worth holding up requests for. */
  private saveUnlessBusy(): void {
    const { $client: client } = this.database;
    const usualWait = client.pragma('busy_timeout', { simple: true });
    try {
      client.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
      this.save();
    } catch (error) {
      if (systemCode(error)?.startsWith('SQLITE_BUSY')) return;
      this.log.warn(
        { err: error },
        'usage counts could not be saved; they are kept for the next try',
      );
    } finally {
      client.pragma(`busy_timeout = ${usualWait}`);
    }
  }

  private save(): void {
    if (this.unsaved.size === 0) return;
    const added = (column: SQLiteColumn): SQL =>
      sql`${column} + excluded.${sql.identifier(column.name)}`;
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

function totalsBy(key: 'tool' | 'day', rows: UsageRow[]): [string, Totals][] {
  const groups = new Map<string, Totals>();
  for (const row of rows) {
    const before = groups.get(row[key]);
    groups.set(row[key], {
      calls: (before?.calls ?? 0) + row.calls,
      errors: (before?.errors ?? 0) + row.errors,
      request_bytes: (before?.request_bytes ?? 0) + row.requestBytes,
      result_bytes: (before?.result_bytes ?? 0) + row.resultBytes,
      duration_ms: (before?.duration_ms ?? 0) + row.durationMs,
      approvals: (before?.approvals ?? 0) + row.approvals,
      reused_runs: (before?.reused_runs ?? 0) + row.reusedRuns,
    });
  }
  return [...groups].sort(([left], [right]) => (left < right ? -1 : 1));
}
