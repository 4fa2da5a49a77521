import { pipeline } from 'node:stream/promises';
import { HubError, nameSome, plural, type Warning } from '@repohub/core';
import { CsvError, Parser } from 'csv-parse';
import { type DataJob, type DataResult, MAX_RECORD_BYTES } from './data-job.ts';
import type { ItemWindow } from './item-window.ts';
import { RecordSink } from './record-sink.ts';
import type { SourceReader } from './source-reader.ts';
import { columnFor, findLayout, heightOf, optionsFor, widthOf } from './table-layout.ts';

const SAMPLED_LINES = 200;
const MAX_COLUMNS = 4096;
const NAMED_TOTALS = 10;
/** How spreadsheets and people label a row that sums up others. */
const TOTAL_LABEL =
  /^(?:(?:.{1,40} )?(?:sub[ -]?)?total(?:s|e|es|t)?(?: g[eé]n[eé]ral| geral)?|sum|(?:gesamt|zwischen)?summe|gesamt(?:ergebnis)?|totaal|summa|suma|итого|всего|[合総总小總][計计]|[합총소]계)\s*(?:\(.{0,30}\))?\s*:?$/i;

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
