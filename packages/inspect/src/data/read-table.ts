import { pipeline } from 'node:stream/promises';
import { HubError, nameSome, plural, preview, type Warning } from '@repohub/core';
import { CsvError, Parser } from 'csv-parse';
import { type Options, parse } from 'csv-parse/sync';
import { type DataJob, type DataResult, MAX_RECORD_BYTES } from './data-job.ts';
import type { ItemWindow } from './item-window.ts';
import { RecordSink } from './record-sink.ts';
import type { SourceReader } from './source-reader.ts';

const SAMPLED_LINES = 200;
const MAX_COLUMNS = 4096;
const NAMED_TOTALS = 10;
/** How spreadsheets and people label a row that sums up others. */
const TOTAL_LABEL =
  /^(?:(?:.{1,40} )?(?:sub[ -]?)?total(?:s|e|es|t)?(?: g[eé]n[eé]ral| geral)?|sum|(?:gesamt|zwischen)?summe|gesamt(?:ergebnis)?|totaal|summa|suma|итого|всего|[合総总小總][計计]|[합총소]계)\s*(?:\(.{0,30}\))?\s*:?$/i;

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLED_ROWS = 50;
const NAMED_COLUMNS = 100;
/** Excel reads, and some programs write, this first line. */
const SEPARATOR_LINE = /^"?sep=(.)"?\r?\n/i;

export async function readTable(
  reader: SourceReader,
  job: DataJob,
  window: ItemWindow,
): Promise<{ warnings: Warning[]; table: DataResult['table'] }> {
  const { name } = job;
  const [start = ''] = textsFrom(reader, job, job.headerLine ?? 1);
  const layout = findLayout(start.split('\n', SAMPLED_LINES).join('\n'), job);
  const { columns, delimiter, headerEnd } = layout;
  if (columns.length > MAX_COLUMNS) {
    throw new HubError(
      'limit_exceeded',
      `${name} has ${columns.length} columns; the limit is ${MAX_COLUMNS}.`,
    );
  }
  const sink = new RecordSink(job, delimiter === '\t' ? 'tsv_record' : 'csv_record', window, {
    style: { delimiter, decimalMark: job.decimalMark },
    columnFor: (field) => columnFor(field, columns, name),
  });

  let lastLine = headerEnd;
  const isDone = (): boolean => window.isFull || lastLine > job.lastLine;
  const totals = new TotalRows();
  const take = (raw: string[]): null => {
    const line = lastLine + 1;
    lastLine += heightOf(raw);
    const cells = raw.map((cell) => cell.trim());
    const width = widthOf(cells);
    if (width === 0 || window.isFull || line < job.firstLine || line > job.lastLine) return null;
    if (delimiter === '\t' && raw.some((cell) => cell.includes('\n') && cell.includes('\t'))) {
      sink.reject(
        line,
        'has a quote that takes in the rows after it; if quotes are plain text here, pass quotes=false',
      );
    } else if (width > columns.length || cells.length < columns.length) {
      const size = plural(Math.max(width, Math.min(cells.length, columns.length)), 'cell');
      sink.reject(
        line,
        `has ${size}, where the header on line ${layout.headerLine} has ${columns.length} (header_line names another)`,
      );
    } else {
      const value = Object.fromEntries(columns.map((column, at) => [column, cells[at]]));
      totals.note(line, cells, sink.add({ line, value }));
    }
    return null;
  };
  function* rest(): Generator<string> {
    for (const text of textsFrom(reader, job, headerEnd + 1)) {
      yield text;
      if (isDone()) return;
    }
  }

  try {
    const parser = new Parser({
      ...optionsFor(delimiter, job),
      max_record_size: MAX_RECORD_BYTES,
      on_record: take,
    });
    await pipeline(rest, parser.resume());
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Reading that was ended early may end inside a quoted cell.
    if (!isDone() && !reader.isOverdue) {
      const message = `The row after line ${lastLine} of ${name} has a quote that is never closed, or over 8 MiB. If quotes are plain text here, pass quotes=false.`;
      throw new HubError('decode_failed', message, { line: lastLine + 1 });
    }
  }
  return {
    warnings: [...layout.warnings, ...totals.warnings(), ...sink.finish()],
    table: { columns, delimiter, header_line: layout.headerLine },
  };
}

/** Finds the rows that sum up others. They stay records, since "Total" can be a name too. */
class TotalRows {
  private readonly lines: string[] = [];
  private count = 0;
  private rowCount = 0;
  private blankStarts = 0;
  /** The line of the latest row, if that matched and has only numbers after an empty first cell. */
  private unlabelledLine: number | undefined;

  note(line: number, cells: string[], isResult: boolean): void {
    const label = cells.find(Boolean) ?? '';
    if (isResult && TOTAL_LABEL.test(label) && ++this.count <= NAMED_TOTALS)
      this.lines.push(String(line));
    this.rowCount++;
    if (cells[0] === '') this.blankStarts++;
    const isBare = isResult && cells[0] === '' && !cells.some((cell) => /\p{L}/u.test(cell));
    this.unlabelledLine = isBare ? line : undefined;
  }

  warnings(): Warning[] {
    const isLastOdd = this.unlabelledLine && this.blankStarts === 1 && this.rowCount > 2;
    const lines = isLastOdd ? [...this.lines, String(this.unlabelledLine)] : this.lines;
    const count = this.count + (isLastOdd ? 1 : 0);
    if (count === 0) return [];
    const message =
      count === 1
        ? `Line ${lines[0]} looks like a sum of other rows, and is counted as a record. line_end=${Number(lines[0]) - 1} stops before it.`
        : `Lines ${nameSome(lines, count, NAMED_TOTALS)} look like sums of other rows, and are counted as records.`;
    return [{ code: 'total_row', message }];
  }
}

function* textsFrom(reader: SourceReader, { name }: DataJob, fromLine: number): Generator<string> {
  for (const { first, texts, isFirstCut } of reader.lines(fromLine)) {
    if (isFirstCut)
      throw new HubError('limit_exceeded', `Line ${first} of ${name} is longer than 8 MiB.`);
    yield `${texts.slice(Math.max(0, fromLine - first)).join('\n')}\n`;
  }
}

interface TableLayout {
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

function optionsFor(delimiter: string, { hasQuotes }: DataJob): Options {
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
function widthOf(cells: string[]): number {
  return cells.findLastIndex((cell) => cell !== '') + 1;
}

/** How many lines a row takes. The parser's own count takes a CRLF inside a cell for two. */
function heightOf(cells: string[]): number {
  return cells.reduce(
    (height, cell) => (cell.includes('\n') ? height + cell.split('\n').length - 1 : height),
    1,
  );
}

/** Finds the separator and the header in the file's first lines, or in those from `header_line`. */
function findLayout(start: string, job: DataJob): TableLayout {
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
function columnFor(field: string, columns: string[], name: string): string {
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
