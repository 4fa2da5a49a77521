/** Finds the separator and the header of a table from its first rows. */
import { HubError, nameSome, preview, type Warning } from '@repohub/core';
import { type Options, parse } from 'csv-parse/sync';
import type { DataJob } from './data-job.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLED_ROWS = 50;
const NAMED_COLUMNS = 100;
/** Excel reads, and some programs write, this first line. */
const SEPARATOR_LINE = /^"?sep=(.)"?\r?\n/i;

export interface TableLayout {
  delimiter: string;
  /** The lines on which the header starts and ends. */
  headerLine: number;
  headerEnd: number;
  columns: string[];
  warnings: Warning[];
}

interface SampleRow {
  cells: string[];
  line: number;
  endLine: number;
}

export function optionsFor(delimiter: string, { hasQuotes }: DataJob): Options {
  return {
    quote: hasQuotes ? '"' : false,
    delimiter,
    record_delimiter: ['\r\n', '\n'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
  };
}

/** The cells up to the last that is not empty. */
export function widthOf(cells: string[]): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

/** How many lines a row takes. The parser's own count takes a CRLF inside a cell for two. */
export function heightOf(cells: string[]): number {
  return cells.reduce(
    (height, cell) => (cell.includes('\n') ? height + cell.split('\n').length - 1 : height),
    1,
  );
}

/** `start` is the text of the file's first lines, or of those from `header_line`. */
export function findLayout(start: string, job: DataJob): TableLayout {
  const declared = SEPARATOR_LINE.exec(start);
  const text = declared ? `\n${start.slice(declared[0].length)}` : start;
  const given = job.delimiter ?? declared?.[1];
  const choices = job.dialect === 'tsv' ? ['\t', ...DELIMITERS] : DELIMITERS;
  const samples = (given ? [given] : choices).map((delimiter) => {
    const rows = sampleRows(text, delimiter, job);
    return { delimiter, rows, fit: fitOf(rows) };
  });
  const { delimiter, rows } = samples.reduce((best, each) => (each.fit > best.fit ? each : best));

  const usualLength = medianOf(rows.map(({ cells }) => cells.length));
  const usualWidth = medianOf(rows.map(({ cells }) => widthOf(cells)));
  const widest = Math.min(usualLength, Math.max(...rows.map(({ cells }) => widthOf(cells))));
  // A title has fewer cells than the rows, or is padded to their length with empty ones.
  const isHeader = ({ cells }: SampleRow): boolean =>
    cells.length >= usualWidth && widthOf(cells) * 2 > widest;
  const header = job.headerLine ? rows[0] : (rows.find(isHeader) ?? rows[0]);
  if (!header)
    throw new HubError('decode_failed', `${job.name} has no header: there is no row to read.`);

  const warnings: Warning[] = [];
  if (header !== rows[0]) {
    const title = JSON.stringify(preview(rows[0]?.cells.filter(Boolean).join(' ') ?? '', 60));
    const message = `Line ${header.line} is taken for the header, and ${title} above it for a title. header_line says otherwise.`;
    warnings.push({ code: 'title_skipped', message });
  }
  const columns = namesOf(header.cells.slice(0, Math.max(widest, widthOf(header.cells))));
  return { delimiter, headerLine: header.line, headerEnd: header.endLine, columns, warnings };
}

/** A caller need not match a column's letter case, spaces or underscores, unless two differ only so. */
export function columnFor(field: string, columns: string[], name: string): string {
  const loose = (text: string): string =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s_-]+/g, '');
  const alike = columns.includes(field)
    ? [field]
    : columns.filter((column) => loose(column) === loose(field));
  if (alike.length === 1) return alike[0] as string;
  const problem = alike.length === 0 ? 'no column' : 'several columns like';
  const all = nameSome(
    columns.map((column) => preview(column, 80)),
    undefined,
    NAMED_COLUMNS,
  );
  throw new HubError(
    'invalid_argument',
    `${name} has ${problem} ${JSON.stringify(field)}. Its columns are: ${all}.`,
  );
}

function sampleRows(text: string, delimiter: string, job: DataJob): SampleRow[] {
  let endLine = (job.headerLine ?? 1) - 1;
  const rows: SampleRow[] = [];
  const take = (raw: string[]): null => {
    const line = endLine + 1;
    endLine += heightOf(raw);
    const cells = raw.map((cell) => cell.trim());
    if (widthOf(cells) > 0 && rows.length < SAMPLED_ROWS) rows.push({ cells, line, endLine });
    return null;
  };
  // The text may end inside a quoted cell, or be no table with this separator.
  parse(text, {
    ...optionsFor(delimiter, job),
    skip_records_with_error: true,
    to: SAMPLED_ROWS,
    on_record: take,
  });
  return rows;
}

/** Scores by how many rows have the same number of cells, above one. More cells win a tie. */
function fitOf(rows: SampleRow[]): number {
  const fits = rows.map(({ cells: { length } }) => {
    const alike = rows.filter(({ cells }) => cells.length === length).length;
    return length > 1 && alike * 3 > rows.length ? alike + 1 - 1 / length : 0;
  });
  return Math.max(0, ...fits);
}

function medianOf(values: number[]): number {
  return values.sort((left, right) => left - right)[Math.floor(values.length / 2)] ?? 0;
}

function namesOf(cells: string[]): string[] {
  const names = new Set<string>();
  cells.forEach((cell, at) => {
    let name = cell.replace(/\s+/g, ' ') || `column_${at + 1}`;
    while (names.has(name)) name += `_${at + 1}`;
    names.add(name);
  });
  return [...names];
}
