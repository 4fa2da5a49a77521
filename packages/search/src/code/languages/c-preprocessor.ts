/** Blanks out the uses of the preprocessor that most often derail the grammar. No character moves. */

/** Macros that stand for an attribute, as in `class LIB_API Name` and `int __cold name()`. */
const EXPORT_MACRO = /(?<=\b(?:class|struct) )[A-Z][A-Z0-9_]+(?= (?!final\b)\w+\s{0,8}[:{f])/g;
const ATTRIBUTE_MACRO =
  /\b(?<!(?:struct|union|enum|class|define|ifdef|ifndef|namespace)[ \t])__[a-z_]{2,40}(?<!_t)(?:\([\d, ]{1,20}\))?(?=[ \t\n][A-Za-z_*])/g;
/** Matches a macro that stands alone on its line, such as `Q_OBJECT`. */
const LONE_MACRO = /^[ \t]*_*[A-Z][A-Z0-9]*_[A-Z0-9_]+[ \t]*$/;
const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)/;
const OPENS_FUNCTION = /^(?:\{|\S.*\) ?\{)[ \t]*$/;
const OPENS_ENUM = /\benum\b[^;()}]{0,100}$/;
const GOES_ON = /[,(=|&+\\][ \t]*$/;
const MAX_LINE_LENGTH = 400;

export function withoutMacros(text: string): string {
  const lines = text.replace(EXPORT_MACRO, blanks).replace(ATTRIBUTE_MACRO, blanks).split('\n');
  blankLoneMacros(lines);
  flattenConditionals(lines);
  return lines.join('\n');
}

function blankLoneMacros(lines: string[]): void {
  let isInEnum = false;
  lines.forEach((line, at) => {
    if (line.length > MAX_LINE_LENGTH) return;
    isInEnum = isInEnum ? !/[};]/.test(line) : OPENS_ENUM.test(line);
    if (isInEnum || !LONE_MACRO.test(line)) return;
    const isReturnType = /^[\w*]+\(/.test(lines[at + 1] ?? '');
    if (!isReturnType && !GOES_ON.test(lines[at - 1]?.slice(-MAX_LINE_LENGTH) ?? ''))
      lines[at] = blanks(line);
  });
}

/** In a body, each branch of an `#if` may open the same block, so only the first keeps its braces. */
function flattenConditionals(lines: string[]): void {
  /** For each open `#if`: whether a later branch has begun. Undefined outside a body. */
  let open: boolean[] | undefined;
  lines.forEach((line, at) => {
    if (!open) {
      if (
        line.length <= MAX_LINE_LENGTH &&
        OPENS_FUNCTION.test(line) &&
        (line[0] !== '{' || lines[at - 1]?.endsWith(')'))
      )
        open = [];
      return;
    }
    const directive = CONDITIONAL.exec(line)?.[1];
    if (line.startsWith('}') || (directive && directive !== 'if' && open.length === 0)) {
      open = undefined;
    } else if (directive) {
      if (directive !== 'if') open.pop();
      if (directive !== 'endif') open.push(directive === 'el');
      // A comment that starts on the line must stay one.
      lines[at] = line.replace(/^.*?(?=\/[*/]|$)/, blanks);
    } else if (open.includes(true)) {
      lines[at] = line.replace(/[{}]/g, ' ');
    }
  });
}

function blanks(text: string): string {
  return ' '.repeat(text.length);
}
