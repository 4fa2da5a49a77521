import { LINE_FEED } from '@repohub/core/text';

const COLON = 0x3a;
const ZERO = 0x30;
const NINE = 0x39;

/** ripgrep prints this in place of the matches that follow a NUL, with no NUL after the path. */
const BINARY_NOTICE =
  /^\n*\.\/(.*?): (?:binary file matches|WARNING: stopped searching binary file after match) \(found "\\0" byte around offset \d+\)\n/s;

export interface OutputListener {
  /** Returns false when no more is wanted. `matchAt` counts from `start`. */
  line(
    path: string,
    line: number,
    bytes: Buffer,
    start: number,
    end: number,
    matchAt?: number,
  ): boolean;
  binary(path: string, hadMatches: boolean): void;
}

/** Reads the output of `rg --heading --null --line-number` for paths that start with `./`. */
export class OutputParser {
  private unread: Buffer[] = [];
  private path = '';
  private isInFile = false;

  constructor(
    private readonly listener: OutputListener,
    private readonly hasColumns = false,
  ) {}

  /** Returns false when the listener wants no more. */
  push(data: Buffer): boolean {
    this.unread.push(data);
    // Nothing can end without a line feed, so a long line is joined once rather than piecemeal.
    if (!data.includes(LINE_FEED)) return true;
    const bytes = this.unread.length === 1 ? data : Buffer.concat(this.unread);

    let at = 0;
    while (at < bytes.length) {
      const first = bytes[at] as number;
      this.isInFile &&= first >= ZERO && first <= NINE;
      const end = bytes.indexOf(this.isInFile ? LINE_FEED : 0, at);
      if (end < 0) break;
      if (!this.isInFile) this.startFile(bytes.toString('utf8', at, end));
      else if (!this.readLine(bytes, at, end)) return false;
      at = end + 1;
    }
    this.unread = at < bytes.length ? [bytes.subarray(at)] : [];
    return true;
  }

  end(): void {
    this.takeNotices(Buffer.concat(this.unread).toString());
  }

  private startFile(heading: string): void {
    this.path = this.takeNotices(heading).replace(/^\n*\.\//, '');
    this.isInFile = true;
  }

  private takeNotices(text: string): string {
    let rest = text;
    for (let notice = BINARY_NOTICE.exec(rest); notice; notice = BINARY_NOTICE.exec(rest)) {
      const path = notice[1] as string;
      this.listener.binary(path, path === this.path);
      rest = rest.slice(notice[0].length);
    }
    return rest;
  }

  private readLine(bytes: Buffer, start: number, end: number): boolean {
    let line = 0;
    let at = start;
    for (; at < end && bytes[at] !== COLON; at++) line = line * 10 + (bytes[at] as number) - ZERO;
    if (!this.hasColumns) return this.listener.line(this.path, line, bytes, at + 1, end);
    const textStart = bytes.indexOf(COLON, at + 1) + 1;
    const column = Number(bytes.toString('latin1', at + 1, textStart - 1));
    return this.listener.line(this.path, line, bytes, textStart, end, column - 1);
  }
}
