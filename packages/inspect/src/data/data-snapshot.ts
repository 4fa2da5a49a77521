import { isDeepStrictEqual } from 'node:util';
import {
  checkDeadline,
  completenessOf,
  HubError,
  hasCode,
  type ListReply,
  type ListSummary,
  type Snapshot,
  type Warning,
} from '@repohub/core';
import { sameStamp, stampOf, statIfPresent } from '@repohub/core/files';
import {
  type DataItem,
  type DataJob,
  type DataMode,
  type DataResult,
  GROWN,
  hasGrown,
} from './data-job.ts';

export interface DataMetadata extends Partial<NonNullable<DataResult['table']>> {
  mode: DataMode;
  dialect: string | undefined;
  encoding: string;
  /** A field that a record lacks passes no filter, and is given as null. */
  missing_field_policy: 'no_match_project_null';
}

/** Runs the job in a thread. */
export type QueryData = (job: DataJob) => Promise<DataResult>;

export type DataReply = ListReply<DataItem, DataMetadata>;

/** A finished query. It holds a window of the items, and reads the source again for the next. */
export class DataSnapshot implements Snapshot<DataItem, DataMetadata> {
  readonly summary: ListSummary<DataMetadata>;
  readonly length: number;
  readonly bytes: number;
  private window: { start: number; items: string[] };
  private stamp: DataResult['stamp'];
  private readonly firstSize: number;
  private isFirstRead = true;

  constructor(
    private readonly query: QueryData,
    private readonly job: DataJob,
    { window, matched, isComplete, warnings, stamp, table }: DataResult,
    private readonly ref: string,
    private readonly checkAccess?: () => void,
  ) {
    const { mode, dialect, encoding } = job;
    this.summary = {
      ...completenessOf(isComplete, { matched }),
      warnings,
      metadata: {
        mode,
        dialect,
        encoding,
        missing_field_policy: 'no_match_project_null',
        ...table,
      },
    };
    this.length = matched;
    this.window = { start: 0, items: window };
    this.stamp = stamp;
    this.firstSize = stamp.size;
    this.bytes = window.reduce((sum, item) => sum + item.length, 0);
  }

  async read(offset: number, count: number, deadline: number): Promise<DataItem[]> {
    if (!this.isFirstRead) await this.checkSource(deadline);
    this.isFirstRead = false;
    const { start, items } = this.window;
    if (count > 0 && (offset < start || offset >= start + items.length)) {
      const next = await this.itemsFrom(offset, deadline);
      await this.checkSource(deadline);
      this.window = { start: offset, items: next };
    }
    const from = offset - this.window.start;
    return this.window.items.slice(from, from + count).map((json): DataItem => {
      const item: DataItem = JSON.parse(json);
      return item.kind === 'count' ? item : { ...item, source_ref: this.ref };
    });
  }

  warningsFor(items: DataItem[]): Warning[] {
    const isSaid = this.summary.warnings.some(({ code }) => code === GROWN.code);
    const warnings = this.stamp.size > this.firstSize && !isSaid ? [GROWN] : [];
    if (items.some((item) => item.clipped)) {
      warnings.push({
        code: 'lines_clipped',
        message: 'Long lines are cut. Raise byte_limit, or read a byte range.',
      });
    }
    if (items.some((item) => item.too_large)) {
      const message =
        'A record is too large for a page. Pass fields or a longer pointer, or raise byte_limit.';
      warnings.push({ code: 'record_too_large', message });
    }
    return warnings;
  }

  private async itemsFrom(skip: number, deadline: number): Promise<string[]> {
    const job = { ...this.job, skip, size: this.firstSize, deadline };
    const { window } = await this.query(job);
    checkDeadline(deadline);
    return window;
  }

  /** A file may grow between pages, as long as its earlier part gives the same items. */
  private async checkSource(deadline: number): Promise<void> {
    const { source, name } = this.job;
    this.checkAccess?.();
    if (source.kind !== 'file') return;
    const stats = statIfPresent(source.file);
    if (stats && sameStamp(this.stamp, stats)) return;
    if (stats && hasGrown(this.stamp, stats)) {
      const { start, items } = this.window;
      const again = await this.itemsFrom(start, deadline).catch((error) => {
        if (!hasCode(error, 'decode_failed')) throw error;
      });
      if (isDeepStrictEqual(again, items)) {
        this.stamp = stampOf(stats);
        return;
      }
    }
    throw new HubError(
      'source_changed',
      `${name} has changed since the first page. Repeat the first call.`,
    );
  }
}
