import type { Boundary, Warning } from '@repohub/core';
import type { FileStamp } from '@repohub/core/files';

export const DATA_MODES = ['text_range', 'json', 'jsonl', 'delimited', 'log'] as const;
export const OPERATORS = ['eq', 'ne', 'lt', 'lte', 'gt', 'gte', 'contains', 'exists'] as const;
export const VALUE_TYPES = ['string', 'integer', 'number', 'boolean', 'null'] as const;

/** The longest line or record that is read. */
export const MAX_RECORD_BYTES = 8 * 1024 * 1024;

export type DataMode = (typeof DATA_MODES)[number];

export type DataSource =
  /** `file` is absolute, and has no link in it. */
  | { kind: 'file'; file: string; sha256?: string }
  | { kind: 'remote'; bytes: Uint8Array }
  /** A file as a commit has it; with no path, the commit's message and patch. */
  | ({ kind: 'git'; commit: string; path?: string } & Boundary);

export interface FieldFilter {
  field: string;
  op: (typeof OPERATORS)[number];
  value?: string;
  value_type?: (typeof VALUE_TYPES)[number];
}

/** One reading of a source, in a thread. */
export interface DataJob {
  source: DataSource;
  /** For messages. */
  name: string;
  mode: DataMode;
  dialect: string | undefined;
  encoding: string;
  firstLine: number;
  lastLine: number;
  bytes?: { start: number; end: number };
  pointer: string;
  pattern?: string;
  caseSensitive: boolean;
  filters: FieldFilter[];
  fields: string[];
  countBy?: string;
  tail?: number;
  delimiter?: string;
  hasQuotes: boolean;
  headerLine?: number;
  decimalMark?: '.' | ',';
  skipsMalformed: boolean;
  maxItemBytes: number;
  /** For a later page: how many items to pass over. The reading then ends with its window. */
  skip?: number;
  /** For a later page: how large the file was for the first. What was appended since is not read. */
  size?: number;
  deadline: number;
}

export interface DataItem {
  kind:
    | 'line'
    | 'log_line'
    | 'byte_range'
    | 'json_value'
    | 'jsonl_record'
    | 'csv_record'
    | 'tsv_record'
    | 'count';
  source_ref?: string;
  line?: number;
  text?: string;
  /** `text` is only the start of the line. */
  clipped?: true;
  byte_start?: number;
  byte_end?: number;
  bytes_base64?: string;
  /** Counts from 0, among all records whether they match or not. */
  record_index?: number;
  record?: unknown;
  /** In place of a record that would not fit a page. */
  too_large?: { bytes: number; fields: string[] };
  /** With `count_by`. Records that lack the field are counted with no `value`. */
  value?: unknown;
  count?: number;
}

export interface DataResult {
  /** A window of the items, each as JSON. */
  window: string[];
  matched: number;
  isComplete: boolean;
  warnings: Warning[];
  /** Of a file, when the reading began. */
  stamp: FileStamp;
  table?: { columns: string[]; delimiter: string; header_line: number };
}

export const GROWN: Warning = {
  code: 'source_grew',
  message: 'The file has grown since the first call began. These pages end where it ended then.',
};

export function hasGrown(before: FileStamp, now: FileStamp): boolean {
  return now.ino === before.ino && now.size > before.size;
}
