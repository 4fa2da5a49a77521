/**
 * Most of a C file is bodies, tables, comments and macros. Finding their ends costs a twentieth of
 * parsing them, so the grammar reads only what is left.
 */
import { firstAbove, type Stretch } from '../symbols/source-text.ts';
import type { Skimmed, SkimmedPart } from './grammar-rules.ts';

const LANDMARK = /\/[/*]|["'{}#]|\btypedef\b/g;
const DIRECTIVE = /#[ \t]*(?:define[ \t]+([\w$]+))?/y;
const CHARACTER = /'(?:\\.[\da-fA-F]{0,8}|[^'\\\n]{1,4})'/y;
const RAW_STRING = /(?<=\b(?:u8|[uUL])?R)"(\w{0,16})\(/y;
const MAX_HEAD_LENGTH = 200;

/** These match at the `{`, and look back from it. */
const OPENS_CODE = /(?<=(?:[)=]|\) ?(?:(?:const|noexcept|override|final) ?){1,4})\s{0,80})\{/y;
const OPENS_FIELDS = /(?<=\b(?:struct|union)(?:\s{1,8}\w{1,200})?\s{0,80})\{/y;
const OPENS_TYPE = new RegExp(
  String.raw`(?<=\b(?:struct|union|enum|class|namespace)\b(?:[^;(){}=]{0,${MAX_HEAD_LENGTH}}|[\w\s]{0,80}\b(?:alignas|__\w+|[A-Z_]+) ?\([^;{}]{0,80}\)[\w\s]{0,80}))\{`,
  'y',
);

/** `hasMembers` is true where a struct's body declares symbols, as in C++. */
export function skimC(text: string, hasMembers: boolean): Skimmed {
  return new Skimmer(text, hasMembers).skim();
}

class Skimmer {
  private readonly parts: SkimmedPart[] = [];
  private readonly skipped: Stretch[] = [];
  private readonly openBlocks: { start: number; isSkippable: boolean }[] = [];
  /** The offset of the last thing that the grammar must see. No block around it is skipped. */
  private lastNeeded = -1;
  /** The preprocessor's latest line, in which braces do not count. */
  private directive: Stretch = { start: 0, end: 0 };

  constructor(
    private readonly text: string,
    private readonly hasMembers: boolean,
  ) {}

  skim(): Skimmed {
    const { text } = this;
    for (let at = 0; ; ) {
      LANDMARK.lastIndex = at;
      const landmark = LANDMARK.exec(text);
      if (!landmark) return { ...without(text, this.skipped), parts: this.parts };
      at = Math.max(this.read(landmark[0], landmark.index), landmark.index + landmark[0].length);
    }
  }

  /** Gives the offset to go on from. */
  private read(landmark: string, start: number): number {
    const { text } = this;
    if (landmark === "'") return start + (matchAt(CHARACTER, text, start)?.[0].length ?? 0);
    if (landmark === '"') return this.addProse('string', start, endOfString(text, start));
    if (landmark === '//') return this.addProse('comment', start, endOfLine(text, start));
    if (landmark === '/*') return this.addProse('comment', start, endOf('*/', text, start + 2));
    if (start < this.directive.end) return start;
    if (landmark === '#') this.readDirective(start);
    else if (landmark === '{') this.openBlock(start);
    else if (landmark === '}') this.closeBlock(start);
    else this.lastNeeded = start;
    return start;
  }

  private addProse(kind: 'string' | 'comment', start: number, end: number): number {
    this.parts.push({ start, end, is: kind });
    if (kind === 'comment') this.skip(start, end);
    // A comment takes the line that it starts on along with it.
    const { directive } = this;
    if (start < directive.end && end > directive.end) directive.end = endOfLine(this.text, end);
    return end;
  }

  private readDirective(start: number): void {
    const { text } = this;
    const [head = '', name] = matchAt(DIRECTIVE, text, start) ?? [];
    this.directive = { start, end: endOfLine(text, start) };
    if (!name) {
      this.lastNeeded = start;
      return;
    }
    const is = { name, nameAt: start + head.length - name.length, kind: 'Macro' } as const;
    this.parts.push(Object.assign(this.directive, { is }));
    this.skip(start, this.directive.end);
  }

  private openBlock(start: number): void {
    const { text } = this;
    const isType = matchAt(OPENS_TYPE, text, start) !== null;
    const isSkippable = isType
      ? !this.hasMembers && matchAt(OPENS_FIELDS, text, start) !== null
      : matchAt(OPENS_CODE, text, start) !== null;
    // What begins in the first column is a definition, also inside a macro's block.
    if (isType || startsInFirstColumn(text, start)) this.lastNeeded = start;
    this.openBlocks.push({ start, isSkippable });
  }

  private closeBlock(end: number): void {
    const block = this.openBlocks.pop();
    if (!block?.isSkippable || this.lastNeeded > block.start) return;
    while ((this.skipped.at(-1)?.start ?? -1) > block.start) this.skipped.pop();
    this.skip(block.start + 1, end);
  }

  private skip(start: number, end: number): void {
    const last = this.skipped.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else this.skipped.push({ start, end });
  }
}

function matchAt(sticky: RegExp, text: string, offset: number): RegExpExecArray | null {
  sticky.lastIndex = offset;
  return sticky.exec(text);
}

function startsInFirstColumn(text: string, offset: number): boolean {
  const before = text.slice(Math.max(0, offset - MAX_HEAD_LENGTH), offset + 1);
  const lineFeed = before.lastIndexOf('\n');
  return lineFeed >= 0 && /\S/.test(before.charAt(lineFeed + 1));
}

function endOf(closer: string, text: string, from: number): number {
  const at = text.indexOf(closer, from);
  return at < 0 ? text.length : at + closer.length;
}

/** A backslash continues a line. */
function endOfLine(text: string, from: number): number {
  let at = text.indexOf('\n', from);
  while (at >= 0 && text[at - 1] === '\\') at = text.indexOf('\n', at + 1);
  return at < 0 ? text.length : at;
}

/** A string that is not closed ends with its line. */
function endOfString(text: string, start: number): number {
  const delimiter = matchAt(RAW_STRING, text, start)?.[1];
  if (delimiter !== undefined) return endOf(`)${delimiter}"`, text, start);
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '"') return at + 1;
    if (text[at] === '\n') return at;
    if (text[at] === '\\') at++;
  }
  return text.length;
}

/** A blank stands for each stretch. What followed it in the first column still does. */
function without(text: string, stretches: Stretch[]): Omit<Skimmed, 'parts'> {
  const pieces: string[] = [];
  /** Where each piece that is kept begins in the code, and in the text. */
  const [codeStarts, textStarts] = [[0], [0]];
  for (const { start, end } of stretches) {
    const stretch = text.slice(start, end);
    const blank = stretch.endsWith('\n') ? '\n' : stretch.includes('\n') ? '\n ' : ' ';
    const piece = text.slice(textStarts.at(-1), start) + blank;
    pieces.push(piece);
    codeStarts.push((codeStarts.at(-1) as number) + piece.length);
    textStarts.push(end);
  }
  return {
    code: pieces.join('') + text.slice(textStarts.at(-1)),
    offsetInText: (offset) => {
      const piece = firstAbove(codeStarts, offset) - 1;
      return offset - (codeStarts[piece] as number) + (textStarts[piece] as number);
    },
  };
}
