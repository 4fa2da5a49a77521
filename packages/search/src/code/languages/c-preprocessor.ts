/** Blanks out the uses of the preprocessor that most often derail the grammar. No character moves. */

import { withoutConditionals } from './conditionals.ts';
import { blanks, closingBracket } from './grammar-rules.ts';

/** Macros that stand for an attribute, as in `class LIB_API Name` and `int __cold name()`. */
const EXPORT_MACRO = /(?<=\b(?:class|struct) )[A-Z][A-Z0-9_]+(?= (?!final\b)\w+\s{0,8}[:{f])/g;
const ATTRIBUTE_MACRO =
  /\b(?<!(?:struct|union|enum|class|define|ifdef|ifndef|namespace)[ \t])__[a-z_]{2,40}(?<!_t)(?:\([\d, ]{1,20}\))?(?=[ \t\n][A-Za-z_*])/g;
/** An unknown word before a known type, as in `static noinline int name()`. */
const QUALIFIER_MACRO =
  /\b(?<=^|^static |^extern )(?!(?:static|extern|const(?:expr|eval|init)?|volatile|inline|(?:un)?signed|long|short|typedef|struct|union|enum|class|using|return|virtual|friend|operator)\b)\w{1,40}(?= (?:\w{1,40}_t|int|long|char|void|bool|unsigned|struct|double|float) +[*\w])/gm;
/** The head of a function that a macro defines, as in `SYSCALL_DEFINE2(name, int, size) {`. */
const DEFINING_MACRO =
  /^(?![A-Z_]{0,40}TEST)([A-Z_]{0,40}_(?:DEFINE|FUNC|HANDLER)[A-Z\d_]{0,20}\()(\w{1,200})([^;{}]{0,1000}\)\s)(?=\s{0,8}\{)/gm;
const LOCK_ANNOTATION = /GUARDED_BY|LOCKS_/;
/** Matches a macro that stands alone on its line, such as `Q_OBJECT`. */
const LONE_MACRO = /^[ \t]*_*[A-Z][A-Z0-9]*_[A-Z0-9_]+[ \t]*$/;
/** A macro with arguments that starts a line, as `UPROPERTY(…)` does, or one that annotates a declaration. */
const ANNOTATION =
  /^[ \t]*[A-Z][A-Z0-9_]{3,80} ?\(|\b(?=[A-Z_])(?<=[\w)(,] ?)(?:UMETA|UPARAM|\w{0,40}(?:GUARDED_BY|LOCKS_REQUIRED|LOCKS_EXCLUDED))\(/gm;
/** What follows such a macro is no `;` and no body. */
const AFTER_ANNOTATION = /^(?:\s|\/\/.*\n)*(?!try\b|const\b ?[{;])[}~A-Za-z_]/;
/** Before a function's bare name, the macro stands for the type of the result. */
const FUNCTION_NAME = /^\s*[\w:]*[a-z][\w:]* ?\(/;
const QT_WORDS =
  /(?<=\b(?:public|protected|private) )(?:slots|Q_SLOTS)(?= ?:)|^[ \t]*(?:(?:signals|Q_SIGNALS) ?:|Q_(?:INVOKABLE|SLOT|SIGNAL)\b)/gm;
/** Only a macro's arguments can end in a comma. */
const LAST_COMMA = /,(?=\s{0,80}\))/g;
const MAX_ANNOTATION_LENGTH = 1000;
const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif)/;
const OPENS_FUNCTION = /^(?:\{|\S.*\) ?\{)[ \t]*$/;
const OPENS_ENUM = /\benum\b[^;()}]{0,100}$/;
const GOES_ON = /[,(=|&+\\][ \t]*$/;
const MAX_LINE_LENGTH = 400;

export function withoutMacros(text: string): string {
  const plain = [EXPORT_MACRO, ATTRIBUTE_MACRO, QUALIFIER_MACRO, QT_WORDS, LAST_COMMA].reduce(
    (each, macro) => each.replace(macro, blanks),
    text,
  );
  const lines = withoutAnnotations(plain).split('\n');
  blankLoneMacros(lines);
  flattenConditionals(lines);
  return withoutConditionals(lines.join('\n'), 'broken').replace(
    DEFINING_MACRO,
    (_, macro: string, name: string, rest: string) =>
      'int'.padEnd(macro.length) + name + '()'.padEnd(rest.length),
  );
}

function withoutAnnotations(text: string): string {
  let result = '';
  for (const { 0: head, index } of text.matchAll(ANNOTATION)) {
    if (index < result.length) continue;
    const end = closingBracket(text, index + head.length - 1, MAX_ANNOTATION_LENGTH) + 1;
    const before = text.slice(Math.max(0, index - MAX_LINE_LENGTH), index);
    const after = text.substr(end, MAX_LINE_LENGTH);
    const startsLine = /(?:^|\n)$/.test(before) && !LOCK_ANNOTATION.test(head);
    const isAnnotation = startsLine
      ? !GOES_ON.test(before.trimEnd()) && AFTER_ANNOTATION.test(after)
      : !/#[ \t]*define $/.test(before);
    if (!isAnnotation || end > text.length) continue;
    const isType = startsLine && !/^\s/.test(head) && FUNCTION_NAME.test(after);
    const start = isType ? index + head.length - 1 : index;
    result += text.slice(result.length, start) + blanks(text.slice(start, end));
  }
  return result + text.slice(result.length);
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
