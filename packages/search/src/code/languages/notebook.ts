/** Jupyter notebooks. Their cells are decoded, and each line of a cell keeps the number that it has on the disk. */
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { type Embedded, SourceText } from '../symbols/source-text.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';

/** A cell magic runs its cell as something else, unless it only watches it. */
const FOREIGN_CELL = /^\s*%%(?!(?:time|timeit|capture|prun|debug|python3?)\b)/;
/** These line magics are followed by a statement. */
const WATCHING_MAGIC = /^%(?:time|timeit|prun)(?: -\w ?\d*)* +(?=\w)/;
/** A magic, a shell command or a call for help, with the lines that continue it. */
const MAGIC =
  /^(?<lead>[ \t]*(?:[\w, ]{1,200}=[ \t]*)?)(?:%%?[A-Za-z]|![^=\n])(?:\\\n|.)*|^\?.*|^[\w.]+\?\??$/gm;

type Parts = Required<Pick<Embedded, 'code' | 'expressions'>>;

function readNotebook(text: string): Embedded | undefined {
  const root = rootOf(text);
  const at = (node: Node | undefined, ...path: (string | number)[]): Node | undefined =>
    node && findNodeAtLocation(node, path);
  const cells = (at(root, 'cells') ?? at(root, 'worksheets', 0, 'cells'))?.children;
  if (!cells) return undefined;
  const kernel =
    at(root, 'metadata', 'kernelspec', 'language') ?? at(root, 'metadata', 'language_info', 'name');
  const language = String(kernel?.value ?? 'python').toLowerCase();
  const isPython = /^i?python/.test(language);

  const disk = new SourceText(text);
  const parts: Parts = { code: [], expressions: [] };
  const lineStarts = [0];
  let decoded = '';
  let isAtLineStart = true;
  const moveTo = (line: number): void => {
    while (lineStarts.length < line) {
      // A cell's line brings its own line feed.
      if (decoded.length === lineStarts.at(-1) || !isAtLineStart) decoded += '\n';
      isAtLineStart = true;
      lineStarts.push(decoded.length);
    }
  };
  for (const cell of cells) {
    const source = at(cell, 'source') ?? at(cell, 'input');
    const pieces = (source?.children ?? [source]).filter(
      (each): each is Node => each?.type === 'string',
    );
    if (!pieces[0]) continue;
    moveTo(disk.lineAt(pieces[0].offset));
    const start = decoded.length;
    let content = '';
    for (const [index, piece] of pieces.entries()) {
      const before = decoded.length;
      moveTo(disk.lineAt(piece.offset));
      const value = String(piece.value).replaceAll('\r\n', '\n');
      const added = index === pieces.length - 1 && !value.endsWith('\n') ? `${value}\n` : value;
      content += '\n'.repeat(decoded.length - before) + added;
      decoded += added;
      isAtLineStart = added.endsWith('\n');
    }
    if (at(cell, 'cell_type')?.value === 'code' && !FOREIGN_CELL.test(content))
      addCell(content, start, isPython, parts);
  }
  moveTo(disk.lineCount + 1);
  lineStarts.pop();
  return {
    decoded: { text: decoded, lineStarts },
    ...parts,
    language: isPython ? undefined : language,
  };
}

function rootOf(text: string): Node | undefined {
  try {
    return parseTree(text);
  } catch {
    // The parser recurses, so JSON that is nested too deeply is taken for plain text.
    return undefined;
  }
}

/** Adds the stretches between a cell's magics. */
function addCell(content: string, offset: number, isPython: boolean, into: Parts): void {
  let start = offset;
  for (const { 0: magic, index, groups } of content.matchAll(MAGIC)) {
    const lead = groups?.lead ?? '';
    if (!isPython && !magic.startsWith('%')) continue;
    const [from, end] = [offset + index, offset + index + magic.length];
    // What a magic is assigned to is left out with it.
    into.code.push({ start, end: from });
    start = end;
    const watching = WATCHING_MAGIC.exec(magic.slice(lead.length))?.[0];
    if (watching) into.expressions.push({ start: from + lead.length + watching.length, end });
  }
  into.code.push({ start, end: offset + content.length });
}

export const jupyter: Language = {
  name: 'jupyter',
  aliases: ['notebook'],
  endings: ['ipynb'],
  embedded: (text) => readNotebook(text) ?? { code: [], language: 'json' },
  // Most of a notebook's bytes are its outputs, which are not read.
  sizeFactor: 8,
  parser: python.parser,
  scopes: python.scopes,
  imports: python.imports,
};
