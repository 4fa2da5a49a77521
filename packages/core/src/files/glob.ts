/**
 * Globs in ripgrep's dialect. The JavaScript glob libraries speak other dialects and compile to
 * RegExp, which a crafted glob can stall, so these run on the linear-time engine.
 */
import type { RRegex } from 'rregex';
import { compileRegex } from '../regex.ts';

/** Tests a path, given with its last name. */
export type GlobMatcher = (path: string, name: string) => boolean;

export class GlobError extends Error {}

const MAX_BRACE_DEPTH = 32;
const SPECIAL = /[*?[\]{}\\]/;
const NON_ASCII = /[\u0080-\uffff]/;

/**
 * An unanchored glob matches at any depth. `lenient` reads an unclosed `[` as itself, as ignore
 * files do.
 */
export function compileGlob(glob: string, anchored: boolean, lenient: boolean): GlobMatcher {
  if (!SPECIAL.test(glob)) {
    return anchored ? (path) => path === glob : (_path, name) => name === glob;
  }
  const suffix = glob.slice(1);
  if (!anchored && glob.startsWith('*') && !SPECIAL.test(suffix)) {
    return (_path, name) => name.endsWith(suffix);
  }

  const translator = new GlobTranslator(asBytes(glob), lenient);
  const source = `(?s)^${anchored ? '' : '(?:.*/)?'}${translator.translate()}$`;
  const required = translator.longestLiteral;
  // Most paths fail the cheap test, and most rules of an ignore file are never compiled at all.
  let regex: RRegex | undefined;
  return (path) => {
    const bytes = asBytes(path);
    if (!bytes.includes(required)) return false;
    regex ??= compileRegex(source);
    return regex.isMatch(bytes);
  };
}

/**
 * A regex for the paths that the glob matches, with no anchor at its end. It is for an engine that
 * reads characters, so a glob that could tell those from bytes has none.
 */
export function regexOfGlob(glob: string, anchored: boolean): string | undefined {
  if (NON_ASCII.test(glob) || /\?|\[[!^]/.test(glob)) return undefined;
  return `(?s)${anchored ? '^' : '(?:^|/)'}${new GlobTranslator(glob, true).translate()}`;
}

/** ripgrep matches bytes, so `?` is one byte of a name and not one character. */
function asBytes(text: string): string {
  return NON_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

function escaped(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

class GlobTranslator {
  /** Text that every matching path contains. */
  longestLiteral = '';
  private position = 0;

  constructor(
    private readonly glob: string,
    private readonly lenient: boolean,
  ) {}

  translate(): string {
    const source = this.sequence(0);
    if (this.position < this.glob.length) throw new GlobError('a "}" has no "{"');
    return source;
  }

  private sequence(depth: number): string {
    const start = this.position;
    let source = '';
    let literal = '';
    while (!this.endsSequence(this.position, depth)) {
      const wildcard = this.wildcard(start, depth);
      if (wildcard !== undefined) {
        source += wildcard;
        literal = '';
        continue;
      }
      const character = this.literalCharacter();
      source += escaped(character);
      literal += character;
      if (depth === 0 && literal.length > this.longestLiteral.length) this.longestLiteral = literal;
    }
    return source;
  }

  private endsSequence(position: number, depth: number): boolean {
    const character = this.glob[position];
    return character === undefined || character === '}' || (character === ',' && depth > 0);
  }

  private wildcard(sequenceStart: number, depth: number): string | undefined {
    switch (this.glob[this.position]) {
      case '?':
        this.position++;
        return '[^/]';
      case '*':
        return this.stars(sequenceStart, depth);
      case '{':
        return this.alternatives(depth + 1);
      case '[':
        return this.characterClass();
      default:
        return undefined;
    }
  }

  private literalCharacter(): string {
    if (this.glob[this.position] === '\\') this.position++;
    const character = this.glob[this.position++];
    if (character === undefined) throw new GlobError('it ends in a backslash');
    return character;
  }

  /** Two stars cross folders only where they make up a whole path segment. */
  private stars(sequenceStart: number, depth: number): string {
    const first = this.position;
    const startsSegment = first === sequenceStart || this.glob[first - 1] === '/';
    const isDouble = this.glob[first + 1] === '*';
    this.position += isDouble ? 2 : 1;
    if (!isDouble || !startsSegment) return '[^/]*';

    if (this.glob[this.position] === '/') {
      this.position++;
      return '(?:.*/)?';
    }
    const isWholeAlternative = first === sequenceStart && depth > 0;
    return this.endsSequence(this.position, depth) && !isWholeAlternative ? '.*' : '[^/]*';
  }

  private alternatives(depth: number): string {
    if (depth > MAX_BRACE_DEPTH) throw new GlobError(`braces nest over ${MAX_BRACE_DEPTH} deep`);
    const branches: string[] = [];
    do {
      this.position++;
      branches.push(this.sequence(depth));
    } while (this.glob[this.position] === ',');
    if (this.glob[this.position++] !== '}') throw new GlobError('a "{" is not closed');

    const filled = branches.filter((branch) => branch !== '');
    return filled.length > 0 ? `(?:${filled.join('|')})` : '';
  }

  private characterClass(): string | undefined {
    const afterBracket = this.position + 1;
    const isNegated = this.glob[afterBracket] === '!' || this.glob[afterBracket] === '^';
    const first = isNegated ? afterBracket + 1 : afterBracket;
    // A "]" in first place is a member.
    const close = this.glob.indexOf(']', first + 1);
    if (close < 0) {
      if (this.lenient) return undefined;
      throw new GlobError('a "[" is not closed');
    }

    let members = '';
    for (let at = first; at < close; at++) {
      const low = this.glob.charAt(at);
      members += escaped(low);
      if (this.glob[at + 1] !== '-' || at + 2 >= close) continue;
      at += 2;
      const high = this.glob.charAt(at);
      if (high < low) throw new GlobError(`the range ${low}-${high} runs backwards`);
      members += `-${escaped(high)}`;
    }
    this.position = close + 1;
    return `[${isNegated ? '^' : ''}${members}]`;
  }
}
