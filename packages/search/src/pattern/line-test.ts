import { HubError, messageOf } from '@repohub/core';
import { causeIn, compilePattern } from './compile.ts';

/** For matching one text at a time, where there is no index to ask. */
export function lineTest(
  text: string,
  isRegex: boolean,
  caseSensitive: boolean,
): (line: string) => boolean {
  if (!isRegex) {
    const lower = text.toLowerCase();
    return caseSensitive
      ? (line) => line.includes(text)
      : (line) => line.toLowerCase().includes(lower);
  }
  const pattern = { text, isRegex, caseSensitive, multiline: false };
  try {
    const regex = compilePattern(pattern);
    return (line) => regex.isMatch(line);
  } catch (error) {
    const message = `pattern is not a valid regex: ${causeIn(messageOf(error), pattern)}. The syntax is Rust's, without look-around or backreferences.`;
    throw new HubError('invalid_argument', message);
  }
}
