import { HubError, nameSome, plural, type Warning } from '@repohub/core';
import { Malformed, type NumberStyle } from './cell-numbers.ts';
import type { DataItem, DataJob } from './data-job.ts';
import { type ValueTest, valueTest } from './field-filters.ts';
import type { ItemWindow } from './item-window.ts';
import { fieldReader, forReply, isObject } from './json-values.ts';

const MAX_COUNTED = { values: 100_000, length: 8 * 1024 * 1024 };
const NAMED_FIELDS = 40;
const SAMPLED_RECORDS = 100;
const ABSENT = '';

/** One record of any format. */
export interface Row {
  line?: number;
  /** An error message gives this line when the first line of the record is not known. */
  endLine?: number;
  value: unknown;
  /** Gives `value` again with no number rounded, if it may hold a rounded one. */
  exactly?(): unknown;
}

/** What only a table has. */
export interface Table {
  style: NumberStyle;
  /** The column that a caller means. It throws if there is none. */
  columnFor(field: string): string;
}

interface Field {
  name: string;
  read(record: unknown): unknown;
  isSeen: boolean;
}

/** Filters records, and turns those that pass into items or counts. */
export class RecordSink {
  private readonly tests: { field: Field; passes: ValueTest }[];
  private readonly shown: Field[];
  private readonly counted: Field | undefined;
  private readonly named: Field[] = [];
  /** By the value as JSON. */
  private readonly counts = new Map<string, number>();
  private countedLength = 0;
  private readonly sampledKeys = new Set<string>();
  private recordCount = 0;
  private malformed: { count: number; first: string } | undefined;
  private hasLongNumbers = false;

  constructor(
    private readonly job: DataJob,
    private readonly kind: DataItem['kind'],
    private readonly window: ItemWindow,
    table?: Table,
  ) {
    const fieldOf = (given: string): Field => {
      const name = table?.columnFor(given) ?? given;
      const field = { name, read: fieldReader(name), isSeen: table !== undefined };
      this.named.push(field);
      return field;
    };
    this.tests = job.filters.map((filter) => ({
      field: fieldOf(filter.field),
      passes: valueTest(filter, job, table?.style),
    }));
    this.shown = job.fields.map(fieldOf);
    this.counted = job.countBy === undefined ? undefined : fieldOf(job.countBy);
  }

  /** Gives whether the row passed the filters. */
  add(row: Row): boolean {
    const index = this.recordCount++;
    const { value, line } = row;
    this.noteFields(value, index);
    const exactly = (): unknown => row.exactly?.() ?? value;
    try {
      for (const { field, passes } of this.tests) {
        if (!passes(field.read(value), () => field.read(exactly()))) return false;
      }
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.reject(line ?? row.endLine ?? 0, error.message);
      return false;
    }
    if (this.counted) {
      this.count(this.counted, value, exactly);
      return true;
    }
    // Records before the line at which reading began were not counted.
    const record_index = this.job.firstLine > 1 ? undefined : index;
    this.window.add(() => ({
      kind: this.kind,
      line,
      record_index,
      record: this.project(exactly()),
    }));
    return true;
  }

  reject(line: number, problem: string): void {
    const message = `Line ${line} of ${this.job.name} ${problem}.`;
    if (!this.job.skipsMalformed) {
      throw new HubError(
        'decode_failed',
        `${message} malformed_policy=skip_with_warning passes over such lines.`,
        { line },
      );
    }
    this.malformed ??= { count: 0, first: message };
    this.malformed.count++;
  }

  finish(): Warning[] {
    const commonestFirst = [...this.counts].sort(
      ([left, few], [right, many]) => many - few || (left < right ? -1 : 1),
    );
    for (const [json, count] of commonestFirst) {
      this.window.add(() => ({
        kind: 'count',
        value: json === ABSENT ? undefined : JSON.parse(json),
        count,
      }));
    }

    const warnings: Warning[] = [];
    if (this.malformed) {
      const message = `${plural(this.malformed.count, 'line')} passed over. The first: ${this.malformed.first}`;
      warnings.push({ code: 'malformed_skipped', message });
    }
    const unseen = this.named.filter(({ isSeen }) => !isSeen).map(({ name }) => name);
    if (unseen.length > 0 && this.recordCount > 0) {
      const known = nameSome([...this.sampledKeys], undefined, NAMED_FIELDS);
      warnings.push({
        code: 'field_not_found',
        message: `No record has ${nameSome([...new Set(unseen)])}. The first have: ${known}.`,
      });
    }
    if (this.hasLongNumbers) {
      warnings.push({
        code: 'numbers_as_text',
        message: 'Numbers too long for a double are given as strings, with every digit.',
      });
    }
    return warnings;
  }

  /** For the warning about a field that no record has. */
  private noteFields(record: unknown, index: number): void {
    for (const field of this.named) field.isSeen ||= field.read(record) !== undefined;
    if (index >= SAMPLED_RECORDS) return;
    for (const key of Object.keys(record as object).slice(0, NAMED_FIELDS))
      this.sampledKeys.add(key);
  }

  private project(record: unknown): unknown {
    if (this.shown.length === 0) return this.plain(record);
    return Object.fromEntries(
      this.shown.map(({ name, read }) => [name, this.plain(read(record) ?? null)]),
    );
  }

  private plain(value: unknown): unknown {
    return forReply(value, () => {
      this.hasLongNumbers = true;
    });
  }

  private count(field: Field, record: unknown, exactly: () => unknown): void {
    const quick = field.read(record);
    const mayBeRounded =
      typeof quick === 'number'
        ? !Number.isSafeInteger(quick)
        : Array.isArray(quick) || isObject(quick);
    const json =
      quick === undefined
        ? ABSENT
        : JSON.stringify(this.plain(mayBeRounded ? field.read(exactly()) : quick));
    const count = this.counts.get(json) ?? 0;
    this.counts.set(json, count + 1);
    if (count === 0) this.countedLength += json.length;
    if (this.counts.size <= MAX_COUNTED.values && this.countedLength <= MAX_COUNTED.length) return;
    const message = `${JSON.stringify(field.name)} has over 100,000 values, or 8 MiB of them. Add a filter, or count by another field.`;
    throw new HubError('limit_exceeded', message);
  }
}
