import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, readSync } from 'node:fs';
import { excerptStart, HubError, messageOf, type Warning } from '@repohub/core';
import { sameStamp, stampOf } from '@repohub/core/files';
import { lineMatcher } from '../common/lines.ts';
import { type DataJob, type DataResult, GROWN, hasGrown } from './data-job.ts';
import { ItemWindow, STOPPED_UNFILTERED } from './item-window.ts';
import { isObject, parseExactly } from './json-values.ts';
import { openSource } from './open-source.ts';
import { readJson } from './read-json.ts';
import { readTable } from './read-table.ts';
import { RecordSink } from './record-sink.ts';
import { SourceReader } from './source-reader.ts';

/** A tail is looked for in the last lines first, then in this many times more. */
const TAIL_GROWTH = 32;

const OVERDUE: Warning = {
  code: 'time_limit_reached',
  message:
    'Time ran out before the end of the file. Raise time_limit_ms, or go on with line_start.',
};
const TAIL_CUT: Warning = {
  code: 'tail_cut',
  message:
    'A tail holds up to 4 MiB, so these are fewer items. Read the earlier ones by line_start.',
};
const CHANGED: Warning = {
  code: 'source_changed',
  message: 'The file was written to while it was read, so there can be no further page.',
};

type Reading = Pick<DataResult, 'warnings' | 'table'> & { window: ItemWindow };

export async function runQuery(job: DataJob): Promise<DataResult> {
  const descriptor = await openSource(job);
  try {
    const stamp = stampOf(fstatSync(descriptor));
    const size = job.size ?? stamp.size;
    // The files of /proc have text, and a size of zero.
    const reader = new SourceReader(descriptor, job, size || Number.POSITIVE_INFINITY);
    const { window, warnings, table } = job.bytes
      ? readBytes(descriptor, size, job)
      : await (job.tail ? readTail(reader, job, job.tail) : read(reader, job));

    const isCapped = window.isFull && job.skip === undefined;
    const isSkipping = warnings.some(
      ({ code }) => code === 'malformed_skipped' || code === 'line_too_long',
    );
    if (reader.undecoded) warnings.push(reader.undecoded);
    if (window.isTailCut) warnings.push(TAIL_CUT);
    if (isCapped) warnings.unshift(STOPPED_UNFILTERED);
    if (reader.isOverdue) warnings.unshift(OVERDUE);
    const now = fstatSync(descriptor);
    if (!sameStamp(stamp, now)) warnings.push(hasGrown(stamp, now) ? GROWN : CHANGED);
    const matched = job.tail ? window.kept.length : window.matched;
    const isComplete = !isCapped && !window.isTailCut && !isSkipping && !reader.isOverdue;
    return { window: window.kept, matched, isComplete, warnings, stamp, table };
  } finally {
    closeSync(descriptor);
  }
}

async function read(reader: SourceReader, job: DataJob): Promise<Reading> {
  const window = new ItemWindow(job);
  if (job.mode === 'delimited') return { window, ...(await readTable(reader, job, window)) };
  const readers = { json: readJson, jsonl: readJsonLines, log: readText, text_range: readText };
  return { window, warnings: readers[job.mode](reader, job, window) };
}

/** Counting lines is many times faster than reading them. */
async function readTail(reader: SourceReader, job: DataJob, tail: number): Promise<Reading> {
  const goesByLine = job.mode !== 'json' && job.mode !== 'delimited';
  const lineCount = goesByLine ? Math.min(reader.countLines(), job.lastLine) : 0;
  for (
    let span = job.pattern || job.filters.length > 0 ? tail * 1024 : tail;
    ;
    span *= TAIL_GROWTH
  ) {
    const firstLine = Math.max(job.firstLine, lineCount - span + 1);
    const reading = await read(reader, { ...job, firstLine });
    if (reader.isOverdue)
      throw new HubError(
        'deadline_exceeded',
        'Time ran out before the end of the file was reached.',
      );
    if (reading.window.matched >= tail || firstLine === job.firstLine) return reading;
  }
}

/** Reads a byte range in pieces that each fit a page. A piece has `text` if it is UTF-8. */
function readBytes(descriptor: number, size: number, job: DataJob): Reading {
  const { start, end: wantedEnd } = job.bytes as NonNullable<DataJob['bytes']>;
  const window = new ItemWindow(job);
  const end = Math.min(wantedEnd, size);
  const pieceBytes = Math.floor(job.maxItemBytes / 4);
  for (let byte_start = start; byte_start < end && !window.isFull; byte_start += pieceBytes) {
    window.add(() => {
      const room = Buffer.alloc(Math.min(pieceBytes, end - byte_start));
      const bytes = room.subarray(0, readSync(descriptor, room, 0, room.length, byte_start));
      const text =
        isUtf8(bytes) && !bytes.some((byte) => byte < 0x09) ? bytes.toString() : undefined;
      return {
        kind: 'byte_range',
        byte_start,
        byte_end: byte_start + bytes.length,
        bytes_base64: bytes.toString('base64'),
        text,
      };
    });
  }
  const warnings =
    start < size ? [] : [{ code: 'past_the_end', message: `${job.name} has only ${size} bytes.` }];
  return { window, warnings };
}

function readText(reader: SourceReader, job: DataJob, window: ItemWindow): Warning[] {
  const { mode, pattern, dialect, caseSensitive } = job;
  const kind = mode === 'log' ? 'log_line' : 'line';
  const matcher = pattern ? lineMatcher(pattern, dialect === 'regex', caseSensitive) : undefined;
  // A character can take six bytes as JSON, but hardly any text is all of that kind.
  const maxLength = Math.floor(job.maxItemBytes / 4);
  const warnings: Warning[] = [];
  const lastLine = eachLine(reader, job, window, (text, line, isCut) => {
    if (isCut && matcher && warnings.length === 0) {
      warnings.push({
        code: 'line_too_long',
        message: `Only the first 8 MiB of line ${line} were searched.`,
      });
    }
    if (matcher && !matcher.matches(text)) return;
    const clipped = text.length > maxLength || undefined;
    window.add(() => {
      const start = clipped && matcher ? excerptStart(text, maxLength, matcher.locate(text)) : 0;
      const part = text.slice(start, start + maxLength);
      return { kind, line, text: start > 0 ? `…${part}` : part, clipped };
    });
  });
  if (job.firstLine > Math.max(1, lastLine) && !reader.isOverdue) {
    warnings.push({
      code: 'past_the_end',
      message: `${job.name} has only ${reader.countLines()} lines.`,
    });
  }
  return warnings;
}

function readJsonLines(reader: SourceReader, job: DataJob, window: ItemWindow): Warning[] {
  const sink = new RecordSink(job, 'jsonl_record', window);
  eachLine(reader, job, window, (text, line, isCut) => {
    if (isCut) return sink.reject(line, 'is longer than 8 MiB');
    if (text.trim() === '') return;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      const isDocument = /^\s*(?:\[|\{\s*$)/.test(text);
      return sink.reject(
        line,
        isDocument
          ? 'is not a whole record; for one JSON document use mode json'
          : `is not JSON: ${messageOf(error)}`,
      );
    }
    const asRecord = (parsed: unknown): unknown => (isObject(parsed) ? parsed : { value: parsed });
    sink.add({ line, value: asRecord(value), exactly: () => asRecord(parseExactly(text, value)) });
  });
  return sink.finish();
}

/** Gives the number of the last line that it met. */
function eachLine(
  reader: SourceReader,
  { firstLine, lastLine }: DataJob,
  window: ItemWindow,
  use: (text: string, line: number, isCut: boolean) => void,
): number {
  let line = 0;
  for (const { first, texts, isFirstCut } of reader.lines(firstLine)) {
    for (let at = 0; at < texts.length; at++) {
      line = first + at;
      if (line > lastLine || window.isFull) return line;
      if (line >= firstLine) use(texts[at] as string, line, isFirstCut && at === 0);
    }
  }
  return line;
}
