import {
  checkDeadline,
  HubError,
  type ListReply,
  type ListSummary,
  type Snapshot,
  type Warning,
} from '@repohub/core';
import { sameStamp, statIfPresent } from '@repohub/core/files';
import type { DataItem, DataJob, DataMode, DataResult } from '../data/data-job.ts';
import type { SearchService } from '../search-service.ts';

export interface DataMetadata extends Partial<NonNullable<DataResult['table']>> {
  mode: DataMode;
  dialect: string | undefined;
  encoding: string;
  /** A field that a record lacks passes no filter, and is given as null. */
  missing_field_policy: 'no_match_project_null';
}

export type DataReply = ListReply<DataItem, DataMetadata>;

/** A finished query. It holds a window of the items, and reads the source again for the next. */
export class DataSnapshot implements Snapshot<DataItem, DataMetadata> {
  readonly summary: ListSummary<DataMetadata>;
  readonly length: number;
  readonly bytes: number;
  private window: { start: number; items: string[] };
  private readonly stamp: DataResult['stamp'];
  private isFirstRead = true;

  constructor(
    private readonly service: SearchService,
    private readonly job: DataJob,
    { window, matched, isComplete, warnings, stamp, table }: DataResult,
    private readonly ref: string,
    private readonly checkAccess?: () => void,
  ) {
    const { mode, dialect, encoding } = job;
    this.summary = {
      status: isComplete ? 'ok' : 'partial',
      counts: { matched, relation: isComplete ? 'exact' : 'lower_bound' },
      scan: { state: isComplete ? 'complete' : 'partial' },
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
    this.bytes = window.reduce((sum, item) => sum + item.length, 0);
  }

  async read(offset: number, count: number, deadline: number): Promise<DataItem[]> {
    if (!this.isFirstRead) this.checkSource();
    this.isFirstRead = false;
    const { start, items } = this.window;
    if (count > 0 && (offset < start || offset >= start + items.length)) {
      const { window } = await this.service.inspect(
        'queryData',
        { ...this.job, skip: offset, deadline },
        deadline,
      );
      checkDeadline(deadline);
      this.checkSource();
      this.window = { start: offset, items: window };
    }
    const from = offset - this.window.start;
    return this.window.items.slice(from, from + count).map((json): DataItem => {
      const item: DataItem = JSON.parse(json);
      return item.kind === 'count' ? item : { ...item, source_ref: this.ref };
    });
  }

  warningsFor(items: DataItem[]): Warning[] {
    const warnings: Warning[] = [];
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

  private checkSource(): void {
    const { source, name } = this.job;
    this.checkAccess?.();
    if (source.kind !== 'file') return;
    const stats = statIfPresent(source.file);
    if (stats && sameStamp(this.stamp, stats)) return;
    throw new HubError(
      'source_changed',
      `${name} has changed since the first page. Repeat the first call.`,
    );
  }
}
