/** Streams one JSON document, and holds no more of it than one record. */
import { HubError, messageOf, nameSome, type Warning } from '@repohub/core';
import { type ParsedElementInfo, Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { type DataJob, MAX_RECORD_BYTES } from './data-job.ts';
import type { ItemWindow } from './item-window.ts';
import { exactNumber, isObject, pointerSteps } from './json-values.ts';
import { RecordSink } from './record-sink.ts';
import type { SourceReader } from './source-reader.ts';

const MAX_NESTING = 256;
const NAMED_KEYS = 40;
const NESTING: Partial<Record<TokenType, number>> = {
  [TokenType.LEFT_BRACE]: 1,
  [TokenType.LEFT_BRACKET]: 1,
  [TokenType.RIGHT_BRACE]: -1,
  [TokenType.RIGHT_BRACKET]: -1,
};

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    return exactNumber(digits) as number;
  }
}

export function readJson(reader: SourceReader, job: DataJob, window: ItemWindow): Warning[] {
  const sink = new RecordSink(job, 'json_value', window);
  let line = 1;
  const follower = new PointerFollower(job, (value) =>
    sink.add({ endLine: line, value: isObject(value) ? value : { value } }),
  );
  const tokenizer = new ExactTokenizer();
  const parser = new TokenParser();
  let depth = 0;
  let offset = 0;
  parser.onValue = (info): void => follower.take(info, offset);
  tokenizer.onToken = (token): void => {
    if (parser.isEnded)
      throw new Error('More follows the document; for a record on each line use mode jsonl');
    depth += NESTING[token.token] ?? 0;
    if (depth > MAX_NESTING)
      throw new HubError('limit_exceeded', `${job.name} nests more than ${MAX_NESTING} deep.`);
    offset = token.offset;
    parser.write(token);
  };

  try {
    let position = 0;
    for (const chunk of reader.chunks()) {
      // The parser is fed line by line, so that an error can name its line.
      for (let start = 0; start < chunk.length && !window.isFull; ) {
        const lineFeed = chunk.indexOf(0x0a, start);
        const end = lineFeed < 0 ? chunk.length : lineFeed + 1;
        tokenizer.write(chunk.subarray(start, end));
        if (lineFeed >= 0) line++;
        start = end;
      }
      if (window.isFull) return sink.finish();
      position += chunk.length;
      follower.checkSize(position);
    }
    if (reader.isOverdue) return sink.finish();
    tokenizer.end();
    if (!parser.isEnded) throw new Error('It ends before the document does');
  } catch (error) {
    if (error instanceof HubError) throw error;
    if (error instanceof TypeError) throw reader.decodeFailure(line);
    throw new HubError(
      'decode_failed',
      `Line ${line} of ${job.name} is not JSON. ${explain(messageOf(error))}.`,
      { line },
    );
  }
  follower.checkFound();
  return sink.finish();
}

function explain(complaint: string): string {
  if (complaint.startsWith('Unexpected "/"'))
    return 'It has a comment; read it with mode text_range';
  if (/^Unexpected RIGHT_\w+ .* in state (?:KEY|VALUE)/.test(complaint))
    return 'It has a comma before a closing bracket';
  return complaint.replace(/ (?:at chunk position|in state) .*/s, '');
}

/** Passes on the value that the pointer names, or each element of it, and keeps none. */
class PointerFollower {
  private readonly steps: string[];
  private isFound = false;
  /** The keys of the deepest object that the pointer reaches in the document. */
  private nearest = { depth: 0, keys: [] as string[] };
  private droppedUpTo = 0;

  constructor(
    private readonly job: DataJob,
    private readonly use: (value: unknown) => void,
  ) {
    this.steps = pointerSteps(job.pointer);
  }

  take({ value, key, parent, stack }: ParsedElementInfo, offset: number): void {
    const { steps } = this;
    const depth = stack.length;
    const keyAt = (level: number): string =>
      String(level + 1 < depth ? stack[level + 1]?.key : key);
    let shared = 0;
    while (shared < steps.length && shared < depth && keyAt(shared) === steps[shared]) shared++;

    if (shared < steps.length) {
      if (shared === depth - 1) this.noteKey(shared, keyAt(shared));
    } else if (depth === steps.length) {
      this.isFound = true;
      if (!Array.isArray(value)) this.use(value);
    } else if (depth === steps.length + 1 && Array.isArray(parent)) {
      this.use(value);
    } else {
      return;
    }
    if (Array.isArray(parent)) parent.length = 0;
    else if (parent) delete (parent as Record<string, unknown>)[key as string];
    this.droppedUpTo = offset;
  }

  checkSize(position: number): void {
    if (position - this.droppedUpTo <= MAX_RECORD_BYTES) return;
    const message = `A value in ${this.job.name} has over 8 MiB. Pass a pointer to a part of it; a byte range shows how it starts.`;
    throw new HubError('limit_exceeded', message);
  }

  checkFound(): void {
    if (this.isFound) return;
    const { depth, keys } = this.nearest;
    const place =
      this.job.pointer
        .split('/')
        .slice(0, depth + 1)
        .join('/') || 'The top';
    const advice =
      keys.length > 0 ? ` ${place} has: ${nameSome(keys, undefined, NAMED_KEYS)}.` : '';
    throw new HubError(
      'source_not_found',
      `${this.job.name} has nothing at ${JSON.stringify(this.job.pointer)}.${advice}`,
    );
  }

  private noteKey(depth: number, key: string): void {
    if (depth > this.nearest.depth) this.nearest = { depth, keys: [] };
    const { keys } = this.nearest;
    if (depth === this.nearest.depth && keys.length < NAMED_KEYS) keys.push(key.slice(0, 80));
  }
}
