/** One version of a file, cut into the texts that its symbols are compared by. */
import type { CodeFile, CodeFiles } from '../parsing/code-file.ts';
import { withoutMark } from '../symbols/chunk-keys.ts';
import { type CodeSymbol, emptyOutline, type Outline } from '../symbols/outline.ts';

const COMMENT_START = /^\s*(?:\/[/*]|#(?![[!]))/;
const PASSES_ON = /^\s*(?:export|pub)\b/;
/** A module's path, and a name that is imported under another. */
const NOT_PASSED_ON = /\/\/.*|#.*|\bfrom\s+\S+|\w+\s+as\s|\w+::/g;
const IMPORT_KEYWORD = /^(?:import|export|type|default|as|pub|use|crate|super|self)$/;

/** Overloads are one part. Its text is without comments, and without the symbols that it holds. */
export interface Part {
  symbols: CodeSymbol[];
  text: string;
}

export interface FileVersion {
  outline: Outline;
  /** By key. */
  parts: Map<string, Part>;
  /** The lines outside every symbol and import. A Rust `impl` is no symbol of its own here. */
  otherLines: string[];
  /** The names that it imports for others to use. */
  passedOn: Set<string>;
}

export async function versionOf(
  files: CodeFiles,
  file: CodeFile | undefined,
): Promise<FileVersion> {
  const outline = file ? await files.outlineOf(file) : emptyOutline();
  const lines = withoutComments(file?.source.text ?? '', outline).split('\n');
  for (const { line, endLine } of outline.imports) lines.fill('', line - 1, endLine);

  const parts = new Map<string, Part>();
  const owners: CodeSymbol[][] = lines.map(() => []);
  for (const symbol of outline.symbols.filter(({ kind }) => kind !== 'Impl')) {
    const { key, startLine, endLine, parent } = symbol;
    if (!parts.get(withoutMark(key))?.symbols.push(symbol))
      parts.set(withoutMark(key), { symbols: [symbol], text: '' });
    // Its first line may also be the first of another symbol, or the last of the one before.
    const sharers = (owners[startLine - 1] ?? []).filter(
      (other) =>
        other.startLine === startLine ||
        (other.endLine === startLine && other !== outline.symbols[parent]),
    );
    owners.fill([symbol], startLine - 1, endLine);
    owners[startLine - 1] = [...sharers, symbol];
  }

  const otherLines: string[] = [];
  for (const [at, line] of lines.map((each) => each.trimEnd()).entries()) {
    if (line === '') continue;
    if (owners[at]?.length === 0 && line !== '}') otherLines.push(line);
    for (const { key } of owners[at] ?? [])
      (parts.get(withoutMark(key)) as Part).text += `${line}\n`;
  }
  return { outline, parts, otherLines, passedOn: new Set(file && passedOnBy(file, outline)) };
}

function passedOnBy({ path, source }: CodeFile, { imports }: Outline): string[] {
  return imports
    .map(({ line, endLine }) => source.lines(line, endLine))
    .filter((statement) => PASSES_ON.test(statement) || path.endsWith('__init__.py'))
    .flatMap((statement) => statement.replace(NOT_PASSED_ON, ' ').match(/[\w$]+/g) ?? [])
    .filter((name) => !IMPORT_KEYWORD.test(name));
}

/** Every line keeps its number. */
function withoutComments(text: string, { prose }: Outline): string {
  let kept = '';
  let from = 0;
  for (let at = 0; at < prose.length; at += 2) {
    const [start = 0, end = 0] = prose.subarray(at, at + 2);
    const piece = text.slice(start, end);
    // The text of a string may start like a comment.
    if (!COMMENT_START.test(piece) || /['"`}]/.test(text.charAt(start - 1))) continue;
    kept += text.slice(from, start) + piece.replace(/[^\n]/g, '');
    from = end;
  }
  return kept + text.slice(from);
}
