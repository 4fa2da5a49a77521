import type { Warning } from '@repohub/core';
import type { DataItem, DataJob } from './data-job.ts';
import { isObject } from './json-values.ts';

const WINDOW = { items: 5000, bytes: 4 * 1024 * 1024 };
/** With nothing to look for, counting to the end of a huge file would only delay the first page. */
const MAX_UNFILTERED_ITEMS = 100_000;
const NAMED_FIELDS = 40;

export const STOPPED_UNFILTERED: Warning = {
  code: 'item_limit_reached',
  message: 'Reading stopped at 100,000 items. Add a filter, tail or line_start.',
};

/** Counts the items, and keeps those that the next pages need: the first few, or the last. */
export class ItemWindow {
  kept: string[] = [];
  matched = 0;
  /** Nothing more is wanted. */
  isFull = false;
  /** The tail has fewer items than were asked for and found. */
  isTailCut = false;
  private bytes = 0;
  private readonly limit: number;

  constructor(private readonly job: DataJob) {
    const { filters, pattern, tail, countBy } = job;
    this.limit =
      filters.length > 0 || pattern || tail || countBy
        ? Number.POSITIVE_INFINITY
        : MAX_UNFILTERED_ITEMS;
  }

  add(make: () => DataItem): void {
    const { skip, tail } = this.job;
    if (this.matched === this.limit) this.isFull = true;
    if (this.isFull || this.matched++ < (skip ?? 0)) return;

    const hasRoom = this.kept.length < WINDOW.items && this.bytes < WINDOW.bytes;
    if (hasRoom || tail) this.keep(make());
    else this.isFull = skip !== undefined;
    while (tail && (this.kept.length > tail || this.bytes > WINDOW.bytes)) {
      this.bytes -= this.kept.shift()?.length ?? 0;
    }
    this.isTailCut = this.kept.length < Math.min(tail ?? 0, this.matched);
  }

  private keep(item: DataItem): void {
    let json = JSON.stringify(item);
    const bytes = Buffer.byteLength(json);
    if (bytes > this.job.maxItemBytes && item.record !== undefined) {
      const { record, ...rest } = item;
      const fields = isObject(record) ? Object.keys(record).slice(0, NAMED_FIELDS) : [];
      json = JSON.stringify({
        ...rest,
        too_large: { bytes, fields: fields.map((field) => field.slice(0, 80)) },
      });
    }
    this.kept.push(json);
    this.bytes += json.length;
  }
}
