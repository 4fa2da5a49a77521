/** Larger files are nearly all generated. They are parsed on request, but not ranked. */
export const MAX_RANKED_BYTES = 1024 * 1024;
export const MAX_PARSED_BYTES = 4 * 1024 * 1024;
const MINIFIED_LINE_LENGTH = 1000;
const NAME_CHARACTER = /[\p{L}\p{N}_]/u;

export interface Stretch {
  start: number;
  end: number;
}

/** Where code lies within another format. All other text is prose. The stretches are in order. */
export interface Embedded {
  /** What the format encodes, and where each line of the file begins in that. Offsets then count in it. */
  decoded?: { text: string; lineStarts: number[] };
  /** The parser reads these as one text. */
  code: Stretch[];
  /** The code in a template or a magic, which no parser reads. */
  expressions?: Stretch[];
  /** The tags that stand for components, each with its name as code would spell it. */
  tags?: (Stretch & { name: string })[];
  /** The names that a template declares for itself. */
  ownNames?: string[];
  /** The language of the code, if it is not the format's usual one. */
  language?: string;
}

/** A file's text with line feeds for line ends, and the place of each line. Lines count from 1. */
export class SourceText {
  readonly text: string;
  readonly embedded: Embedded | undefined;
  private readonly lineStarts: number[];

  constructor(given: string, findCode?: (text: string) => Embedded) {
    const text = given.replaceAll('\r\n', '\n');
    this.embedded = findCode?.(text);
    this.text = this.embedded?.decoded?.text ?? text;
    this.lineStarts = this.embedded?.decoded?.lineStarts ?? lineStartsIn(text);
  }

  get isMinified(): boolean {
    return (
      !this.embedded?.decoded && this.text.length > (this.lineCount + 30) * MINIFIED_LINE_LENGTH
    );
  }

  get lineCount(): number {
    return this.text === '' ? 0 : this.lineStarts.length;
  }

  startOf(line: number): number {
    return this.lineStarts[Math.max(0, line - 1)] ?? this.text.length;
  }

  lineAt(offset: number): number {
    return firstAbove(this.lineStarts, offset);
  }

  /** Without the last line's end. Lines that the text lacks are left out. */
  lines(first: number, last = first): string {
    const text = this.text.slice(this.startOf(first), this.startOf(last + 1));
    return text.endsWith('\n') ? text.slice(0, -1) : text;
  }
}

function lineStartsIn(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (at + 1 < text.length) starts.push(at + 1);
  }
  return starts;
}

/** The index of the first number that is greater than `value`, in an ascending list. */
export function firstAbove(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The offsets at which a word stands, but for those inside a longer name. */
export function* wholeWords(text: string, word: string): Generator<number> {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    const around = text.charAt(at - 1) + text.charAt(at + word.length);
    if (!NAME_CHARACTER.test(around)) yield at;
  }
}
