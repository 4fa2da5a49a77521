import { pipeline } from 'node:stream/promises';
import { HubError, plural, type Warning } from '@repohub/core';
import { CsvError, Parser } from 'csv-parse';
import { type DataJob, type DataResult, MAX_RECORD_BYTES } from './data-job.ts';
import type { ItemWindow } from './item-window.ts';
import { RecordSink } from './record-sink.ts';
import type { SourceReader } from './source-reader.ts';
import { columnFor, findLayout, heightOf, optionsFor, widthOf } from './table-layout.ts';

const SAMPLED_LINES = 200;
const MAX_COLUMNS = 4096;
/** How spreadsheets and people label a row that sums up others. */
const TOTAL_LABEL =
  /^(?:(?:grand |sub[ -]?)?total(?:s|e|es|t)?(?: g[eé]n[eé]ral| geral)?|sum|(?:gesamt|zwischen)?summe|gesamt(?:ergebnis)?|totaal|summa|suma|итого|всего|[合総总小總][計计]|[합총소]계)\s*(?:\(.{0,30}\))?\s*:?$/i;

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
  const totals = { count: 0, line: 0, label: '' };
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
      const label = cells.find(Boolean) ?? '';
      if (sink.add({ line, value }) && TOTAL_LABEL.test(label))
        Object.assign(totals, { count: totals.count + 1, line, label });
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
    warnings: [...layout.warnings, ...totalWarnings(totals), ...sink.finish()],
    table: { columns, delimiter, header_line: layout.headerLine },
  };
}

/** Such a row stays a record, since "Total" can be a name too. */
function totalWarnings({
  count,
  line,
  label,
}: {
  count: number;
  line: number;
  label: string;
}): Warning[] {
  if (count === 0) return [];
  const others =
    count > 1 ? `, and so ${count > 2 ? 'do' : 'does'} ${plural(count - 1, 'earlier row')}` : '';
  const message = `Line ${line}, ${JSON.stringify(label)}, looks like a sum of other rows${others}. It is counted as a record; line_end=${line - 1} leaves it out.`;
  return [{ code: 'total_row', message }];
}

function* textsFrom(reader: SourceReader, { name }: DataJob, fromLine: number): Generator<string> {
  for (const { first, texts, isFirstCut } of reader.lines(fromLine)) {
    if (isFirstCut)
      throw new HubError('limit_exceeded', `Line ${first} of ${name} is longer than 8 MiB.`);
    yield `${texts.slice(Math.max(0, fromLine - first)).join('\n')}\n`;
  }
}
