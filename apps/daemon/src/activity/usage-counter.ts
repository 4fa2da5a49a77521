import { isDeepStrictEqual } from 'node:util';
import { and, eq, gte } from 'drizzle-orm';
import type { Logger } from 'pino';
import { usage } from '../state/schema.ts';
import type { HubTables } from '../state/state-client.ts';
import { DAY_MS, dayOf } from './days.ts';

type UsageRow = typeof usage.$inferSelect;

export interface CallUsage {
  tool: string;
  /** `ok`, or an error's code. */
  outcome: string;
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
  /** The whole totals of each row that has changed, until they are saved. */
  private readonly unsaved = new Map<string, UsageRow>();
  private isSaving = false;
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly tables: HubTables,
    private readonly log: Logger,
    saveIntervalMs: number,
  ) {
    this.timer = setInterval(() => this.isSaving || this.save(), saveIntervalMs).unref();
  }

  count(call: CallUsage): void {
    const row = this.rowOf(call.tool);
    row.calls++;
    row.errors += Number(call.outcome !== 'ok');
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

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.save();
  }

  private rowsWithin(days: number | undefined): UsageRow[] {
    const firstDay = days ? dayOf(Date.now() - (days - 1) * DAY_MS) : '';
    const saved = this.tables.database.select().from(usage).where(gte(usage.day, firstDay)).all();
    const unsaved = [...this.unsaved.values()].filter((row) => row.day >= firstDay);
    return [...saved.filter((row) => !this.unsaved.has(keyOf(row))), ...unsaved];
  }

  private rowOf(tool: string): UsageRow {
    const day = dayOf(Date.now());
    const key = keyOf({ day, tool });
    const row = this.unsaved.get(key) ?? this.savedRow(day, tool) ?? emptyRow(day, tool);
    this.unsaved.set(key, row);
    return row;
  }

  private savedRow(day: string, tool: string): UsageRow | undefined {
    const query = this.tables.database.select().from(usage);
    return query.where(and(eq(usage.day, day), eq(usage.tool, tool))).get();
  }

  private async save(): Promise<void> {
    const rows = structuredClone([...this.unsaved.values()]);
    if (rows.length === 0) return;
    const target = [usage.day, usage.tool];
    const queries = rows.map((row) =>
      this.tables.database.insert(usage).values(row).onConflictDoUpdate({ target, set: row }),
    );
    this.isSaving = true;
    try {
      await this.tables.write(queries);
      for (const row of rows) {
        if (isDeepStrictEqual(row, this.unsaved.get(keyOf(row)))) this.unsaved.delete(keyOf(row));
      }
    } catch (error) {
      this.log.warn({ err: error }, 'usage counts could not be saved');
    } finally {
      this.isSaving = false;
    }
  }
}

function keyOf({ day, tool }: Pick<UsageRow, 'day' | 'tool'>): string {
  return `${day} ${tool}`;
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
