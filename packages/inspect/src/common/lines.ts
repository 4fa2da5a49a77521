import { HubError, messageOf } from '@repohub/core';
import { compilePattern, invalidRegexMessage } from '@repohub/core/regex';
import { LINE_FEED } from '@repohub/core/text';

/** Whole lines, with line feeds between them and none at the end. */
export interface LineBlock {
  bytes: Buffer;
  /** The first line was longer than the limit, and only its start is here. */
  isFirstCut: boolean;
}

/** Gathers chunks, each far smaller than `maxLineBytes`, into lines. No line can exhaust memory. */
export class LineSplitter {
  private held: Buffer[] = [];
  private lineBytes = 0;

  constructor(private readonly maxLineBytes: number) {}

  push(chunk: Buffer): LineBlock | undefined {
    const first = chunk.indexOf(LINE_FEED);
    this.hold(first < 0 ? chunk : chunk.subarray(0, first));
    if (first < 0) return undefined;
    const last = chunk.lastIndexOf(LINE_FEED);
    const block = this.release(chunk.subarray(first, last));
    this.hold(chunk.subarray(last + 1));
    return block;
  }

  /** The last line, if it has no line feed. */
  end(): LineBlock | undefined {
    return this.lineBytes > 0 ? this.release(Buffer.alloc(0)) : undefined;
  }

  private hold(part: Buffer): void {
    const room = this.maxLineBytes - this.lineBytes;
    // A copy, since the caller fills its chunk again.
    if (room > 0) this.held.push(Buffer.from(part.subarray(0, room)));
    this.lineBytes += part.length;
  }

  private release(rest: Buffer): LineBlock {
    const block = {
      bytes: Buffer.concat([...this.held, rest]),
      isFirstCut: this.lineBytes > this.maxLineBytes,
    };
    this.held = [];
    this.lineBytes = 0;
    return block;
  }
}

/** Matches one line at a time, for text that no index holds. */
export interface LineMatcher {
  matches(line: string): boolean;
  /** Where the first match in a matching line starts. */
  locate(line: string): number;
}

export function lineMatcher(text: string, isRegex: boolean, caseSensitive: boolean): LineMatcher {
  const compile = () => compilePattern({ text, isRegex, caseSensitive });
  // The engine counts bytes.
  const locate = (line: string): number =>
    Buffer.from(line).toString('utf8', 0, compile().find(line)?.start ?? 0).length;
  if (!isRegex) {
    const lower = text.toLowerCase();
    return caseSensitive
      ? { matches: (line) => line.includes(text), locate }
      : { matches: (line) => line.toLowerCase().includes(lower), locate };
  }

  try {
    const regex = compile();
    return { matches: (line) => regex.isMatch(line), locate };
  } catch (error) {
    throw new HubError('invalid_argument', invalidRegexMessage(text, messageOf(error)));
  }
}
