import { isUtf8 } from 'node:buffer';
import { HubError, type Warning } from '@repohub/core';
import { CARRIAGE_RETURN, LINE_FEED, openText, UTF8 } from '@repohub/core/text';
import { type LineBlock, LineSplitter } from '../common/lines.ts';
import { type DataJob, MAX_RECORD_BYTES } from './data-job.ts';

/** A small chunk is collected while it is still young, which keeps the heap small. */
const CHUNK_BYTES = 64 * 1024;

export interface Lines {
  /** The number of `texts[0]`. */
  first: number;
  texts: string[];
  isFirstCut: boolean;
}

/** A source's text, from its start, as often as it is asked for. It ends early at the deadline. */
export class SourceReader {
  isOverdue = false;
  /** Set where lines are shown as they are, and some could not be decoded. */
  undecoded: Warning | undefined;

  constructor(
    private readonly descriptor: number,
    private readonly job: DataJob,
    private readonly size: number,
  ) {}

  /** Gives the text as UTF-8. Each chunk is valid only until the next is asked for. */
  *chunks(): Generator<Buffer> {
    const text = openText(this.descriptor, this.job.encoding, this.size);
    const room = Buffer.allocUnsafe(CHUNK_BYTES);
    let endsLinesWithReturn: boolean | undefined;
    for (;;) {
      const chunk = room.subarray(0, text.read(room, 0, room.length));
      if (chunk.length === 0) return;
      this.isOverdue = Date.now() > this.job.deadline;
      if (this.isOverdue) return;
      if (endsLinesWithReturn === undefined) this.refuseBinary(chunk);
      // Old spreadsheets for the Mac end each line with a carriage return alone.
      endsLinesWithReturn ??=
        !chunk.includes(LINE_FEED) && chunk.subarray(0, -1).includes(CARRIAGE_RETURN);
      yield endsLinesWithReturn
        ? (chunk.map((byte) => (byte === CARRIAGE_RETURN ? LINE_FEED : byte)) as Buffer)
        : chunk;
    }
  }

  /** Blocks that end before `fromLine` are only counted. */
  *lines(fromLine = 1): Generator<Lines> {
    let first = 1;
    for (const block of this.blocks()) {
      const count = fromLine > first ? countLines(block.bytes) : 0;
      if (first + count <= fromLine && count > 0) {
        first += count;
        continue;
      }
      const texts = this.decode(block, first).split('\n');
      yield { first, texts, isFirstCut: block.isFirstCut };
      first += texts.length;
    }
  }

  countLines(): number {
    let count = 0;
    for (const { bytes } of this.blocks()) count += countLines(bytes);
    return count;
  }

  decodeFailure(line: number): HubError {
    const { name, encoding } = this.job;
    const message = `Line ${line} of ${name} is not ${encoding} text. Pass encoding, such as windows-1252, cp949 or shift_jis.`;
    return new HubError('decode_failed', message);
  }

  private *blocks(): Generator<LineBlock> {
    const splitter = new LineSplitter(MAX_RECORD_BYTES);
    for (const chunk of this.chunks()) {
      const block = splitter.push(chunk);
      if (block) yield block;
    }
    const last = this.isOverdue ? undefined : splitter.end();
    if (last) yield last;
  }

  private decode({ bytes, isFirstCut }: LineBlock, first: number): string {
    const raw = bytes.toString();
    // In a table, only the parser can tell a row's end from a line break in a cell.
    const dropsReturns = this.job.mode !== 'delimited' && bytes.includes(CARRIAGE_RETURN);
    const text = dropsReturns ? raw.replace(/\r(?=\n|$)/g, '') : raw;
    const isSuspect = this.job.encoding !== UTF8 || (!isFirstCut && !isUtf8(bytes));
    const faultAt = isSuspect ? text.indexOf('\uFFFD') : -1;
    if (faultAt < 0) return text;

    const failure = this.decodeFailure(first + text.slice(0, faultAt).split('\n').length - 1);
    if (this.job.mode !== 'text_range' && this.job.mode !== 'log') throw failure;
    this.undecoded ??= { code: failure.code, message: failure.message };
    return text;
  }

  private refuseBinary(chunk: Buffer): void {
    // A log that was truncated while open can hold NULs.
    if (
      !chunk.includes(0) ||
      (this.job.mode === 'log' && chunk.includes(LINE_FEED) && chunk[1] !== 0)
    )
      return;
    const message =
      `${this.job.name} is binary. If it is UTF-16 with no byte order mark, pass encoding; ` +
      'if it is a workbook, save it as CSV; else read a byte range.';
    throw new HubError('decode_failed', message);
  }
}

function countLines(bytes: Buffer): number {
  let count = 1;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) count++;
  return count;
}
