import type { TextPattern } from '@repohub/core/regex';
import { foldText, literal, MAX_NEEDLE_BYTES, type Requirement } from './requirement.ts';

export interface Pattern extends TextPattern {
  multiline: boolean;
}

/** How to search for a pattern. It is plain data, so that it can go from thread to thread. */
export interface Strategy {
  pattern: Pattern;
  requirement: Requirement;
  /** Only lines that hold one of these are looked at. With none, every line is. */
  needles: string[];
  /** Those lines must also hold each of these. */
  furtherNeedles: string[];
  needlesIgnoreCase: boolean;
  /** The needle matches only as a whole word. */
  needleIsWord: boolean;
  /** A line that holds the needle matches, with no regex to ask. */
  needleDecides: boolean;
  /** The built-in engine cannot run it: it matches raw bytes, or compiles too large. */
  needsRipgrep: boolean;
  /** The pattern has a `$`, and does not allow for a carriage return before it. */
  missesCrlfLineEnds: boolean;
}

const REGEX_SYNTAX = /[\\.+*?()|[\]{}^$]/;
const NON_ASCII_WITH_CASE = /(?![\p{ASCII}])[\p{Cased}\p{Changes_When_Casemapped}]/u;

/** Most searches are for plain text, which needs no regex. Any other pattern gives undefined. */
export function strategyForPlainText(pattern: Pattern): Strategy | undefined {
  const { text, isRegex, caseSensitive } = pattern;
  if (text.includes('\n') || Buffer.byteLength(text) > MAX_NEEDLE_BYTES) return undefined;
  if (isRegex && REGEX_SYNTAX.test(text)) return undefined;
  if (!caseSensitive && NON_ASCII_WITH_CASE.test(text)) return undefined;
  return {
    // Text without a line break matches the same lines in either mode.
    pattern: { ...pattern, multiline: false },
    requirement: literal(foldText(text)),
    needles: [caseSensitive ? text : foldText(text)],
    furtherNeedles: [],
    needlesIgnoreCase: !caseSensitive,
    needleIsWord: false,
    needleDecides: true,
    needsRipgrep: false,
    missesCrlfLineEnds: false,
  };
}

const MAX_REWRITTEN_LENGTH = 200;
const ASCII_CLASSES: Record<string, string> = {
  w: 'word',
  d: 'digit',
  s: 'space',
  W: '^word',
  D: '^digit',
  S: '^space',
};

/**
 * A regex that matches the same ASCII lines. Unicode's `\w` has 800 ranges, which take milliseconds to
 * compile and to analyse. Escapes among brackets stay, since there the other spelling could parse differently.
 */
export function forAsciiLines(pattern: Pattern): Pattern {
  // The original must compile too, which a long or counted one may be too large to.
  const mayBeLarge = pattern.text.length > MAX_REWRITTEN_LENGTH || /\{\s*\d/.test(pattern.text);
  if (!pattern.isRegex || pattern.multiline || mayBeLarge) return pattern;
  const lastBracket = pattern.text.lastIndexOf(']');
  let isPastBracket = false;
  const text = pattern.text.replace(
    /\\(.)|\[/gs,
    (token, letter: string | undefined, at: number) => {
      isPastBracket ||= token === '[';
      const name = ASCII_CLASSES[letter ?? ''];
      return name && (!isPastBracket || (at > lastBracket && lastBracket >= 0))
        ? `[[:${name}:]]`
        : token;
    },
  );
  return { ...pattern, text };
}
