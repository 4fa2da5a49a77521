import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';

/** Reads JSON that may have comments and trailing commas. A text with no value gives `{}`. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value === undefined ? {} : value;
  const line = text.slice(0, first.offset).split(/\r\n?|\n/).length;
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new SyntaxError(`line ${line} is not valid JSON (${problem})`);
}
