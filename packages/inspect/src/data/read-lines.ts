/** The modes that go line by line. */
import { messageOf, type Warning } from '@repohub/core';
import { lineTest } from '../common/lines.ts';
import type { DataJob } from './data-job.ts';
import type { ItemWindow } from './item-window.ts';
import { isObject, parseExactly } from './json-values.ts';
import { RecordSink } from './record-sink.ts';
import type { SourceReader } from './source-reader.ts';

export function readText(reader: SourceReader, job: DataJob, window: ItemWindow): Warning[] {
  const { mode, pattern, dialect, caseSensitive } = job;
  const kind = mode === 'log' ? 'log_line' : 'line';
  const matches = pattern ? lineTest(pattern, dialect === 'regex', caseSensitive) : undefined;
  // A character can take six bytes as JSON, but hardly any text is all of that kind.
  const maxLength = Math.floor(job.maxItemBytes / 4);
  const warnings: Warning[] = [];
  const lastLine = eachLine(reader, job, window, (text, line, isCut) => {
    if (isCut && matches && warnings.length === 0) {
      warnings.push({
        code: 'line_too_long',
        message: `Only the first 8 MiB of line ${line} were searched.`,
      });
    }
    if (matches && !matches(text)) return;
    const clipped = text.length > maxLength || undefined;
    window.add(() => ({ kind, line, text: text.slice(0, maxLength), clipped }));
  });
  if (job.firstLine > Math.max(1, lastLine) && !reader.isOverdue) {
    warnings.push({
      code: 'past_the_end',
      message: `${job.name} has only ${reader.countLines()} lines.`,
    });
  }
  return warnings;
}

export function readJsonLines(reader: SourceReader, job: DataJob, window: ItemWindow): Warning[] {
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
